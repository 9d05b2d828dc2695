"""Immutable snapshots of searchable rows, and their cache on disk."""
