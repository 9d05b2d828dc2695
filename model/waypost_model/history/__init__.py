"""Git history and tracker exports: the index of commits, and what it says about today's files."""
