"""A small search engine: typed schemas, immutable segments with postings, BM25, and the cache on disk."""
