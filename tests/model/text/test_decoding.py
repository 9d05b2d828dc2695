import pytest

from waypost_model.text.decoding import decode

GERMAN = "Größenänderung schlägt fehl"


@pytest.mark.parametrize(
    ("data", "text"),
    [
        (GERMAN.encode() + "ü".encode()[:1], GERMAN),
        (GERMAN.encode() + "€".encode()[:2], GERMAN),
        (GERMAN.encode("utf-16") + b"x", GERMAN),
        (b"caf\xe9 " + GERMAN.encode(), f"café {GERMAN}"),
        (GERMAN.encode("cp1252"), GERMAN),
        (b"\xef\xbb\xbfa\r\nb\rc", "a\nb\nc"),
    ],
    ids=["cut off", "cut off later", "cut off UTF-16", "mixed", "Windows-1252", "mark and line endings"],
)
def test_one_odd_byte_spoils_nothing_else(data, text):
    assert decode(data) == text
