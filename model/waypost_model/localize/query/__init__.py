"""Step 1: turn a report into weighted terms and code names, without looking at any index."""
