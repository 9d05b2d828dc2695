"""The limits of requests. This module imports nothing, so that the command line's help can name them."""

DEFAULT_LIMIT = 10
LARGEST_LIMIT = 1000
DEFAULT_BUDGET, SMALLEST_BUDGET, LARGEST_BUDGET = 6000, 200, 200_000
LONGEST_QUERY = 2000
