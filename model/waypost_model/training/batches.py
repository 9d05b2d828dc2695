"""A ranker's examples, padded to one size and drawn in batches."""

from collections.abc import Collection, Sequence

import numpy as np

from waypost_model.arrays import Array, Floats
from waypost_model.localize.rerank.network import Inputs
from waypost_model.localize.rerank.ranker import Names, inputs_of
from waypost_model.localize.retrieve.term_matches import KEY_WORDS
from waypost_model.localize.signals.shortlist import CANDIDATES
from waypost_model.training.examples import OUTSIDE, Example

BATCH = 32
HEAD, TAIL = 32, 16
"""A step reads the leading candidates, and a sample that stands for the rest."""
SIGNAL_DROPOUT = 0.15
WORD_DROPOUT = 0.1
WEIGHT_OF_COMMIT = 0.3
"""A message that was written after the fix teaches less than a report."""

_PADDED = (CANDIDATES,), (KEY_WORDS,), (CANDIDATES, KEY_WORDS), (CANDIDATES,), (KEY_WORDS,)  # in the order of `Inputs`


class Batches:
    def __init__(self, examples: Sequence[Example], names: Names, of_commits: Collection[str] = ()) -> None:
        examples = [example for example in examples if len(example.labels)]
        count, sample = len(examples), inputs_of(examples[0].features, names)
        shapes = ((count, *padded, part.shape[-1]) for padded, part in zip(_PADDED, sample, strict=True))
        self.inputs = Inputs(*(np.zeros(shape, np.float16) for shape in shapes))
        self._labels = np.full((count, CANDIDATES, examples[0].labels.shape[1]), OUTSIDE, np.int32)
        for number, example in enumerate(examples):
            self._labels[number, : len(example.labels)] = example.labels
            for whole, part in zip(self.inputs, inputs_of(example.features, names), strict=True):
                whole[number][tuple(slice(size) for size in part.shape)] = part
        self.in_an_epoch, self.lists = count // BATCH, self._labels.shape[2]
        self._chances = _fair_chances(examples, of_commits)

    def scale(self) -> tuple[Floats, Floats]:
        """The mean and the spread of each feature."""
        sample = self.inputs.signals[::7][self._labels[::7].max(axis=2) >= 0].astype(np.float64)
        return sample.mean(axis=0).astype(np.float32), (sample.std(axis=0) + 0.1).astype(np.float32)

    def draw(self, mean: Floats, spread: Floats, generator: np.random.Generator) -> tuple[Inputs, Array, Array]:
        """Inputs, labels, and the log of how many candidates each one stands for."""
        inputs = self.inputs
        chosen = generator.choice(len(self._labels), BATCH, p=self._chances)
        precedence = generator.random((BATCH, CANDIDATES)) - (self._labels[chosen].max(axis=2) > 0)
        precedence[:, :HEAD] = -2
        read = np.argsort(precedence, axis=1, kind="stable")[:, : HEAD + TAIL]
        cells = chosen[:, None], read
        kept = (generator.random((BATCH, 1, len(mean)), np.float32) > SIGNAL_DROPOUT) / np.float32(1 - SIGNAL_DROPOUT)
        signals = (inputs.signals[cells] - mean) * (kept / spread)
        is_word = inputs.is_word[chosen] * (generator.random((BATCH, KEY_WORDS, 1)) > WORD_DROPOUT)
        batch = Inputs(signals, inputs.word_facts[chosen], inputs.word_signals[cells], inputs.leads[cells], is_word)
        is_sampled = (read >= HEAD)[..., None] & (self._labels[cells].max(axis=2, keepdims=True) == 0)
        return batch, self._labels[cells], is_sampled * np.log(np.float32((CANDIDATES - HEAD) / TAIL))


def _fair_chances(examples: Sequence[Example], of_commits: Collection[str]) -> Floats:
    """Large projects are drawn somewhat less often than their size would have it."""
    _, project, sizes = np.unique([e.project for e in examples], return_inverse=True, return_counts=True)
    chances: Floats = sizes[project] ** -0.4 * [WEIGHT_OF_COMMIT if e.project in of_commits else 1 for e in examples]
    chances /= chances.sum()
    return chances
