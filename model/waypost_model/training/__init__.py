"""Fits what the rest of the engine loads. The only importer of TensorFlow."""
