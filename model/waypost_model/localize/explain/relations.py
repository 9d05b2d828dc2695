"""Reasons that name another suspect."""

from collections.abc import Iterator, Sequence

import numpy as np

from waypost_model.index.files import Files
from waypost_model.languages.file_kinds import FileKind
from waypost_model.languages.paths import file_name, file_stem
from waypost_model.localize.corpus import Corpus
from waypost_model.localize.signals.relations import LARGEST_CO_CHANGE

FEWEST_CO_CHANGES = 2


def relations_to(corpus: Corpus, row: int, suspects: Sequence[int]) -> Iterator[str]:
    """Yield a file's ties to each of the suspects in turn."""
    files, history = corpus.files, corpus.history
    is_code = files.column(Files.kind)[row] == FileKind.CODE
    own_name = files.column(Files.name if is_code else Files.file_name)[row]
    for other in suspects:
        its_name, path = files.column(Files.name)[other], files.owner(other)
        if its_name == files.column(Files.name)[row]:
            continue
        if files.column(Files.kind)[other] != FileKind.CODE:
            shown, its_name = file_name(path), files.column(Files.file_name)[other]
        else:
            shown = file_stem(path)
        if its_name in files.values(Files.supertypes, row):
            yield f"declares a subtype of {shown}"
        elif own_name in files.values(Files.supertypes, other):
            yield f"extended or implemented by {shown}"
        elif own_name in files.values(Files.mentions, other):
            yield f"used by {shown}"
        elif its_name in files.values(Files.mentions, row):
            yield f"uses {shown}"
        own = history.commits_by_file[row]
        shared = own[
            np.isin(own, history.commits_by_file[other], kind="table")
            & (history.commit_paths.sizes[own] <= LARGEST_CO_CHANGE)
        ]
        if len(shared) >= FEWEST_CO_CHANGES:
            last = corpus.commits.owner(int(shared[-1]))[:7]
            yield f"changed together with {shown} {len(shared)} times, last in {last}"
