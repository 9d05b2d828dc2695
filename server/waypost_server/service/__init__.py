"""Each request, defined once: its params, its limits and its answer. A front end only converts to and from these."""
