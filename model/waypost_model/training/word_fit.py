"""Training word vectors with gensim."""

import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from waypost_model.arrays import Keys, find
from waypost_model.embedding.words import WordVectors
from waypost_model.index.files import SourceFile
from waypost_model.index.index import Index
from waypost_model.progress import Progress, silent
from waypost_model.training.word2vec import gensim_models

DIMENSIONS = 64
MOST_WORDS = 30_000
EPOCHS = 4
LONGEST_DOCUMENT = 9000  # gensim cuts a sentence at 10,000 words


def documents_of(files: Index) -> Iterator[Keys]:
    for row in np.flatnonzero(files.live).tolist():
        yield SourceFile(files, row).lines.values[:LONGEST_DOCUMENT]


def skip_gram(
    documents: Iterable[Keys], start: WordVectors | None = None, seed: int = 0, progress: Progress = silent
) -> WordVectors:
    """With `start`, its words keep their vectors, and only a project's own words are learned among them."""
    return _train(documents, start, progress, seed=seed, sg=1, window=5, sample=1e-4, epochs=EPOCHS)


def sent2vec(sentences: Iterable[Keys], seed: int = 0) -> WordVectors:
    """CBOW whose context is the whole sentence; a sentence's vector is the mean of its words'."""
    return _train(sentences, None, silent, seed=seed, sg=0, window=60, shrink_windows=False, epochs=15)


def _train(documents: Iterable[Keys], start: WordVectors | None, progress: Progress, **options: Any) -> WordVectors:
    models = gensim_models()

    class Reporter(models.callbacks.CallbackAny2Vec):  # type: ignore[misc,name-defined]
        epochs_done = 0

        def on_epoch_end(self, model: Any) -> None:
            self.epochs_done += 1
            progress("Training word vectors", self.epochs_done, model.epochs)

    holding: Counter[int] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        corpus = Path(folder, "corpus.txt")
        with corpus.open("w") as stream:
            for document in documents:
                terms = document.tolist()
                holding.update(set(terms))
                print(*terms, file=stream)
        # One worker: with more, the result would depend on timing rather than on the seed.
        model = models.Word2Vec(vector_size=DIMENSIONS, min_count=3, max_final_vocab=MOST_WORDS, workers=1, **options)
        model.build_vocab(corpus_file=str(corpus))
        keys = np.array(model.wv.index_to_key, np.uint32)
        if start:
            known = find(start.keys, keys) >= 0
            model.wv.vectors[known] = start.of(keys[known]) * 3  # about the length that training gives
            model.wv.vectors_lockf = (~known).astype(np.float32)
        if len(keys):
            totals = {"total_words": model.corpus_total_words, "epochs": model.epochs}
            model.train(corpus_file=str(corpus), callbacks=[Reporter()], **totals)

    vectors = model.wv.vectors if start or len(keys) < 2 else model.wv.vectors - model.wv.vectors.mean(axis=0)
    idf = np.log(model.corpus_count / np.array([holding[key] for key in keys.tolist()]))
    if start:
        keys, vectors = np.concatenate([start.keys, keys]), np.concatenate([start.vectors[:-1], vectors])
        idf = np.concatenate([start.idf[:-1], idf])
    keys, first = np.unique(keys, return_index=True)
    return WordVectors.from_arrays({"keys": keys, "vectors": vectors[first], "idf": idf[first]})
