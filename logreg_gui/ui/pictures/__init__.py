"""What each plot shows, as pure functions from a moment to a picture."""
