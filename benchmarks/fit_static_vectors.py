"""Fit the static vectors, so that the summed rows of a text, a header or a body point where MiniLM's vector does."""

import argparse
import json
import random
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from msgspec.structs import replace
from scipy import sparse

from dataset import Dataset
from mining import mined
from optimizer import Adam
from provenance import record_sources
from public_code import FITTED, kept, sources_record
from waypost_model.arrays import Array, Floats, Ragged, find
from waypost_model.components.component import ParsedComponent
from waypost_model.components.extract.libraries import Library
from waypost_model.components.extract.sources import extract_components
from waypost_model.embedding.encoder import TOKENIZER_FILE, Encoder
from waypost_model.embedding.lines import unit
from waypost_model.embedding.static import CONTINUATION, SHIPPED_STATIC_VECTORS, Vocabulary
from waypost_model.languages.bodies import code_tokens
from waypost_model.languages.declarations import Visibility
from waypost_model.languages.jvm import without_comments
from waypost_model.parallel import chunks
from waypost_model.storage import replacing
from waypost_model.text.terms import split_identifier
from waypost_server.workspace.caches import cache_home
from waypost_server.workspace.encoder_download import REPOSITORY, download

DIMENSIONS = 256
COMPONENTS, JDK_COMPONENTS, COMMENTS = 130_000, 25_000, 30_000
CODE_WORDS, CODE_TOKENS = 2000, 6000
EPOCHS, BATCH, RATE, TEMPERATURE = 6, 2048, 0.012, 0.07


def main() -> None:
    dataset, _ = Dataset.from_arguments(argparse.ArgumentParser(description=__doc__))
    download(folder := cache_home() / "encoder")
    components, comments = _examples(dataset)
    texts = [*(each.component.description for each in components), *comments]
    known = json.loads((folder / TOKENIZER_FILE).read_text())["model"]["vocab"]
    vocabulary = Vocabulary(_pieces(list(known), texts))
    words = [piece.removeprefix(CONTINUATION) for piece in vocabulary.pieces]
    encoded = kept("encoded", lambda: encode_all(Encoder(folder), [*texts, *words]))

    # A rotation spreads the variance over all entries, so that each sign says as much as any other.
    axes = np.linalg.eigh(encoded.T @ encoded)[1][:, -DIMENSIONS:]
    rotation = np.linalg.qr(np.random.default_rng(0).normal(size=(DIMENSIONS, DIMENSIONS)))[0]
    projection = (axes @ rotation).astype(np.float32)
    targets = unit(encoded @ projection)

    documented = [number for number, each in enumerate(components) if each.component.summary]
    headers = [replace(components[number].component, summary="").description for number in documented[::2]]
    of_words = targets[len(texts) :]
    start = np.concatenate([np.zeros((1, DIMENSIONS), np.float32), (of_words - of_words.mean(axis=0)) / 2])
    inputs = _matrix(vocabulary.pieces_of([*texts, *words, *headers]), len(start))
    table = _fit(inputs, np.concatenate([targets, targets[documented[::2]]]), start)
    tokens, code_table = _fit_code(components, vocabulary, table)

    with replacing(SHIPPED_STATIC_VECTORS) as stream:
        np.savez(
            stream,
            pieces=np.frombuffer(" ".join(vocabulary.pieces).encode(), np.uint8),
            table=_quantized(table),
            projection=projection.astype(np.float16),
            code_tokens=tokens,
            code_table=_quantized(code_table),
        )
    what = f"The vectors that {REPOSITORY} (Apache-2.0) gives its word list and {len(texts):,} descriptions."
    sources = ["OpenJDK 17: the exported sources of src.zip", *sources_record(dataset, FITTED, "its code")]
    record_sources(SHIPPED_STATIC_VECTORS, "fit_static_vectors", what, sources)


def encode_all(encoder: Encoder, texts: Sequence[str]) -> Floats:
    with ThreadPoolExecutor(2) as threads:
        return np.concatenate(list(threads.map(encoder.encode, chunks(texts, 2000))))


