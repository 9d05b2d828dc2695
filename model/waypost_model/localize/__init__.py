"""From a bug report to ranked files: signals, the ranker and its explanations."""
