"""A Scene to results: the one path for the window and the command line."""
