"""Fitting the ranker to replayed bugs."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import minimize

from waypost_model.arrays import Array, Floats
from waypost_model.localize.rerank import network
from waypost_model.localize.rerank.ranker import Names, Ranker, calibration_inputs
from waypost_model.progress import Progress, silent
from waypost_model.training.batches import Batches
from waypost_model.training.examples import Example
from waypost_model.training.framework import keras, tf

EPOCHS = 10
FEWEST_STEPS = 120
LEARNING_RATE = 3e-3
DECAY = 0.3
ANY_FILE_SHARE = 0.7


def fit_ranker(examples: Sequence[Example], names: Names, networks: int) -> Ranker:
    generator = np.random.default_rng(0)
    batches = Batches(examples, names, generator)
    mean, spread = batches.scale()
    untrained = [_untrained(batches.inputs, generator) for _ in range(networks)]
    ranker = Ranker(names, mean, spread, untrained, np.array([1.0, 0, 0, 0]))
    return _fitted(ranker, batches, LEARNING_RATE, DECAY, silent)


def adapt_ranker(ranker: Ranker, examples: Sequence[Example], seed: int, progress: Progress) -> Ranker:
    batches = Batches(examples, ranker.names, np.random.default_rng(seed))
    return _fitted(ranker, batches, LEARNING_RATE / 6, 0, progress)


def listwise_loss(logits: Array, labels: Array) -> Array:
    """Rewards both having some fixed file first and having all of them high. A label of -1 is padding."""
    log_shares = tf.nn.log_softmax(tf.where(labels < 0, -1e4, logits))
    fixed = tf.cast(labels > 0, tf.float32)
    any_file = tf.reduce_logsumexp(log_shares - 1e4 * (1 - fixed), axis=-1)
    each_file = tf.reduce_sum(log_shares * fixed, axis=-1) / tf.reduce_sum(fixed, axis=-1)
    loss: Array = -tf.reduce_mean(ANY_FILE_SHARE * any_file + (1 - ANY_FILE_SHARE) * each_file)
    return loss


def calibrated(ranker: Ranker, examples: Sequence[Example]) -> Ranker:
    """A logistic fit on the ten leading candidates of each example."""
    tables, outcomes = [], []
    for example in examples:
        logits = ranker.logits(example.features)
        leading = np.argsort(-logits)[:10]
        tables.append(calibration_inputs(logits)[leading])
        outcomes.append(example.is_fixed[leading])
    table, signs = np.concatenate(tables), np.concatenate(outcomes) * 2.0 - 1

    def loss(weights: Floats) -> float:
        return float(np.logaddexp(0, -signs * (table @ weights)).mean())

    rising = [(0.05, None), (0, None), (None, None), (None, None)]  # so calibration keeps the order
    return replace(ranker, calibration=minimize(loss, ranker.calibration, bounds=rising).x)


def _fitted(ranker: Ranker, batches: Batches, rate: float, decay: float, progress: Progress) -> Ranker:
    steps = max(EPOCHS * batches.in_an_epoch, FEWEST_STEPS)

    def fit(number: int, start: network.Weights) -> network.Weights:
        weights = {name: tf.Variable(array) for name, array in start.items()}
        variables = list(weights.values())
        optimizer = keras.optimizers.AdamW(keras.optimizers.schedules.CosineDecay(rate, steps), weight_decay=decay)

        def step(inputs: network.Inputs, labels: Array, log_weights: Array) -> None:
            inputs = network.Inputs(*(tf.cast(part, tf.float32) for part in inputs))
            with tf.GradientTape() as tape:
                loss = listwise_loss(network.logits(keras.ops, weights, inputs) + log_weights, labels)
            optimizer.apply(tape.gradient(loss, variables), variables)

        compiled = tf.function(step, autograph=False)
        for done in range(number * steps, (number + 1) * steps):
            compiled(*batches.draw(ranker.mean, ranker.spread))
            progress("Fitting the ranker", done + 1, steps * len(ranker.networks))
        return {name: variable.numpy() for name, variable in weights.items()}

    return replace(ranker, networks=[fit(*numbered) for numbered in enumerate(ranker.networks)])


def _untrained(inputs: network.Inputs, generator: np.random.Generator) -> network.Weights:
    def drawn(name: str, shape: tuple[int, ...]) -> Array:
        gain = 0 if len(shape) == 1 else 3 if name == "cell" else 1  # most cells of the word table are zero
        return generator.normal(0, gain * shape[0] ** -0.5, shape).astype(np.float32)

    return {name: drawn(name, shape) for name, shape in network.shapes(inputs).items()}
