"""Which files count, how they are watched, and the one writer of snapshots."""
