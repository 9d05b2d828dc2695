"""The indexes that component search reads: words, usage and vectors, for each source of components."""
