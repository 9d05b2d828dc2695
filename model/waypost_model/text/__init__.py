"""Plain text: bytes to strings, words to terms, and CSV tables."""
