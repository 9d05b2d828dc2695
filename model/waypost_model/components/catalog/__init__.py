"""The team's curated components: their CSV file, following them through changes of the code, and facet look-up."""
