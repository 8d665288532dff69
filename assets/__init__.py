"""Data sets, lessons and the icon."""
