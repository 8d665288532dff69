"""Scheduling and threads. Nothing here knows any maths."""
