"""DeepLoc as Xiao et al. published it: two CNNs, and an enhanced CNN over their stacked features.

One thing differs. The paper subtracts recency and frequency from the cost, where they would change no ranking;
here they are in the logit.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from paper_inputs import Pairing
from waypost_model.arrays import Array, Floats, Ints
from waypost_model.evaluation.metrics import Outcome, ranks_in
from waypost_model.parallel import chunks
from waypost_model.training.deeploc_fit import signature_of
from waypost_model.training.framework import keras, tf
from waypost_model.training.samples import ROW_SCALE
from waypost_model.training.text_cnn import TextEncoder, packed

BATCH = 50


@dataclass(frozen=True)
class PaperOptions:
    heights: tuple[int, ...] = (3, 4, 5)
    filters: int = 100
    enhanced_filters: int = 16
    epochs: int = 4
    negatives_per_epoch: int = 9
    """Drawn anew from each report's 300."""
    history: bool = True


class PaperNetwork(keras.Model):  # type: ignore[misc]
    def __init__(self, dimensions: int, options: PaperOptions) -> None:
        super().__init__()
        self.reports = TextEncoder(dimensions, options.heights, options.filters)
        self.files = TextEncoder(dimensions, options.heights, options.filters)
        self.enhanced = keras.layers.Conv2D(options.enhanced_filters, 2)
        self.enhanced.build((None, 2, None, 1))
        self.verdict = keras.layers.Dense(1)
        self.verdict.build((None, options.enhanced_filters))
        self.history = self.add_weight((2,), "ones" if options.history else "zeros", trainable=options.history)
        self.built = True

    def logits(self, reports: Array, files: Array, history: Array) -> Array:
        stacked = tf.stack([tf.broadcast_to(reports, tf.shape(files)), files], axis=1)[..., None]
        pooled = tf.nn.relu(tf.reduce_max(self.enhanced(stacked), axis=(1, 2)))
        logits: Array = self.verdict(pooled)[:, 0] + tf.linalg.matvec(history, self.history)
        return logits


@dataclass(frozen=True)
class PaperVariant:
    network: PaperNetwork
    history_range: Floats
    """The least and the greatest recency and frequency in training."""

    def judge(self, pairings: Sequence[Pairing]) -> list[Outcome]:
        features: dict[int, Floats] = {}
        score, outcomes = tf.function(self.network.logits, autograph=False, reduce_retracing=True), []
        for pairing in pairings:
            new = [key for key in dict.fromkeys(pairing.contents.tolist()) if key not in features]
            for keys in chunks(new, 200):
                encoded = _encoded(self.network.files, [pairing.rows[key] / ROW_SCALE for key in keys])
                features |= zip(keys, encoded, strict=True)
            files = np.stack([features[key] for key in pairing.contents.tolist()])
            report = _encoded(self.network.reports, [pairing.report])
            logits = score(report, files, _scaled(pairing.history, self.history_range)).numpy()
            order = np.lexsort((pairing.contents, -logits))
            outcomes.append(Outcome(ranks_in(order, np.flatnonzero(pairing.is_fixed)), pairing.fixed))
        return outcomes


def fit_paper_variant(pairings: Sequence[Pairing], options: PaperOptions) -> PaperVariant:
    keras.utils.set_random_seed(0)
    generator, network = np.random.default_rng(0), PaperNetwork(pairings[0].report.shape[1], options)
    history = np.concatenate([pairing.history for pairing in pairings])
    history_range = np.stack([history.min(axis=0), history.max(axis=0)])
    optimizer = keras.optimizers.Adam()
    optimizer.build(network.trainable_variables)

    def step(batch: Mapping[str, Array]) -> None:
        with tf.GradientTape() as tape:
            reports = network.reports(*(batch[f"report{part}"] for part in range(3)), training=True)
            files = network.files(*(batch[f"file{part}"] for part in range(3)), training=True)
            logits = network.logits(reports, files, batch["history"])
            loss = tf.reduce_mean(tf.nn.sigmoid_cross_entropy_with_logits(batch["labels"], logits))
        optimizer.apply(tape.gradient(loss, network.trainable_variables))

    def batch_of(pairs: Sequence[tuple[Pairing, int]]) -> dict[str, Array]:
        gap = max(options.heights)
        reports = packed([pairing.report for pairing, _ in pairs], gap)
        files = packed([pairing.rows[pairing.contents[file]] / ROW_SCALE for pairing, file in pairs], gap)
        return {
            **{f"report{part}": array for part, array in enumerate(reports)},
            **{f"file{part}": array for part, array in enumerate(files)},
            "history": _scaled(np.stack([pairing.history[file] for pairing, file in pairs]), history_range),
            "labels": np.array([pairing.is_fixed[file] for pairing, file in pairs], np.float32),
        }

    compiled = tf.function(step, autograph=False, input_signature=[signature_of(batch_of([(pairings[0], 0)]))])
    for _ in range(options.epochs):
        pairs = [(pairing, file) for pairing in pairings for file in _drawn(pairing, options, generator).tolist()]
        for places in chunks(generator.permutation(len(pairs)).tolist(), BATCH):
            compiled(batch_of([pairs[place] for place in places]))
    return PaperVariant(network, history_range)


def _drawn(pairing: Pairing, options: PaperOptions, generator: np.random.Generator) -> Ints:
    others = generator.permutation(np.flatnonzero(~pairing.is_fixed))[: options.negatives_per_epoch]
    return np.concatenate([np.flatnonzero(pairing.is_fixed)[:3], others])


def _encoded(encoder: TextEncoder, texts: list[Array]) -> Floats:
    features: Floats = encoder(*packed(texts, max(encoder.heights))).numpy()
    return features


def _scaled(history: Floats, history_range: Floats) -> Floats:
    least, greatest = history_range
    scaled: Floats = np.clip((history - least) / np.maximum(greatest - least, 1e-9), 0, 1)
    return scaled.astype(np.float32)
