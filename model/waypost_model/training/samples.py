"""What DeepLoc learns from: a report, the files that its fix touched, and files that it did not."""

from dataclasses import dataclass

import numpy as np
from xxhash import xxh3_64_intdigest

from waypost_model.arrays import Array, Floats, Ints, Mask, Ragged, best
from waypost_model.embedding.words import WordVectors
from waypost_model.evaluation.cases import Case
from waypost_model.evaluation.truth import fixed_rows
from waypost_model.index.files import SourceFile
from waypost_model.index.index import Index
from waypost_model.index.segment import Segment
from waypost_model.localize.corpus import Corpus
from waypost_model.localize.query.terms import build_query
from waypost_model.localize.rerank.deeploc import Interaction, file_rows, interaction, report_rows
from waypost_model.localize.retrieve.context import QueryContext, retrieve
from waypost_model.localize.signals.history import activity

FILES_PER_SAMPLE = 32
MOST_FIXED = 4
ROW_SCALE = 200
"""Rows are kept as 8-bit integers: a project's samples then fit in a few hundred megabytes."""


@dataclass(frozen=True)
class Sample:
    report: Floats
    files: list[Array]
    interaction: Interaction
    is_fixed: Mask


class FileMatrices:
    """Files' line embeddings by content, so that samples share the files that they have in common."""

    def __init__(self, words: WordVectors) -> None:
        self.by_content: dict[int, Array] = {}
        self._words = words
        self._contents: dict[tuple[Segment, ...], Ints] = {}

    def add(self, files: Index, rows: Ints) -> Ints:
        """The contents of some files."""
        if files.segments not in self._contents:
            self._contents = {files.segments: np.zeros(files.size, np.int64)}
        contents = self._contents[files.segments]
        for row in rows[contents[rows] == 0].tolist():
            contents[row] = self._add(SourceFile(files, row).lines)
        return contents[rows]

    def _add(self, lines: Ragged) -> int:
        content = xxh3_64_intdigest(lines.values.data, xxh3_64_intdigest(lines.bounds.data)) >> 1
        if content not in self.by_content:
            scaled = np.rint(file_rows(lines, self._words) * ROW_SCALE)
            self.by_content[content] = np.clip(scaled, -127, 127).astype(np.int8)
        return content


class Sampler:
    def __init__(self, words: WordVectors, seed: int = 0) -> None:
        self._words, self._seed = words, seed
        self._matrices = FileMatrices(words)

    def __call__(self, case: Case, corpus: Corpus) -> Sample | None:
        context, fixed = retrieve(corpus, build_query(case.report)), fixed_rows(case, corpus)
        if not len(fixed):
            return None
        generator = np.random.default_rng([self._seed, case.seed])
        others = self.negatives(context, generator)
        others = others[~np.isin(others, fixed)]
        fixed = fixed[np.argsort(corpus.files.owners[fixed])][:MOST_FIXED]
        rows = np.array(list(dict.fromkeys([*fixed.tolist(), *others.tolist()]))[:FILES_PER_SAMPLE])
        contents = self._matrices.add(corpus.files, rows).tolist()
        files = [self._matrices.by_content[content] for content in contents]
        return Sample(
            report_rows(context.query.report, self._words), files, interaction(context, rows), np.isin(rows, fixed)
        )

    def negatives(self, context: QueryContext, generator: np.random.Generator) -> Ints:
        """Hard ones of each kind (alike in words, alike in name, often fixed), and some at random."""
        files = context.corpus.files
        alike = best(context.terms.body.bm25(context.terms.weights), 150, files.owners)
        named = best(context.terms.name_words.bm25(context.terms.weights), 15, files.owners)
        busy = best(activity(context.corpus)["fixes_this_year"], 60, files.owners)
        anyone = best(files.live * 1, files.count, files.owners)
        drawn = ((alike[:15], 10), (named, 5), (busy, 4), (alike[15:], 7), (anyone, FILES_PER_SAMPLE))
        return np.concatenate([generator.permutation(pool)[:count] for pool, count in drawn])
