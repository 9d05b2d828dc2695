"""Reports that are made up from a corpus, for the kinds that past bugs have too few of."""

from dataclasses import replace

import numpy as np

from waypost_model.arrays import Ints, best
from waypost_model.evaluation.cases import Case
from waypost_model.index.files import SPAN_KIND, SPAN_LAST_LINE, SPAN_NAME_LINE, Files, SourceFile
from waypost_model.languages.declarations import Kind
from waypost_model.languages.paths import file_stem
from waypost_model.localize.corpus import Corpus
from waypost_model.localize.query.terms import build_query
from waypost_model.localize.retrieve.context import QueryContext, retrieve
from waypost_model.localize.signals.shortlist import is_production_code
from waypost_model.report.report import Failure, Frame, Level, LogRecord, Report, Trace, TraceRole
from waypost_model.text.terms import joined, keys, split_identifier
from waypost_model.training.augmentation import smaller

_EXCEPTIONS = ("NullPointerException", "IllegalStateException", "IndexOutOfBoundsException", "ClassCastException")
_CHANCE_OF_TOP_FRAME = 0.85
_MOST_USED_CLASSES = 12


def bare_name(case: Case, corpus: Corpus) -> tuple[QueryContext, Ints]:
    """Make a report that only names a type or method of any file, however quiet. Return the files that declare it."""
    generator, files = np.random.default_rng(case.seed), corpus.files
    drawn = best(generator.random(files.size) * files.live * (files.column(Files.methods) > 0), 1, files.owners)
    symbols = SourceFile(files, int(drawn[0])).symbols
    names = keys(simple := [symbol.rpartition(".")[2] for symbol in symbols])
    rarest = np.argsort(files.frequencies(Files.TYPE(names)) + files.frequencies(Files.MEMBER(names)), kind="stable")
    chosen = generator.choice(rarest[:3], 1)
    corpus = smaller(corpus, drawn, generator) if generator.random() < 0.5 else corpus
    declaring = np.unique(corpus.files.hits(joined([Files.TYPE(names[chosen]), Files.MEMBER(names[chosen])])).row)
    return retrieve(corpus, build_query(Report(simple[chosen[0]]))), declaring


def crash(case: Case, corpus: Corpus) -> tuple[QueryContext, Ints]:
    """Make a trace through files that use one another, perhaps wrapped and after a routine record.

    With nothing else to go on, the fault is mostly at the top of the root cause, and otherwise in its caller.
    """
    generator, files = np.random.default_rng(case.seed), corpus.files
    usable = files.live & is_production_code(corpus) & (files.column(Files.methods) > 0)
    *chain, bystander = best(generator.random(files.size) * usable, 2, files.owners).tolist()
    for _ in range(generator.integers(1, 5)):
        users = files.hits(Files.EXACT(files.column(Files.name)[chain[-1:]].astype(np.uint32))).row
        if len(users := np.setdiff1d(users[usable[users]], chain)):
            chain.append(int(generator.choice(users)))
    is_current = generator.random() < 0.7
    frames = tuple(_frame_in(SourceFile(files, row), is_current, generator) for row in chain)
    is_wrapped = len(frames) > 1 and generator.random() < 0.4
    traces = (Trace(frames[-1:]), Trace(frames, TraceRole.CAUSE)) if is_wrapped else (Trace(frames),)
    routine = _frame_in(SourceFile(files, bystander), is_current, generator)
    record = LogRecord(Level.INFO, routine.file_stem, " ".join(split_identifier(routine.method)), 0.04)
    records = (record,) if generator.random() < 0.3 else ()
    report = Report(f"java.lang.{generator.choice(_EXCEPTIONS)}", records=records, failures=(Failure(traces),))
    corpus = smaller(corpus, np.array([*chain, bystander]), generator) if generator.random() < 0.8 else corpus
    faulty = chain[:1] if generator.random() < _CHANCE_OF_TOP_FRAME else chain[:2][-1:]
    return retrieve(corpus, build_query(report)), np.array(faulty)


def with_example_code(case: Case, corpus: Corpus) -> QueryContext:
    """Add code that calls the project's most used classes, as today's reporters do to show a bug that lies deeper."""
    generator, files = np.random.default_rng(case.seed), corpus.files
    rows = np.flatnonzero(files.live & is_production_code(corpus) & (files.column(Files.methods) > 5))
    users = files.frequencies(Files.EXACT(files.column(Files.name)[rows].astype(np.uint32)))
    most_used = rows[best(users, _MOST_USED_CLASSES, files.owners[rows])]
    calls = [
        f"{symbol}();"
        for row in generator.permutation(most_used)[: generator.integers(1, 4)].tolist()
        for symbol in generator.choice(SourceFile(files, row).symbols[1:], generator.integers(2, 6))
    ]
    return retrieve(corpus, build_query(replace(case.report, code="\n".join([*calls, case.report.code]))))


def _frame_in(file: SourceFile, is_current: bool, generator: np.random.Generator) -> Frame:
    number = generator.choice(np.flatnonzero(file.spans[:, SPAN_KIND] != Kind.TYPE))
    first, last = file.spans[number, [SPAN_NAME_LINE, SPAN_LAST_LINE]].tolist()
    line = int(generator.integers(first, last + 1)) + 1 + (0 if is_current else 40)
    return Frame(None, file_stem(file.path), file_stem(file.path), file.symbols[number].rpartition(".")[2], line)
