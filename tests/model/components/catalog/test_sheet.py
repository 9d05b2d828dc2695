import csv
import io
import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from waypost_model.components.catalog.entry import Anchor, Entry
from waypost_model.components.catalog.sheet import Sheet, format_catalog
from waypost_model.errors import InputError
from waypost_model.text.table_file import LosslessText

CLEAN = "name,location,language,risk,Owner\nCafé,lib/pay.rb,Ruby,high,payments\nsort,lib/sort.c,C,,\n"
WORDS = {
    "utf-8": "Größe 表",
    "utf-8-sig": "Größe",
    "utf-16": "表示 😀",
    "cp1252": "Café",
    "cp1250": "Łódź",
    "cp1251": "щи",
    "cp932": "表示ソ",
}
COLUMNS = ["Name", "signature", "SUMMARY", "risk", "Domain", "License", "Owner, team", "", "notes"]
CELLS = st.text("=+-@'\",;\nab é", min_size=1).map(str.strip).filter(bool)


@st.composite
def catalogs(draw):
    """A catalog as a person or a spreadsheet might have saved it."""
    encoding, newline = draw(st.sampled_from(list(WORDS))), draw(st.sampled_from(["\n", "\r\n", "\r"]))
    headings = draw(st.permutations(["location", "name", *draw(st.sets(st.sampled_from(COLUMNS)).map(sorted))]))
    texts = st.sampled_from(["", WORDS[encoding], 'a "b", c; d', "two\nlines", " padded "])
    rows = [
        [
            f"lib/{number}.c" if heading == "location" else "low" if heading == "risk" else draw(texts)
            for heading in headings
        ]
        for number in range(draw(st.integers(0, 3)))
    ]
    above, below = draw(st.sampled_from([[], [["Our components"], []]])), draw(st.sampled_from([[], [[]], [["", ""]]]))
    output, quoting = io.StringIO(), draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
    for row in [*above, headings, *rows, *below]:
        line = io.StringIO()
        csv.writer(line, delimiter=draw(st.shared(st.sampled_from(",;\t"), key="delimiter")), quoting=quoting).writerow(
            row
        )
        output.write(line.getvalue().removesuffix("\r\n") + newline)
    data = (output.getvalue().removesuffix(newline) if draw(st.booleans()) else output.getvalue()).encode(encoding)
    return data.replace(b"padded", b"padd\xe9d") if encoding == "utf-8" and draw(st.booleans()) else data


ENTRIES = st.builds(
    Entry,
    name=st.sampled_from(["new", "=cmd, 1", "naïve"]),
    location=st.just("src/New.java:3"),
    facets=st.sampled_from([{}, {"risk": "high"}, {"domain": "a;b", "licence": "MIT"}]),
    summary=st.sampled_from(["", 'Says "so".']),
    anchor=st.sampled_from([None, Anchor("a.New.f", ("int", "String[]"), "0123456789")]),
)


@settings(max_examples=600)
@given(catalogs() | st.sampled_from([b"", b"\xef\xbb\xbf", b"\r\n"]), ENTRIES)
def test_add_then_remove_gives_back_the_same_bytes(data, entry):
    sheet = Sheet.of(data)
    assert sheet.problems == []
    try:
        added = Sheet.of(sheet.added([entry]))
    except InputError as error:
        assert "is not UTF-8" in str(error) and not entry.name.isascii()  # noqa: PT017, PT018
        return
    assert added.entries == [*sheet.entries, entry]
    assert added.removed(len(sheet.entries)) == data


@given(catalogs())
def test_an_edit_changes_only_its_own_cell(data):
    sheet = Sheet.of(data)
    for number, entry in enumerate(sheet.entries):
        changed = sheet.changed(number, replace(entry, location="lib/x.c"))
        before, after = (LosslessText.of(each).text for each in (data, changed))
        assert after == re.sub(rf'"?lib/{number}\.c"?', "lib/x.c", before)


@pytest.mark.parametrize(
    "saved",
    [
        *(CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")),
        *(CLEAN.replace(",", delimiter).replace("\n", "\r\n").encode() for delimiter in (";", "\t", ", ")),
        f"sep=,\nOur components,,\n\n{CLEAN}\n,,,,\n".encode(),
        "Owner,RISK,Language,Location,Name,\npayments,High,Ruby,lib/pay.rb,Café,\n,unknown,C,lib/sort.c,sort,\n".encode(),
    ],
)
def test_a_catalog_reads_the_same_however_a_spreadsheet_saved_it(saved):
    assert Sheet.of(saved).entries == Sheet.of(CLEAN.encode()).entries


def test_text_that_a_legacy_encoding_might_not_hold_is_refused_with_the_line():
    with pytest.raises(InputError, match="line 2 is not UTF-8"):
        Sheet.of("name,location\nщи,a.c\n".encode("cp1251")).added([Entry("Größe", "b.c")])


@pytest.mark.parametrize(
    "text",
    [
        "location,Ticket #,Ticket #\na.py,first,second",
        "location,licence,License\na.py,first,second",
        "Location,Berlin,,\nname,location,summary,domain\nA,a.py,first,second",
    ],
)
def test_an_export_loses_no_cell_under_repeated_or_misleading_headings(text):
    (entry,) = Sheet.of(format_catalog(Sheet.of(text.encode()).entries).encode()).entries
    assert entry.location == "a.py"
    assert {"first", "second"} <= {entry.summary, *entry.facets.values(), *entry.extras.values()}


@given(CELLS, CELLS, CELLS)
def test_no_cell_is_a_formula_and_a_round_trip_is_lossless(name, location, note):
    entry = Entry(name, location, summary=note, extras={"Note": note})
    for data in (format_catalog([entry]).encode(), Sheet.of(None).added([entry])):
        cells = [cell for row in csv.reader(io.StringIO(data.decode())) for cell in row]
        assert not [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))]
        assert Sheet.of(data).entries == [entry]


@pytest.mark.parametrize("header", ['name,location,"Owner"', '"Name",location,domain'])
def test_removing_a_row_keeps_the_teams_headings_and_its_neighbours_line_endings(header):
    data = f"{header}\r\na,a.rb,\nb,b.rb,pay\r\nc,c.rb,\n".encode()
    assert Sheet.of(data).removed(1) == data.replace(b"b,b.rb,pay\r\n", b"")


def test_text_in_another_code_page_is_not_copied_as_mojibake():
    LosslessText.of("name,location\nGröße,a.rb\n".encode("cp1252")).check_readable()
    with pytest.raises(InputError, match="line 2 is neither"):
        LosslessText.of("name,location\n щщщщ,a.rb\n".encode("cp1251")).check_readable()
