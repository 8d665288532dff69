"""What one window holds: its Scene, its results, and its slow tasks."""
