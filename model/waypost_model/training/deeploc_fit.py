"""DeepLoc's best variant in Keras; `localize.deeploc` describes it and scores with the exported weights."""

from collections.abc import Mapping, Sequence

import numpy as np

from waypost_model.arrays import Array
from waypost_model.embedding.words import WordVectors
from waypost_model.localize.rerank.deeploc import CHANNELS, FILE_FACTS, MOST_WORDS, WORD_FACTS, DeepLoc
from waypost_model.parallel import chunks
from waypost_model.progress import Progress, silent
from waypost_model.training.framework import keras, tf
from waypost_model.training.ranker_fit import listwise_loss
from waypost_model.training.samples import FILES_PER_SAMPLE, ROW_SCALE, Sample
from waypost_model.training.text_cnn import TextEncoder, packed

HEIGHTS = (1, 2, 3)
FILTERS = 32
GATE_WIDTH = 32
EPOCHS = 3
BATCH = 8
LEARNING_RATE = 4e-3


class Network(keras.Model):  # type: ignore[misc]
    def __init__(self, words: WordVectors, heights: Sequence[int] = HEIGHTS, filters: int = FILTERS) -> None:
        super().__init__()
        self.words = words
        self.encoder = TextEncoder(words.dimensions, heights, filters)
        constant = keras.initializers.Constant
        self.centre = self.add_weight((len(heights) * filters,), constant(0.4))
        self.head = self.add_weight((len(heights) * filters,), constant(3.0))
        self.gate_in = self.add_weight((words.dimensions + WORD_FACTS, GATE_WIDTH), "glorot_uniform")
        self.gate_bias = self.add_weight((GATE_WIDTH,), "zeros")
        self.gate_out = self.add_weight((GATE_WIDTH, CHANNELS), "glorot_uniform")
        self.facts = self.add_weight((FILE_FACTS,), "zeros")
        self.built = True

    def call(self, batch: Mapping[str, Array], training: bool = False) -> Array:
        features = self.encoder(batch["rows"], batch["places"], batch["owners"], training=training)
        features = tf.math.l2_normalize(features - self.centre, axis=1)
        features = tf.reshape(features, (-1, 1 + FILES_PER_SAMPLE, self.head.shape[0]))
        alike = tf.reduce_sum(features[:, :1] * features[:, 1:] * self.head, axis=2)
        hidden = tf.nn.relu(tf.matmul(batch["words"], self.gate_in) + self.gate_bias)
        gates = tf.nn.softplus(tf.matmul(hidden, self.gate_out)) * batch["is_word"][..., None]
        matched = tf.einsum("bfwc,bwc->bf", batch["matches"], gates)
        matched /= tf.sqrt(1 + tf.reduce_sum(gates, axis=(1, 2)))[:, None]
        logits: Array = alike + matched + tf.linalg.matvec(batch["facts"], self.facts)
        return logits

    def batch(self, samples: Sequence[Sample]) -> dict[str, Array]:
        size, dimensions = len(samples), self.words.dimensions
        batch = {
            "words": np.zeros((size, MOST_WORDS, dimensions + WORD_FACTS), np.float32),
            "is_word": np.zeros((size, MOST_WORDS), np.float32),
            "matches": np.zeros((size, FILES_PER_SAMPLE, MOST_WORDS, CHANNELS), np.float32),
            "facts": np.zeros((size, FILES_PER_SAMPLE, FILE_FACTS), np.float32),
            "labels": np.full((size, FILES_PER_SAMPLE), -1, np.int32),
        }
        texts: list[Array] = []
        for number, sample in enumerate(samples):
            seen, files = sample.interaction, len(sample.files)
            words = len(seen.terms)
            batch["words"][number, :words] = np.concatenate([self.words.of(seen.terms), seen.word_facts], axis=1)
            batch["is_word"][number, :words] = 1
            batch["matches"][number, :files, :words] = seen.matches
            batch["facts"][number, :files] = seen.file_facts
            batch["labels"][number, :files] = sample.is_fixed
            texts += [sample.report * ROW_SCALE, *sample.files, *[sample.report[:0]] * (FILES_PER_SAMPLE - files)]
        rows, places, owners = packed(texts, max(self.encoder.heights))
        return batch | {"rows": rows / ROW_SCALE, "places": places, "owners": owners}

    def exported(self) -> DeepLoc:
        """Batch normalization is folded into a scale and a bias."""
        weights = {name: getattr(self, name).numpy() for name in _PLAIN_WEIGHTS}
        layers = zip(self.encoder.convolutions, self.encoder.normalizations, strict=True)
        for number, (convolution, normalization) in enumerate(layers):
            gamma, beta, mean, variance = normalization.get_weights()
            scale = gamma / np.sqrt(variance + normalization.epsilon)
            weights[f"kernel{number}"] = convolution.kernel.numpy()
            weights |= {f"scale{number}": scale, f"bias{number}": beta - mean * scale}
        return DeepLoc(self.words, weights)

    def resume(self, weights: Mapping[str, Array]) -> None:
        for name in _PLAIN_WEIGHTS:
            getattr(self, name).assign(weights[name])
        layers = zip(self.encoder.convolutions, self.encoder.normalizations, strict=True)
        for number, (convolution, normalization) in enumerate(layers):
            scale, bias = weights[f"scale{number}"], weights[f"bias{number}"]
            convolution.kernel.assign(weights[f"kernel{number}"])
            normalization.set_weights([scale, bias, 0 * scale, 0 * scale + 1 - normalization.epsilon])
            normalization.trainable = False  # its statistics were folded away, and cannot be taken up again


_PLAIN_WEIGHTS = ("centre", "head", "gate_in", "gate_bias", "gate_out", "facts")


def fit_deeploc(
    samples: Sequence[Sample],
    words: WordVectors,
    start: DeepLoc | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> Network:
    """Fit from nothing, or gently adapt `start`."""
    keras.utils.set_random_seed(seed)
    network, generator = Network(words), np.random.default_rng(seed)
    if start:
        network.resume(start.weights)
    order = np.concatenate([generator.permutation(len(samples)) for _ in range(EPOCHS)]).tolist()
    batches = chunks(order, BATCH)
    rate = keras.optimizers.schedules.CosineDecay(LEARNING_RATE / (4 if start else 1), len(batches))
    optimizer = keras.optimizers.Adam(rate)
    optimizer.build(network.trainable_variables)

    def step(batch: Mapping[str, Array]) -> None:
        with tf.GradientTape() as tape:
            loss = listwise_loss(network(batch, training=True), batch["labels"])
        optimizer.apply(tape.gradient(loss, network.trainable_variables))

    compiled = tf.function(step, autograph=False, input_signature=[signature_of(network.batch(samples[:1]))])
    for number, chosen in enumerate(batches, 1):
        compiled(network.batch([samples[place] for place in chosen]))
        progress("Training DeepLoc", number, len(batches))
    return network


def signature_of(batch: Mapping[str, Array]) -> dict[str, object]:
    """Any length along the first axis, so that the step is compiled once."""
    return {name: tf.TensorSpec((None, *array.shape[1:]), array.dtype) for name, array in batch.items()}