def _examples(dataset: Dataset) -> tuple[list[ParsedComponent], list[str]]:
    def sample(parsed: list[ParsedComponent], count: int) -> list[ParsedComponent]:
        distinct = list({each.component.purpose: each for each in parsed}.values())
        return sorted(distinct, key=lambda each: generator.random() / (1 + 2 * bool(each.component.summary)))[:count]

    generator, found = random.Random(0), mined(dataset)
    of_jdk = [
        c for name, text in Library(dataset.jdk).texts() for c in extract_components(name, text, Visibility.PUBLIC)
    ]
    comments = sorted({each.text for part in found for each in part.descriptions if each.is_comment})
    components = sample([each for part in found for each in part.components], COMPONENTS)
    return [*components, *sample(of_jdk, JDK_COMPONENTS)], generator.sample(comments, COMMENTS)


def _pieces(known: list[str], texts: Sequence[str]) -> list[str]:
    """Take MiniLM's English pieces and small numbers, and add the commonest words of code that it would split."""
    bare = {piece: piece.removeprefix(CONTINUATION) for piece in known}
    pieces = [
        p for p, word in bare.items() if word.isascii() and (word.isalpha() or (word.isdigit() and len(word) < 4))
    ]
    counts = Counter(
        word for text in texts for word in set(split_identifier(text)) if word.isascii() and word not in bare
    )
    return pieces + [word for word, _ in counts.most_common(CODE_WORDS)]


def _fit_code(components: list[ParsedComponent], vocabulary: Vocabulary, table: Floats) -> tuple[Array, Floats]:
    """A static method's body says the most about its purpose, since it has no state to work on."""
    written = [each for each in components if 40 < len(each.code) < 1500 and not each.component.overrides]
    written += [each for each in written if each.component.is_static] * 2
    tokens = code_tokens([without_comments(each.code) for each in written])
    counts = _matrix(tokens, 1 << 16).sign().sum(axis=0)
    commonest = np.sort(np.argsort(-counts)[:CODE_TOKENS]).astype(np.uint16)
    inputs = _matrix(Ragged(find(commonest, tokens.values) % (CODE_TOKENS + 1), tokens.bounds), CODE_TOKENS + 1).sign()
    targets = unit(_matrix(vocabulary.pieces_of(each.component.purpose for each in written), len(table)) @ table)
    start = np.random.default_rng(0).normal(0, 0.003, (CODE_TOKENS, DIMENSIONS)).astype(np.float32)
    fitted = _fit(inputs[:, :CODE_TOKENS], targets, start, contrast=1)
    return commonest, np.pad(fitted, ((0, 1), (0, 0)))


def _fit(inputs: sparse.csr_array, targets: Floats, table: Floats, contrast: float = 0.1) -> Floats:
    """Raise each sum's cosine with its target. `contrast` weighs a loss for being nearer to other targets."""
    generator, optimizer = np.random.default_rng(0), Adam(table)
    for epoch in range(EPOCHS):
        cosines = []
        for batch in np.array_split(generator.permutation(len(targets)), len(targets) // BATCH):
            used = np.unique(inputs[batch].indices)
            counts, wanted = inputs[batch][:, used], targets[batch]
            sums = counts @ table[used]
            lengths = np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-3)
            vectors = sums / lengths
            chances = np.exp((vectors @ wanted.T - 1) / TEMPERATURE)
            pull = wanted + contrast / TEMPERATURE * (wanted - chances @ wanted / chances.sum(axis=1, keepdims=True))
            gradient = (vectors * (vectors * pull).sum(axis=1, keepdims=True) - pull) / lengths
            optimizer.step(counts.T @ gradient, RATE * (1 - epoch / EPOCHS), used)
            cosines.append((vectors * wanted).sum(axis=1).mean())
        print(f"epoch {epoch + 1}: cosine {np.mean(cosines):.3f}", flush=True)
    return table


def _matrix(lists: Ragged, width: int) -> sparse.csr_array:
    counts = sparse.csr_array(
        (np.ones(len(lists.values), np.float32), (lists.owners, lists.values)), (len(lists.sizes), width)
    )
    counts.sum_duplicates()
    return counts


def _quantized(table: Floats) -> Array:
    scaled: Floats = table * 127 / np.quantile(np.abs(table), 0.9999)
    return np.clip(np.rint(scaled), -127, 127).astype(np.int8)


if __name__ == "__main__":
    main()
