"""Marks, and the widget that paints them."""
