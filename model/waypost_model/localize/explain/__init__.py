"""Step 6: say why each file is suspected, and list similar past fixes."""
