"""Finding components by words, by a signature, or by an example. Start at `pipeline.py`."""
