"""The hover's decision: whether an existing component does the same job as the code at the cursor."""
