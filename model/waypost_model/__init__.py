"""Waypost's engine: plain values in and out. It knows nothing of LSP or terminals."""

__version__ = "0.4.0"
