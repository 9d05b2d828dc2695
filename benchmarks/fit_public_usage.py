"""Gather what public code shows of the JDK and the common libraries: usage, what callers say, and the IDF of terms."""

import argparse
import re
from collections import Counter, defaultdict
from zlib import crc32

import numpy as np

from dataset import Dataset
from mining import Description, Mined, mined
from provenance import record_sources
from public_code import FITTED, sources_record
from waypost_model.arrays import Array, Ragged, count_distinct, find
from waypost_model.components.public_usage import SHIPPED_PUBLIC_USAGE
from waypost_model.embedding.static import shipped_static_vectors, signs_of
from waypost_model.index.segment import identities, identity
from waypost_model.pairs import count_pairs
from waypost_model.storage import replacing
from waypost_model.text import terms as t

FEWEST_PROJECTS, FEWEST_FILES = 2, 3
MOST_CALLS, MOST_PIECES = 8, 24
CALLERS_PER_METHOD = 120
"""A caller is kept while any of its methods has fewer. The callers with the fewest calls come first."""
FEWEST_METHODS_WITH_TERM = 8

_CHECKS = re.compile(
    r"org\.(?:junit|testng|assertj|hamcrest|mockito|easymock|slf4j)\.|junit\.|java\.io\.PrintStream\.print"
)


def main() -> None:
    dataset, _ = Dataset.from_arguments(argparse.ArgumentParser(description=__doc__))
    arrays = usage_arrays(mined(dataset))
    with replacing(SHIPPED_PUBLIC_USAGE) as stream:
        np.savez(stream, allow_pickle=False, **arrays)
    what = (
        f"The calls of library methods in Java code, with the word pieces of {len(arrays['piece_counts']):,} callers."
    )
    record_sources(SHIPPED_PUBLIC_USAGE, "fit_public_usage", what, sources_record(dataset, FITTED, "its code"))


def is_withheld(comment: str) -> bool:
    """The decision for TODOs is fitted on these comments, so they must not vote."""
    return crc32(comment.lower().encode(errors="replace")) % 5 == 0


def usage_arrays(found: list[Mined]) -> dict[str, Array]:
    files, projects = Counter[str](), defaultdict(set)
    for part in found:
        files += part.files_using
        for name in part.files_using:
            projects[name].add(part.project)
    names = [name for name in files if len(projects[name]) >= FEWEST_PROJECTS and files[name] >= FEWEST_FILES]
    names.sort(key=identity)
    groups, callers, table = identities(names), _callers(found, set(names)), shipped_static_vectors()
    pieces = table.pieces_of(each.text for each in callers).truncated(MOST_PIECES)
    return {
        "groups": groups,
        "files": np.array([files[name] for name in names], np.int32),
        "pieces": pieces.values[np.lexsort((pieces.values, pieces.owners))].astype(np.uint16),
        "piece_counts": pieces.sizes.astype(np.uint8),
        "signs": np.ascontiguousarray(signs_of(table.sums(pieces)).T),
        "called": find(groups, identities([name for each in callers for name in each.methods])).astype(np.uint16),
        "called_counts": np.array([len(each.methods) for each in callers], np.uint8),
        **_term_idf(found),
    }


def _callers(found: list[Mined], known: set[str]) -> list[Description]:
    """A test's assertions and an example's printing are not what its name is about."""
    distinct = {
        (each.text.lower(), methods): Description(each.text, methods, each.is_comment)
        for part in found
        for each in part.descriptions
        if (methods := tuple(name for name in each.methods if name in known and not _CHECKS.match(name)))
        and len(methods) <= MOST_CALLS
        and not (each.is_comment and is_withheld(each.text))
    }
    callers, counts = [], Counter[str]()
    for each in sorted(distinct.values(), key=lambda each: (len(each.methods) // 3, crc32(each.text.encode()))):
        if min(counts[name] for name in each.methods) < CALLERS_PER_METHOD:
            callers.append(each)
            counts.update(each.methods)
    return callers


def _term_idf(found: list[Mined]) -> dict[str, Array]:
    methods = [each for part in found for each in part.components]
    lists: Ragged = t.terms_of_each(f"{each.component.signature} {each.doc} {each.code[:1000]}" for each in methods)
    terms, frequencies = count_distinct(count_pairs(lists.owners, lists.values)[1])
    is_common = frequencies >= FEWEST_METHODS_WITH_TERM
    idf = np.log(len(methods) / np.concatenate([frequencies[is_common], [FEWEST_METHODS_WITH_TERM]]))
    return {"terms": terms[is_common].astype(np.uint32), "term_idf": idf.astype(np.float16)}


if __name__ == "__main__":
    main()
