"""The index of usage: one row for each source file, so that a document frequency counts a component's users."""

import numpy as np

from waypost_model.index.schema import Field, Schema
from waypost_model.index.segment import Row
from waypost_model.index.source_rows import SourceIndexSpec
from waypost_model.languages import component_reader, has_components
from waypost_model.text import terms as t


class Usage(Schema):
    USES = Field()
    """The classes and the `Class.method`s that the file uses."""


def usage_rows(path: str, text: str) -> list[Row]:
    reader = component_reader(path)
    return [Row(path, Usage.USES(np.unique(t.keys(reader.used_names(text)))))] if reader else []


USAGE = SourceIndexSpec("usage", Usage, has_components, usage_rows)
