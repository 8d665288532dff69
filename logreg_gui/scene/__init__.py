"""The Scene, its edits and its files."""
