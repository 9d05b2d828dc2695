"""Keeping the indexes of folders and libraries current. Events go in, jobs run, and snapshots come out."""
