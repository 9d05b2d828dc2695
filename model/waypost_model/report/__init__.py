"""From a bug report, in whatever form it arrives, to a `Report`. Start at `parsing.py`."""
