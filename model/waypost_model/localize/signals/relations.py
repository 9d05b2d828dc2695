"""A file's ties to the leading suspects. The class that a report names often only delegates to the faulty one."""

import numpy as np

from waypost_model.arrays import Floats, Ints, best, relative, sum_by
from waypost_model.index.bm25 import match
from waypost_model.index.files import Files
from waypost_model.index.schema import Field, ListColumn
from waypost_model.languages.file_kinds import FileKind
from waypost_model.localize.retrieve.context import QueryContext
from waypost_model.localize.signals import Signals

LEADS = 8
"""The leads are the production files that score best before relations are counted."""
LARGEST_CO_CHANGE = 30


def signals(context: QueryContext, suspicion: Floats, named: Floats) -> Signals:
    """`suspicion` is the evidence so far; `named` is that part of it which spells out a class."""
    corpus, suspicion = context.corpus, relative(suspicion)
    is_test = corpus.files.column(Files.is_test) > 0
    of_code, of_tests = relative(suspicion * ~is_test), suspicion * is_test
    leads, named_leads, tests = (best(scores, LEADS, corpus.files.owners) for scores in (of_code, named, of_tests))
    weights, named_weights, test_weights = of_code[leads] ** 3, named[named_leads], of_tests[tests] ** 3
    return {
        "used_by_lead": _referred_to(context, Files.mentions, leads, weights),
        "used_by_named": _referred_to(context, Files.mentions, named_leads, named_weights),
        "used_by_test": _referred_to(context, Files.mentions, tests, test_weights),
        "resource_of_lead": _resources_of(context, leads, weights),
        "uses_lead": _referring(context, Files.EXACT, leads, weights),
        "uses_named": _referring(context, Files.EXACT, named_leads, named_weights),
        "named_like_lead": _named_like(context, leads, weights),
        "share_among_namesakes": suspicion / np.maximum(corpus.by(Files.name).max_in_group(suspicion), 1e-9),
        "extends_lead": _referring(context, Files.SUPERTYPE, leads, weights),
        "extended_by_lead": _referred_to(context, Files.supertypes, leads, weights),
        "changed_with_lead": _changed_with(context, leads, weights),
        "changed_with_test": _changed_with(context, tests, test_weights),
        "best_of_subject": corpus.by(Files.subject).max_in_group(suspicion),
        "best_of_folder": corpus.by(Files.folder).max_in_group(suspicion),
        "leads_in_package": _leads_in_package(context, suspicion),
    }


def _referred_to(context: QueryContext, column: ListColumn, leads: Ints, weights: Floats) -> Floats:
    files = context.corpus.files
    names = files.lists(column, leads)
    which, rows = context.corpus.by(Files.name).members(names.values)
    lead = names.owners[which]
    others = files.column(Files.name)[rows] != files.column(Files.name)[leads][lead]
    others &= files.column(Files.kind)[rows] == FileKind.CODE
    return sum_by(rows, others * weights[lead] / (5 + np.bincount(lead)[lead]) ** 0.3, files.size)


def _resources_of(context: QueryContext, leads: Ints, weights: Floats) -> Floats:
    """Score the files whose names stand in the leads' string literals."""
    names = context.corpus.files.lists(Files.mentions, leads)
    which, rows = context.corpus.by(Files.file_name).members(names.values)
    return sum_by(rows, weights[names.owners[which]] / np.bincount(which)[which], context.corpus.files.size)


def _referring(context: QueryContext, field: Field, leads: Ints, weights: Floats) -> Floats:
    names = context.corpus.files.column(Files.name)
    found = match(context.corpus.files, field, names[leads].astype(np.uint32))
    others = names[found.hits.row] != names[leads][found.hits.key]
    return found.total(others * (weights / np.maximum(found.frequencies, 1) ** 0.5)[found.hits.key])


def _named_like(context: QueryContext, leads: Ints, weights: Floats) -> Floats:
    files = context.corpus.files
    words = files.lists(Files.name_terms, leads)
    found = match(files, Files.NAME_WORDS, words.values)
    others = files.column(Files.name)[found.hits.row] != files.column(Files.name)[leads][words.owners][found.hits.key]
    shared = found.total(others * (found.idf * weights[words.owners])[found.hits.key])
    return shared / np.maximum(files.column(Files.name_length), 1) ** 0.5


def _changed_with(context: QueryContext, leads: Ints, weights: Floats) -> Floats:
    history = context.corpus.history
    of_leads = history.commits_by_file.take(leads)
    (small,) = (history.commit_paths.sizes.take(of_leads.values) <= LARGEST_CO_CHANGE).nonzero()
    lead, commits = of_leads.owners.take(small), of_leads.values.take(small)
    strength = history.commit_size_weight.take(commits) / (1 + history.age.take(commits) / 365)
    strength *= (weights / (1 + sum_by(lead, strength, len(leads)))).take(lead)
    which, files = history.files_of(commits)
    return sum_by(files, strength.take(which) * (files != leads[lead].take(which)), context.corpus.files.size)


def _leads_in_package(context: QueryContext, suspicion: Floats) -> Floats:
    files = context.corpus.files
    leads = best(suspicion, 4 * LEADS, files.owners)
    which, rows = context.corpus.by(Files.folder).members(files.column(Files.folder)[leads])
    return sum_by(rows, suspicion[leads][which] ** 2 * (rows != leads[which]), files.size)
