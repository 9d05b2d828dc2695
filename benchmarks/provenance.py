"""What a result was made from: the record beside the shipped weights, and the key of cached results."""

import hashlib
import json
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import waypost_model

PACKAGE = Path(waypost_model.__file__).parent
SOURCES = PACKAGE / "weights" / "sources.json"


def record_sources(weights: Path, script: str, what: str, sources: Iterable[str], flag: str = "") -> None:
    weights.chmod(0o644)
    records = json.loads(SOURCES.read_text()) if SOURCES.exists() else {}
    records[weights.name] = {
        "sha256": hashlib.sha256(weights.read_bytes()).hexdigest(),
        "command": f"python benchmarks/{script}.py DATA CLONES {flag}".strip(),
        "fitted_on": what,
        "sources": list(sources),
    }
    SOURCES.write_text(json.dumps(dict(sorted(records.items())), indent=2) + "\n")


@cache
def digest_of_code_and_weights() -> str:
    """This changes with any source of the engine or the benchmarks, and with any shipped weights."""
    files = [*PACKAGE.rglob("*.py"), *PACKAGE.rglob("*.npz"), *Path(__file__).parent.glob("*.py")]
    return hashlib.sha256(b"".join(file.read_bytes() for file in sorted(files))).hexdigest()[:16]
