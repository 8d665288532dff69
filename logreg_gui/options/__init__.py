"""The options that the command line and the Python API share, and the Scene that they describe."""
