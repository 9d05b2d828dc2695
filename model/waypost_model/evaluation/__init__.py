"""Replays past bugs and measures the answers."""
