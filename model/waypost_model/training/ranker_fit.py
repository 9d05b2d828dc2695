"""Fitting the ranker to replayed bugs."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import minimize

from waypost_model.arrays import Array, Floats
from waypost_model.localize.rerank import network
from waypost_model.localize.rerank.ranker import Names, Ranker, calibration_inputs
from waypost_model.progress import Progress, silent
from waypost_model.training.batches import Batches
from waypost_model.training.examples import OUTSIDE, Example
from waypost_model.training.framework import keras, tf

EPOCHS = 10
FEWEST_STEPS = 120
LEARNING_RATE = 3e-3
DECAY = 0.6
ANY_FILE_SHARE = 0.7
CALIBRATED_PLACES = 5
LIST_WEIGHTS = (1.3, 0.3, 1.0)
"""In the order of `ResultList`."""
DISCOUNTS_OF_WIDE_FIXES = (1.0, 0.0, 0.0)
"""An example's weight is divided by this power of its number of fixed files. Wide fixes touch busy files in passing."""


def fit_ranker(
    examples: Sequence[Example], names: Names, seeds: Sequence[int], of_commits: Collection[str] = ()
) -> Ranker:
    """Fit one network for each seed. `of_commits` are the projects whose reports are only commit messages."""
    batches = Batches(examples, names, of_commits)
    mean, spread = batches.scale()
    untrained = [_untrained(batches, np.random.default_rng(seed)) for seed in seeds]
    ranker = Ranker(names, mean, spread, untrained, np.tile([1.0, 0, 0, 0], (batches.lists, 1)))
    return _fitted(ranker, batches, seeds, LEARNING_RATE, DECAY, silent)


def adapt_ranker(ranker: Ranker, examples: Sequence[Example], seed: int, progress: Progress) -> Ranker:
    seeds = range(seed, seed + len(ranker.networks))
    return _fitted(ranker, Batches(examples, ranker.names), seeds, LEARNING_RATE / 6, 0, progress)


def listwise_loss(logits: Array, labels: Array, weights: Array | float = 1.0) -> Array:
    """Reward both having some fixed file first and having all of them high. The last axis is that of candidates."""
    log_shares = tf.nn.log_softmax(tf.where(labels == OUTSIDE, -1e4, logits))
    fixed = tf.cast(labels > 0, tf.float32)
    any_file = tf.reduce_logsumexp(log_shares - 1e4 * (1 - fixed), axis=-1)
    each_file = tf.reduce_sum(log_shares * fixed, axis=-1) / tf.reduce_sum(fixed, axis=-1)
    loss: Array = -tf.reduce_mean((ANY_FILE_SHARE * any_file + (1 - ANY_FILE_SHARE) * each_file) * weights)
    return loss


def _loss_of_lists(logits: Array, labels: Array) -> Array:
    """The axes are examples, candidates and lists. Each list gets one more entry, "none of these", whose logit is 0."""
    is_none = tf.cast(tf.reduce_all(labels <= 0, axis=1, keepdims=True), labels.dtype)
    logits, labels = tf.concat([logits, tf.zeros_like(logits[:, :1])], axis=1), tf.concat([labels, is_none], axis=1)
    lists, fixed = labels.shape[2], tf.reduce_sum(tf.cast(labels > 0, tf.float32), axis=1)
    weights = LIST_WEIGHTS[:lists] / fixed ** tf.constant(DISCOUNTS_OF_WIDE_FIXES[:lists])
    return listwise_loss(tf.transpose(logits, [0, 2, 1]), tf.transpose(labels, [0, 2, 1]), weights)


def calibrated(ranker: Ranker, examples: Sequence[Example]) -> Ranker:
    """Fit a logistic curve for each list, on the leading candidates of each example."""
    judged = [(ranker.logits(example.features), example.labels) for example in examples if len(example.labels)]
    rows = [
        _calibration(start, [(logits[:, number], labels[:, number]) for logits, labels in judged])
        for number, start in enumerate(ranker.calibration)
    ]
    return replace(ranker, calibration=np.array(rows))


def _calibration(start: Floats, lists: Sequence[tuple[Floats, Array]]) -> Floats:
    tables: list[Array] = [np.empty((0, len(start)))]
    outcomes: list[Array] = [np.empty(0)]
    for logits, labels in lists:
        if (is_member := labels != OUTSIDE).any():
            leading = np.argsort(-logits[is_member])[:CALIBRATED_PLACES]
            tables.append(calibration_inputs(logits[is_member])[leading])
            outcomes.append(labels[is_member][leading])
    table, signs = np.concatenate(tables), np.concatenate(outcomes) * 2.0 - 1

    def loss(weights: Floats) -> float:
        """With few examples, the weights stay near those that they start from."""
        return float(np.logaddexp(0, -signs * (table @ weights)).sum() + np.square(weights - start).sum())

    rising = [(0.05, None), (0, None), (None, None), (None, None)]  # so calibration keeps the order
    fitted: Floats = minimize(loss, start, bounds=rising).x
    return fitted


def _fitted(
    ranker: Ranker, batches: Batches, seeds: Sequence[int], rate: float, decay: float, progress: Progress
) -> Ranker:
    steps = max(EPOCHS * batches.in_an_epoch, FEWEST_STEPS)

    def fit(number: int, start: network.Weights) -> network.Weights:
        weights = {name: tf.Variable(array) for name, array in start.items()}
        variables = list(weights.values())
        optimizer = keras.optimizers.AdamW(keras.optimizers.schedules.CosineDecay(rate, steps), weight_decay=decay)

        def step(inputs: network.Inputs, labels: Array, log_weights: Array) -> None:
            inputs = network.Inputs(*(tf.cast(part, tf.float32) for part in inputs))
            with tf.GradientTape() as tape:
                loss = _loss_of_lists(network.logits(keras.ops, weights, inputs) + log_weights, labels)
            optimizer.apply(tape.gradient(loss, variables), variables)

        compiled, generator = tf.function(step, autograph=False), np.random.default_rng(seeds[number])
        for done in range(number * steps, (number + 1) * steps):
            compiled(*batches.draw(ranker.mean, ranker.spread, generator))
            progress("Fitting the ranker", done + 1, steps * len(ranker.networks))
        return {name: variable.numpy() for name, variable in weights.items()}

    return replace(ranker, networks=[fit(*numbered) for numbered in enumerate(ranker.networks)])


def _untrained(batches: Batches, generator: np.random.Generator) -> network.Weights:
    def drawn(name: str, shape: tuple[int, ...]) -> Array:
        gain = 0 if len(shape) == 1 else 3 if name == "cell" else 1  # most cells of the word table are zero
        return generator.normal(0, gain * shape[0] ** -0.5, shape).astype(np.float32)

    return {name: drawn(name, shape) for name, shape in network.shapes(batches.inputs, batches.lists).items()}
