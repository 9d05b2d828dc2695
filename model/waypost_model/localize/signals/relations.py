"""A file's ties to the leading suspects: the named class is often only the public face of the fault."""

import numpy as np

from waypost_model.arrays import Floats, Ints, best, relative, sum_by
from waypost_model.index import sources
from waypost_model.index.scoring import Field, match
from waypost_model.localize.inquiry import Inquiry
from waypost_model.localize.signals import Signals

LEADS = 8


def signals(inquiry: Inquiry, suspicion: Floats, named: Floats) -> Signals:
    """`suspicion` is the evidence so far; `named` is that part of it which spells out a class."""
    corpus, suspicion = inquiry.corpus, relative(suspicion)
    leads, named_leads = (best(scores, LEADS, corpus.files.owners) for scores in (suspicion, named))
    weights, named_weights = suspicion[leads] ** 3, named[named_leads]
    return {
        "used_by_lead": _referred_to(inquiry, "mentions", leads, weights),
        "used_by_named": _referred_to(inquiry, "mentions", named_leads, named_weights),
        "uses_named": _referring(inquiry, sources.EXACT, named_leads, named_weights),
        "named_like_lead": _named_like(inquiry, leads, weights),
        "share_among_namesakes": suspicion / np.maximum(corpus.by("name").spread_best(suspicion), 1e-9),
        "extends_lead": _referring(inquiry, sources.SUPERTYPE, leads, weights),
        "extended_by_lead": _referred_to(inquiry, "supertypes", leads, weights),
        "changed_with_lead": _changed_with(inquiry, leads, weights),
        "best_of_subject": corpus.by("subject").spread_best(suspicion),
        "best_of_folder": corpus.by("folder").spread_best(suspicion),
        "leads_in_package": _leads_in_package(inquiry, suspicion),
    }


def _referred_to(inquiry: Inquiry, list_name: str, leads: Ints, weights: Floats) -> Floats:
    files = inquiry.corpus.files
    names = files.lists(list_name, leads)
    which, rows = inquiry.corpus.by("name").members(names.values)
    lead = names.owners[which]
    others = files.column("name")[rows] != files.column("name")[leads][lead]
    return sum_by(rows, others * weights[lead] / (5 + np.bincount(lead)[lead]) ** 0.3, files.size)


def _referring(inquiry: Inquiry, field: Field, leads: Ints, weights: Floats) -> Floats:
    names = inquiry.corpus.files.column("name")
    found = match(inquiry.corpus.files, field, names[leads].astype(np.uint32))
    others = names[found.hits.row] != names[leads][found.hits.key]
    return found.total(others * (weights / np.maximum(found.frequencies, 1) ** 0.5)[found.hits.key])


def _named_like(inquiry: Inquiry, leads: Ints, weights: Floats) -> Floats:
    files = inquiry.corpus.files
    words = files.lists("name_terms", leads)
    found = match(files, sources.NAME_WORDS, words.values)
    others = files.column("name")[found.hits.row] != files.column("name")[leads][words.owners][found.hits.key]
    shared = found.total(others * (found.rarity * weights[words.owners])[found.hits.key])
    return shared / np.maximum(files.column("name_length"), 1) ** 0.5


def _changed_with(inquiry: Inquiry, leads: Ints, weights: Floats) -> Floats:
    past = inquiry.corpus.past
    history = past.commits_by_file.take(leads)
    (small,) = (past.lineage.sizes.take(history.values) <= 30).nonzero()
    lead, commits = history.owners.take(small), history.values.take(small)
    strength = past.focus.take(commits) / (1 + past.age.take(commits) / 365)
    strength *= (weights / (1 + sum_by(lead, strength, len(leads)))).take(lead)
    which, files = past.files_of(commits)
    return sum_by(files, strength.take(which) * (files != leads[lead].take(which)), inquiry.corpus.files.size)


def _leads_in_package(inquiry: Inquiry, suspicion: Floats) -> Floats:
    files = inquiry.corpus.files
    leads = best(suspicion, 4 * LEADS, files.owners)
    which, rows = inquiry.corpus.by("folder").members(files.column("folder")[leads])
    return sum_by(rows, suspicion[leads][which] ** 2 * (rows != leads[which]), files.size)
