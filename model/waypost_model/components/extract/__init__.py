"""Reading components and their facets from source files, libraries and history."""
