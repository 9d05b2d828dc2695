"""Identifiers to terms; a bug report to its summary, prose, traces and code names."""
