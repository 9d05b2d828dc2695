"""TensorFlow and Keras, imported quietly and only when something is trained."""

import os

from waypost_model.errors import WaypostError

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")
os.environ["KERAS_BACKEND"] = "tensorflow"

try:
    import keras
    import tensorflow as tf
except ImportError as error:
    raise WaypostError('training needs TensorFlow; in a clone of Waypost, run: pip install ".[train]"') from error

__all__ = ["keras", "tf"]
