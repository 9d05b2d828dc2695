"""Word vectors, line embeddings and the sentence encoder."""
