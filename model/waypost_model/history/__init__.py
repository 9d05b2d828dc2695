"""A git log to changes, fixes and what they say about each file."""
