from types import SimpleNamespace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from waypost_model.components.index.vector_store import VectorStore, encoded
from waypost_model.index.index import Index
from waypost_model.index.postings import Postings
from waypost_model.index.segment import Segment, identities

TEXTS = list("abcdefgh")
VECTORS = dict(zip(TEXTS, np.random.default_rng(0).normal(size=(len(TEXTS), 384)) / 384**0.5, strict=True))
ENCODER = SimpleNamespace(encode=lambda texts, batch: np.array([VECTORS[text] for text in texts]))
NO_KEYS = np.empty(0, np.uint32)
COMPONENTS = Index.of(
    [Segment(Postings.of(NO_KEYS, NO_KEYS), {"encoder_text": identities(TEXTS), "owner": identities(TEXTS)}, {})]
)


@given(st.lists(st.tuples(st.booleans(), st.lists(st.sampled_from(TEXTS), unique=True)), max_size=6))
def test_each_component_keeps_its_own_vector_as_vectors_are_added_or_replaced(steps):
    store, segments, known = VectorStore(), [], []
    for starts_anew, texts in steps:
        segments, known = ([], []) if starts_anew else (segments, known)
        if new := [text for text in texts if text not in known]:
            segments, known = [*segments, encoded(ENCODER, new)], known + new
        store = store.grown_to(Index.of(segments))
        assert store.rows_of(COMPONENTS).tolist() == [known.index(t) if t in known else -1 for t in TEXTS]
        assert [store.rough_cosines(VECTORS[text]).argmax() for text in known] == list(range(len(known)))
