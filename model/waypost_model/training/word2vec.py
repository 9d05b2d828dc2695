"""gensim, imported only when something is trained."""

from typing import Any

from waypost_model.errors import WaypostError


def gensim_models() -> Any:
    try:
        import gensim.models.callbacks
    except ImportError as error:
        raise WaypostError('training needs gensim; in a clone of Waypost, run: pip install ".[train]"') from error
    return gensim.models
