"""The report's key words one by one: what kind of word each is, and where it stands in each candidate."""

import numpy as np

from waypost_model.arrays import Array, Floats, Ints, followed_by, max_by, places_of, sum_by, table_of
from waypost_model.index.bm25 import match
from waypost_model.index.files import Files
from waypost_model.index.postings import MOST_COUNT
from waypost_model.index.schema import Field
from waypost_model.localize.retrieve.context import QueryContext
from waypost_model.localize.retrieve.passage_matches import PassageMatches
from waypost_model.localize.signals import Signals
from waypost_model.text import terms as t


def facts(context: QueryContext) -> Signals:
    terms, report, body = context.query.terms, context.query.report, context.terms.body
    words, keys = context.terms.key_words, context.query.terms.keys[context.terms.key_words]
    in_code = " ".join(mention.word for mention in context.query.mentions if mention.looks_like_code)
    capital = " ".join(mention.word for mention in context.query.mentions if not mention.looks_like_code)
    summary = t.terms(report.summary)
    kinds = {
        "is_tag": context.query.tags,
        "is_compound": t.compounds(in_code),
        "is_part_of_name": t.terms(in_code),
        "is_capitalized": t.terms(capital),
    }
    every_term = {
        "in_summary": terms.summary,
        "in_description": terms.description,
        "commit_idf": context.commits.commit_idf,
        "idf": body.idf / 5,
        "idf_in_names": context.terms.name_words.idf / 5,
        "burstiness": np.log1p(body.occurrences / (body.frequencies + 1)) / 2,
        "commits": np.log1p(context.commits.words.frequencies) / 5,
        "strength": context.terms.strengths / context.terms.strengths[words].max(initial=1e-9),
    }
    return {name: values[words] for name, values in every_term.items()} | {
        **{name: (keys[:, None] == members).any(axis=1) for name, members in kinds.items()},
        "early_in_summary": _earliness(keys, summary, 4),
        "late_in_summary": _earliness(keys, summary[::-1], 4),
        "early_in_description": _earliness(keys, t.terms(report.description[:2000]), 20),
    }


def signals(matches: PassageMatches) -> Signals:
    context, rows = matches.context, matches.batch.rows
    return _in_fields(context, rows) | _in_passages(matches) | _in_commits(context, rows)


def _in_fields(context: QueryContext, rows: Ints) -> Signals:
    files, terms, words = context.corpus.files, context.query.terms, context.terms.key_words
    body, names = context.terms.body.table(rows, words), files.lists(Files.name_terms, rows)
    name_ends = followed_by(names.values, 0)[np.where(names.sizes, names.bounds[1:] - 1, -1)]
    in_name = context.terms.name_words.table(rows, words) > 0

    def counts(field: Field) -> Floats:
        return match(files, field, terms.keys[words]).table(rows, np.arange(len(words)))

    return {
        "word_in_body": _saturated(body, 0.5 + files.column(Files.length)[rows, None] / 800),
        "word_count": np.log1p(body) / np.log1p(MOST_COUNT),
        "word_share": np.sqrt(body / (context.terms.body.occurrences[words] + 1)),
        "word_in_members": _saturated(context.terms.member_words.table(rows, words), 2),
        "word_in_name": in_name / np.maximum(names.sizes, 1)[:, None] ** 0.5,
        "word_ends_name": name_ends[:, None] == terms.keys[words],
        "word_in_purpose": _saturated(counts(Files.PURPOSE), 1),
        "word_in_folder": counts(Files.FOLDER_WORDS),
    }


def _in_passages(matches: PassageMatches) -> Signals:
    count, scores, method_files = len(matches.batch.rows), matches.method_scores, matches.batch.methods.files
    is_best = (scores > 0) & (scores == max_by(method_files, scores, count)[method_files])
    file_of_best = np.where(is_best, method_files, -1)
    methods = np.bincount(method_files, minlength=count)[:, None]
    return {
        "word_in_best_method": np.minimum(matches.key_words_in_methods(file_of_best, count), 1),
        "word_in_best_heading": np.minimum(matches.key_words_in_headings(file_of_best, count), 1),
        "word_in_methods": np.sqrt(matches.key_words_in_methods(method_files, count) / (methods + 2)),
        "word_in_pair": _saturated(matches.key_words_in_pairs(), 2),
    }


def _in_commits(context: QueryContext, rows: Ints) -> Signals:
    """Of the commits that had the word in their message, the share that went to this file, or to its folder."""
    corpus, changes, count = context.corpus, context.commits.changes, len(context.terms.key_words)
    words, folder_of = context.terms.key_word_places.take(changes.term), corpus.by(Files.folder).numbers
    ever = changes.commit_size_weight**2
    lately = ever / (1 + changes.age / 45)
    all_ever, all_lately = (sum_by(words + 1, weights, count + 1)[1:] for weights in (ever, lately))

    def table(groups: Ints, chosen: Ints, weights: Floats) -> Floats:
        places = places_of(chosen, corpus.files.size + 1)
        return table_of(places.take(groups), words, weights, (len(chosen), count))[places[chosen]]

    in_files = table(changes.file, rows, ever)
    in_folders = table(folder_of.take(changes.file), folder_of[rows], ever)
    return {
        "word_in_commits": _saturated(in_files, 1),
        "word_share_of_commits": np.sqrt(in_files / (all_ever + 2)),
        "word_share_of_late_commits": np.sqrt(table(changes.file, rows, lately) / (all_lately + 0.5)),
        "word_share_of_folders_commits": np.sqrt(in_folders / (all_ever + 2)),
    }


def _earliness(keys: Array, sequence: Array, half: int) -> Floats:
    """1 for the first term of the sequence, a half for the one at `half`, and 0 for a key that it lacks."""
    earliness: Floats = ((keys[:, None] == sequence) / (1 + np.arange(len(sequence)) / half)).max(axis=1, initial=0)
    return earliness


def _saturated(values: Floats, half: Floats | float) -> Floats:
    return values / (values + half)
