"""Times one peer: `peers.py NAME ROOT MODEL < reports.json`. It runs in the peers' own environment."""

import json
import os
import re
import sys
import time
from collections.abc import Callable
from pathlib import Path

Search = Callable[[str], object] | None


def semble_index(root: Path, model: Path) -> Search:
    os.environ["SEMBLE_INDEX_WORKERS"] = "4"  # as its own command line does
    import semble

    index = semble.SembleIndex.from_path(root, model_path=str(model))
    return lambda report: index.search(report, top_k=10)


def tantivy_index(root: Path, model: Path) -> Search:
    import tantivy

    index = tantivy.Index(tantivy.SchemaBuilder().add_text_field("body").build())
    writer = index.writer()
    for file in filter(Path.is_file, root.rglob("*.java")):
        writer.add_document(tantivy.Document(body=file.read_text(errors="replace")))
    writer.commit()
    index.reload()
    searcher = index.searcher()
    return lambda report: searcher.search(index.parse_query(" ".join(re.findall("[a-z]+", report.lower()))), 10)


def parse_only(root: Path, model: Path) -> Search:
    import tree_sitter_java
    from tree_sitter import Language, Parser

    parser = Parser(Language(tree_sitter_java.language()))
    for file in filter(Path.is_file, root.rglob("*.java")):
        parser.parse(file.read_bytes())
    return None


def random_model(tokenizer_file: Path, model: Path) -> None:
    """As fast as semble's own static model, which need not be downloaded then; it says nothing of accuracy."""
    import numpy as np
    from model2vec import StaticModel
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(tokenizer_file))
    vectors = np.random.default_rng(0).normal(size=(tokenizer.get_vocab_size(), 256)).astype(np.float32)
    StaticModel(vectors, tokenizer, normalize=True).save_pretrained(model)


def main(name: str, root: Path, model: Path) -> None:
    started, queries = time.perf_counter(), []
    search = {"semble": semble_index, "tantivy": tantivy_index, "tree-sitter": parse_only}[name](root, model)
    cold = time.perf_counter() - started
    for report in json.load(sys.stdin):
        if search:
            started = time.perf_counter()
            search(report)
            queries.append(time.perf_counter() - started)
    peak = int(re.findall(r"VmHWM:\s+(\d+)", Path("/proc/self/status").read_text())[0]) / 1024
    print(json.dumps({"cold": cold, "queries": queries, "megabytes": peak}))


if __name__ == "__main__":
    if sys.argv[1] == "model":
        random_model(*map(Path, sys.argv[2:]))
    else:
        main(sys.argv[1], *map(Path, sys.argv[2:]))
