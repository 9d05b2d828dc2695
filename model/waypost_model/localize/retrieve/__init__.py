"""Step 2: look the query up in the indexes. Each look-up is made once, and the later steps share it."""
