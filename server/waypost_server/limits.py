"""Limits that both interfaces state and enforce."""

DEFAULT_LIMIT = 10
LARGEST_LIMIT = 1000
LONGEST_QUERY = 2000
