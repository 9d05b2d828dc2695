"""Fitting the ranker to replayed bugs."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import minimize

from waypost_model.arrays import Array, Floats
from waypost_model.localize.evidence import CANDIDATES
from waypost_model.localize.ranker import Ranker, calibration_inputs, features
from waypost_model.progress import Progress, silent
from waypost_model.training.examples import Example
from waypost_model.training.framework import keras, tf

NETWORKS = 4
WIDTHS = (64, 32, 1)
EPOCHS = 10
BATCH = 32
FEWEST_STEPS = 120
LEARNING_RATE = 3e-3
DROPOUT = 0.07
DECAY = 0.05
ANY_FILE_SHARE = 0.7


def fit_ranker(
    examples: Sequence[Example],
    signal_names: Sequence[str],
    start: Ranker | None = None,
    seed: int = 0,
    progress: Progress = silent,
    networks: int = NETWORKS,
) -> Ranker:
    """Fit from nothing, or gently adapt `start`."""
    keras.utils.set_random_seed(seed)
    generator = np.random.default_rng(seed)
    examples = [example for example in examples if example.is_fixed.any()]
    inputs, labels = _padded(examples, signal_names)
    ranker = start or _untrained(inputs[labels >= 0][::7], signal_names, networks, generator)
    inputs -= ranker.mean
    inputs /= ranker.spread

    layers = [(keras.Variable(weights), keras.Variable(biases)) for weights, biases in ranker.layers]
    variables = [variable for layer in layers for variable in layer]
    steps = max(EPOCHS * (len(examples) // BATCH), FEWEST_STEPS)
    rate = keras.optimizers.schedules.CosineDecay(LEARNING_RATE / (6 if start else 1), steps)
    optimizer = keras.optimizers.AdamW(rate, weight_decay=0 if start else DECAY)

    def step(batch: Array, batch_labels: Array) -> None:
        with tf.GradientTape() as tape:
            values = tf.nn.dropout(tf.reshape(batch, (-1, batch.shape[-1])), DROPOUT)
            for weights, biases in layers[:-1]:
                values = tf.nn.relu(tf.matmul(values, weights) + biases)
            logits = tf.matmul(values, layers[-1][0]) + layers[-1][1]
            loss = listwise_loss(tf.reshape(logits, (len(ranker.layers[0][0]), -1, CANDIDATES)), batch_labels)
        optimizer.apply(tape.gradient(loss, variables), variables)

    compiled, chances = tf.function(step, autograph=False), _fair_chances(examples)
    for number in range(steps):
        chosen = generator.choice(len(examples), BATCH, p=chances)
        compiled(inputs[chosen], labels[chosen])
        progress("Fitting the ranker", number + 1, steps)
    return replace(ranker, layers=[(weights.numpy(), biases.numpy()) for weights, biases in layers])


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
        logits = ranker.logits(example.signals)
        leading = np.argsort(-logits)[:10]
        tables.append(calibration_inputs(logits)[leading])
        outcomes.append(example.is_fixed[leading])
    table, signs = np.concatenate(tables), np.concatenate(outcomes) * 2.0 - 1

    def loss(weights: Floats) -> float:
        return float(np.logaddexp(0, -signs * (table @ weights)).mean())

    rising = [(0.05, None), (0, None), (None, None), (None, None)]  # so calibration keeps the order
    return replace(ranker, calibration=minimize(loss, ranker.calibration, bounds=rising).x)


def _padded(examples: Sequence[Example], signal_names: Sequence[str]) -> tuple[Floats, Array]:
    inputs = np.zeros((len(examples), CANDIDATES, 2 * len(signal_names)), np.float32)
    labels = np.full((len(examples), CANDIDATES), -1, np.int32)
    for number, example in enumerate(examples):
        inputs[number, : len(example.is_fixed)] = features(example.signals, signal_names)
        labels[number, : len(example.is_fixed)] = example.is_fixed
    return inputs, labels


def _untrained(sample: Floats, signal_names: Sequence[str], networks: int, generator: np.random.Generator) -> Ranker:
    layers = [
        (
            generator.normal(0, fan_in**-0.5, (networks, fan_in, width)).astype(np.float32),
            np.zeros((networks, 1, width), np.float32),
        )
        for fan_in, width in zip((sample.shape[1], *WIDTHS), WIDTHS, strict=False)
    ]
    mean, spread = sample.mean(axis=0, dtype=np.float64), sample.std(axis=0, dtype=np.float64) + 0.1
    return Ranker(signal_names, mean.astype(np.float32), spread.astype(np.float32), layers, np.array([1.0, 0, 0, 0]))


def _fair_chances(examples: Sequence[Example]) -> Floats:
    """Large projects are drawn somewhat less often than their size would have it."""
    _, project, sizes = np.unique([e.project for e in examples], return_inverse=True, return_counts=True)
    chances: Floats = sizes[project] ** -0.4
    chances /= chances.sum()
    return chances
