"""JSON through a window, against the standard library on the whole text."""

import json
import tracemalloc
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sigmaconv import SigmaError
from sigmaconv.formats.json import stream
from sigmaconv.formats.json.syntax import documents, elements_of, first_key_among

TEXT = st.text('ab"\\\n é“😀', max_size=30)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=6,
)
ROOTS = st.fixed_dictionaries({"a": VALUES, "games": st.lists(VALUES, max_size=4), "z": VALUES})
INDENTS = st.sampled_from([None, 1])
WINDOWS = st.integers(1, 40)


def read(data, window):
    with patch.object(stream, "WINDOW_BYTES", window):
        [root] = documents(data, emptied="games")
        return root.value | {"games": [node.value for node in elements_of(data, "games")]}


@given(ROOTS, INDENTS, st.booleans(), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]), WINDOWS)
def test_values_do_not_depend_on_where_the_window_ends(root, indent, escaped, encoding, window):
    text = json.dumps(root, indent=indent, ensure_ascii=escaped).replace("\n", "\r\n")
    assert read(text.encode(encoding), window) == root


@settings(max_examples=200)
@given(ROOTS, INDENTS, st.integers(0, 999), st.sampled_from([None, "", *'x",:[{']), WINDOWS)
def test_a_fault_has_the_words_and_the_place_that_python_gives(root, indent, at, typed, window):
    text = json.dumps(root, indent=indent)
    at = 1 + at % (len(text) - 1)
    text = text[:at] if typed is None else text[:at] + typed + text[at + 1 :]
    try:
        json.JSONDecoder().raw_decode(text)
    except json.JSONDecodeError as error:
        with pytest.raises(SigmaError) as raised:
            read(text.replace("\n", "\r\n").encode(), window)
        if "trailing comma" not in error.msg:  # Python's words for that changed in 3.13.
            place = f"line {error.lineno}, column {error.colno}"
            words = error.msg.removesuffix(" at")
            assert str(raised.value) == f"not valid JSON at {place}: {words}"


def test_a_byte_that_is_not_utf_8_is_named_by_its_line_far_into_the_file():
    with pytest.raises(SigmaError, match="line 102 is not UTF-8"):
        read(b'{"games": [\n' + b'"caf\xc3\xa9",\n' * 100 + b'"caf\xe9"]}', 64)


def test_a_file_is_never_held_as_a_whole(monkeypatch):
    monkeypatch.setattr(stream, "WINDOW_BYTES", 4096)
    data = json.dumps({"games": ["“" * 100] * 2000, "positions": []}).encode()
    tracemalloc.start()
    try:
        assert first_key_among(data, "positions") == "positions"
        assert len(list(documents(data, emptied="games"))) == 1
        assert sum(1 for _ in elements_of(data, "games")) == 2000
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < len(data) / 10
