"""The worker thread and the timeline."""
