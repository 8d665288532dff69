"""Figures, animations, tables and scripts, from the window."""
