import hashlib
import json

from waypost_model.components.catalog.facet_vectors import shipped_facet_vectors
from waypost_model.localize.model import SHIPPED


def test_every_shipped_file_records_what_it_was_fitted_on():
    records = json.loads(SHIPPED.with_name("sources.json").read_text())
    files = [file for file in SHIPPED.parent.iterdir() if file.name != "sources.json"]
    shipped = {file.name: hashlib.sha256(file.read_bytes()).hexdigest() for file in files}
    assert {name: record["sha256"] for name, record in records.items() if record["sources"]} == shipped


def test_the_shipped_facet_vectors_know_which_values_are_close():
    two, three, zero = shipped_facet_vectors().of([f"number_of_parameters={n}" for n in ("two", "three", "zero")])
    assert two @ three > two @ zero
