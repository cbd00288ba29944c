"""A number of games that is too low, and its two witnesses in the header."""

import struct

import pytest

import sigmaconv
from tests.corpus import corpus
from tests.fixtures.raw import overwritten
from tests.fixtures.v5 import collection, note, record

A, B, C = record("A"), record("Bb"), record("Ccc")


def book(*records, count, in_use, added, listed=None):
    data = collection(*records, count=count, listed=listed)
    return overwritten(data, 1116, struct.pack(">6I", len(in_use), 0, added, 0, 0, 0))


def outcome(data):
    found = sigmaconv.read(data)
    return [game.white for game in found], [(p.code, p.severity) for p in found.problems]


@pytest.mark.parametrize("count", [1, 2])
def test_two_witnesses_overrule_a_low_count(count):
    data = book(A, B, C, count=count, in_use=A + B + C, added=3)
    assert outcome(data) == (["A", "Bb", "Ccc"], [("bad_count", "warning")])
    assert {game.status for game in sigmaconv.read(data, strict=True)} == {"ok"}


def test_what_lies_past_the_longer_list_stays_deleted():
    data = book(A, B, C, count=1, in_use=A + B, added=2)
    games = sigmaconv.read(data, include_deleted=True)
    assert [game.deleted for game in games] == [False, False, True]


@pytest.mark.parametrize(
    "data",
    [
        book(A, B, C, count=1, in_use=A, added=3),
        book(A, B, C, count=1, in_use=A + B + C, added=1),
        book(A, B, C, count=1, in_use=A + B, added=3),
        book(A, B, C, count=1, in_use=A + B + C, added=4),
        book(A, count=1, in_use=A + A, added=2, listed=[0, 0]),
        book(A, bytes(len(B)), count=1, in_use=A + B, added=2),
        book(
            A,
            record("B", note(1, "a\0b")),
            count=1,
            in_use=A + record("B", note(1, "abc")),
            added=2,
        ),
    ],
    ids=["counters", "bytes", "two lists", "past the map", "a repeat", "wiped", "damaged"],
)
def test_anything_less_leaves_the_count_as_it_is(data):
    assert outcome(data) == (["A"], [])


def test_an_emptied_collection_stays_empty():
    assert outcome(book(A, B, count=0, in_use=A + B, added=2)) == ([], [("empty", "warning")])


@pytest.mark.parametrize(
    ("name", "count", "problems"),
    [("low", 300, [("bad_count", "warning")]), ("emptied-then-added", 1, [])],
)
def test_the_cases_of_the_corpus(name, count, problems):
    whites, found = outcome(corpus(f"cases-1.2/counts/{name}.gc5"))
    assert (len(whites), found) == (count, problems)
