"""A drawn-out letter whose byte disk tools also use as filler: 0xE5 is Cyrillic е."""

import struct

import pytest

import sigmaconv
from tests.corpus import corpus
from tests.fixtures import v2, v4
from tests.fixtures.containers import mac_file, macbinary
from tests.fixtures.openings import hashed, tree_note
from tests.fixtures.raw import overwritten
from tests.fixtures.v5 import collection, field, record

WORD = "Неееееееет!"
STORED = WORD.encode("mac_cyrillic")
AS_ROMAN = STORED.decode("mac_roman")
SPACE = "x" * len(WORD)


def read(data, **options):
    return sigmaconv.read(data, source_encoding="mac_cyrillic", **options)


def v4_titled(title):
    fork = v4.resource_fork([v4.gmx()], [0]).replace(
        b"\3Old".ljust(32, b"\0"), title.ljust(32, b"\0")
    )
    return macbinary(mac_file(data=v4.gmx(), rsrc=fork))


PLACES = {
    "title": (collection(record(), title=AS_ROMAN), lambda book: book.title),
    "tag": (collection(record(AS_ROMAN)), lambda book: book[0].white),
    "heading": (
        collection(record(fields=field(40, "\2" + AS_ROMAN))),
        lambda book: book[0].heading,
    ),
    "single game": (record(AS_ROMAN), lambda book: book[0].white),
    "version 4 title": (v4_titled(struct.pack("B", len(STORED)) + STORED), lambda book: book.title),
    "version 4 tag": (v4.gcx([v4.gmx(AS_ROMAN)], [0]), lambda book: book[0].white),
    "version 4 game": (v4.gmx(AS_ROMAN), lambda book: book[0].white),
    "version 2": (v2.gam(SPACE).replace(SPACE.encode(), STORED), lambda book: book[0].white),
}
LIBRARIES = {
    "note": hashed("d4", notes={"d4": STORED}),
    "description": overwritten(hashed("d4"), 0, STORED + b"\0"),
    "tree": b"\x14\x34\x6c\x4c" + tree_note(STORED),
}


@pytest.mark.parametrize(("data", "text_of"), PLACES.values(), ids=PLACES)
def test_it_is_a_word_in_its_script_and_else_a_gap(data, text_of):
    assert text_of(read(data, strict=True)) == WORD
    assert text_of(sigmaconv.read(data)).startswith("ç[8 bytes lost]")


@pytest.mark.parametrize("data", LIBRARIES.values(), ids=LIBRARIES)
def test_it_is_a_word_in_a_library(data):
    library = sigmaconv.read_library(data, source_encoding="mac_cyrillic")
    assert WORD in [library.description, *(each.comment for each in library.positions)]
    assert not library.problems
    assert sigmaconv.read_library(data).problems


def test_a_title_may_end_in_it():
    assert read(collection(record(), title=AS_ROMAN[:-2]), strict=True).title == WORD[:-2]


def test_scanning_finds_a_game_that_has_it_in_a_tag():
    book = read(collection(record(), record(AS_ROMAN), listed=[0]), include_deleted=True)
    assert [game.white for game in book] == ["Tal", WORD]


def test_a_hole_that_only_starts_in_a_short_field_is_a_gap_there_too():
    book = read(overwritten(collection(record()), 4, b"\xe5" * 512))
    assert book.title == "Mi[49 bytes lost]"
    assert [problem.code for problem in book.problems] == ["damaged_header"]


def test_a_hole_that_starts_in_a_tag_is_no_word():
    data = collection(record("A" * 20), record("B" * 200))
    game = read(overwritten(data, data.index(b"A") + 2, b"\xe5" * 128))[0]
    assert (game.white, game.status) == ("AA[18 bytes lost]", "partial")


def test_the_case_of_the_corpus():
    book = read(corpus("cases-1.2/text/long-vowel-in-tags.gc5"), strict=True)
    assert (book.title, book[0].heading, book[0].comment) == (WORD, WORD, WORD)
