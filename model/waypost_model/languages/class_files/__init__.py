"""Compiled classes: reading their public API, and writing it out as Java."""
