"""The tabbed panel, with a file for each page."""
