"""Reusable components: extracting, indexing and searching them, deciding what is a duplicate, and the catalog."""
