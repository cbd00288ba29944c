import tracemalloc

import pytest

import sigmaconv
from sigmaconv.formats import mangled
from sigmaconv.model.macfile import MacFile
from tests.corpus import corpus
from tests.fixtures.games import TUTORIAL, codes
from tests.fixtures.openings import hashed
from tests.fixtures.v5 import collection, note, record

DATA = TUTORIAL.read_bytes()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (DATA.replace(b"\r", b"\r\n"), "CR became CRLF"),
        (DATA.replace(b"\n", b"\r\n"), "LF became CRLF"),
        (DATA.decode("mac_roman").encode(), "UTF-8"),
        (DATA.decode("latin-1").encode("utf-8-sig"), "UTF-8"),
        (DATA.replace(b"\r", b"\r\n").decode("mac_roman").encode(), "UTF-8, and every CR"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_change_that_can_be_undone_is_undone_and_reported(data, cause):
    book = sigmaconv.read(data)
    assert (book, codes(book)) == (sigmaconv.read(DATA), ["text_mode"])
    assert cause in book.problems[0].message


def test_cr_turned_into_lf_is_named():
    book = sigmaconv.read(DATA.replace(b"\r", b"\n"))
    assert "text-mode transfer: every CR became LF" in book.problems[0].message


def test_cr_turned_into_lf_is_named_where_undoing_it_would_spoil_more():
    # The sizes of these tags are the bytes LF and CR.
    data = collection(*[record("8 letter")] * 9, record("Eleven long"))
    book = sigmaconv.read(data.replace(b"\r", b"\n"))
    assert (codes(book)[0], book[0].white) == ("text_mode", "8 letter")


@pytest.mark.parametrize("name", ["masters.gc5", "annotated.gc5", "converted.gc5"])
@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_changed_line_ends_are_named_in_the_corpus(name, line_end):
    data = corpus(f"sigma/{name}").read_bytes().replace(b"\r", line_end)
    assert codes(sigmaconv.read(data))[0] == "text_mode"


@pytest.mark.parametrize(
    "mangle",
    [lambda data: data.replace(b"\r", b"\r\n"), lambda data: data.decode("latin-1").encode()],
)
def test_an_opening_library_is_mended_too(mangle):
    data = hashed("e4 e5").replace(b"Mine", b"A\rB.")
    library = sigmaconv.read_library(mangle(data))
    assert (library, codes(library)) == (sigmaconv.read_library(data), ["text_mode"])


@pytest.mark.parametrize("data", [b"\0\0\1\0an icon\r\n", "\0\0é".encode()])
def test_a_foreign_file_is_not_taken_for_a_mangled_one(data):
    assert list(sigmaconv.find(data)) == []


def test_bytes_that_a_decoder_replaced_cannot_be_had_back():
    with pytest.raises(sigmaconv.SigmaError, match=r"text-mode transfer.*UTF-8"):
        sigmaconv.read(DATA.decode(errors="replace").encode())


@pytest.mark.parametrize("text", ["a\nb", "a\r\nb"])
def test_a_sound_file_without_a_bare_cr_is_not_suspected(text):
    assert sigmaconv.read(collection(record("A", note(1, text)))).problems == ()


def test_a_large_file_that_only_starts_with_a_zero_is_not_copied():
    file = MacFile("video", b"\0\n".ljust(20 << 20, b"\0"))
    tracemalloc.start()
    try:
        assert mangled.reader_of(file) is None
        assert tracemalloc.get_traced_memory()[1] < 2 << 20
    finally:
        tracemalloc.stop()
