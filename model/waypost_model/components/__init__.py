"""Reusable components: libraries, search, look-alikes, facets and the catalog."""
