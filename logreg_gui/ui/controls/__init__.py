"""The settings column."""
