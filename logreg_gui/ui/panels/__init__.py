"""The cards that hold the plots, and what the mouse does in them."""
