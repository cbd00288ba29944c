"""Damaged maps, scanning, deleted games and nonsense."""

import random
import struct
from dataclasses import replace

import pytest

import sigmaconv
from tests.fixtures.containers import mac_file, macbinary
from tests.fixtures.games import codes
from tests.fixtures.raw import overwritten
from tests.fixtures.v5 import block, collection, extents, note, record

THREE = record("A"), record("B", note(1, "Secret")), record("C")


def whites(book):
    return [(game.white, game.status) for game in book]


def test_deleted_games_follow_the_live_ones_and_exact_copies_are_left_out():
    book = sigmaconv.read(collection(*THREE, THREE[0], listed=[2, 0]), include_deleted=True)
    assert [(game.white, game.deleted) for game in book] == [
        ("C", False),
        ("A", False),
        ("B", True),
    ]


@pytest.mark.parametrize("format", ["pgn", "json", "jsonl", "md", "html", "gc5"])
def test_deleted_text_needs_the_flag_and_is_marked(format, tmp_path):
    out = tmp_path / f"out.{format}"
    sigmaconv.convert(collection(*THREE, listed=[0, 2]), out)
    assert b"Secret" not in out.read_bytes()
    sigmaconv.convert(collection(*THREE, listed=[0, 2]), out, include_deleted=True)
    assert b"Secret" in out.read_bytes()
    assert (b'"deleted": true' if "json" in format else b"Deleted: ") in out.read_bytes()


@pytest.mark.parametrize("first", [record("A"), record("A", note(1, "Mine"))])
def test_a_map_size_that_is_too_large_shows_no_deleted_text(first):
    data = collection(first, *THREE[1:], listed=[0, 2])
    for extra in range(1, len(THREE[1]) + 10):
        book = sigmaconv.read(overwritten(data, 1164, struct.pack(">H", len(first) + extra)))
        assert whites(book) == [("A", "partial"), ("C", "ok")]
        assert "Secr" not in sigmaconv.dumps(book), extra


def test_a_map_size_that_runs_past_zeros_or_the_files_end_shows_no_deleted_text():
    data = collection(record("A"), THREE[1], bytes(50), listed=[0])
    for size in 100, 2000:
        assert "Secr" not in sigmaconv.dumps(
            sigmaconv.read(overwritten(data, 1164, size.to_bytes(2)))
        )


def test_a_map_size_that_is_too_small_loses_nothing():
    data = collection(*THREE)
    for size in set(range(6, len(THREE[1]))) - {len(record("B"))}:
        book = sigmaconv.read(overwritten(data, 1172, size.to_bytes(2)))
        assert whites(book) == [("A", "ok"), ("B", "recovered"), ("C", "ok")], size
        assert (book[1].moves[0].comment, codes(book)) == ("Secret", ["damaged_map"])


def test_a_records_own_size_overrules_the_map_only_if_the_game_is_then_whole():
    leftover = b"Secret words"
    too_long = record("A") + block(note(1, "Mine") + leftover)
    data = collection(too_long[: -len(leftover)], leftover, record("C"), listed=[0, 2])
    book = sigmaconv.read(data)
    assert (book[0].moves[0].comment, codes(book[0])) == ("Mine", ["bad_size"])
    assert "Secret" not in sigmaconv.dumps(book)


def test_the_record_of_a_zeroed_entry_is_found_again():
    book = sigmaconv.read(overwritten(collection(*THREE), 1168, bytes(8)))
    assert whites(book) == [("A", "ok"), ("B", "recovered"), ("C", "ok")]
    assert codes(book) == ["damaged_map"]


def test_one_zeroed_entry_does_not_bring_deleted_games_back():
    book = sigmaconv.read(overwritten(collection(*THREE, listed=[0, 2]), 1168, bytes(8)))
    assert whites(book) == [("A", "ok"), ("", "lost")]


def test_a_deleted_game_does_not_fill_the_place_of_one_that_is_destroyed():
    data = collection(*THREE, listed=[2, 0])
    book = sigmaconv.read(overwritten(data, 1168, bytes(8 + len(THREE[0]))))
    assert whites(book) == [("C", "ok"), ("", "lost")]


def test_a_fragment_from_the_middle_of_a_disk_is_scanned():
    noise = random.Random(0).randbytes(999)
    book = sigmaconv.read(noise + b"".join(THREE) + noise)
    assert whites(book) == [(name, "recovered") for name in "ABC"]
    assert book[1].moves[0].comment == "Secret"
    assert "order is unknown, and deleted games" in book.problems[0].message


def test_one_record_counts_only_on_other_evidence():
    fragment = bytes(2000) + record("A") + b"\xff" * 99
    with pytest.raises(sigmaconv.SigmaError, match="not a Sigma Chess file"):
        sigmaconv.read(fragment)
    assert whites(sigmaconv.read(b"\5\0" + fragment)) == [("A", "recovered")]
    assert whites(
        sigmaconv.read(macbinary(replace(mac_file(data=fragment, rsrc=b""), type="∑GC5")))
    ) == [("A", "recovered")]


def test_scanning_takes_no_record_whose_moves_do_not_replay():
    illegal = record("X", bits=bytes.fromhex("c5100080"))
    assert [g.white for g in sigmaconv.read(bytes(9) + THREE[0] + illegal + THREE[2])] == ["A", "C"]


@pytest.mark.parametrize(
    "pattern",
    [random.Random(0).randbytes(10**7), b"\0", b"Some words. ", b"\0\2\0\4\0\0"],
    ids=["random", "zeros", "text", "the shortest record"],
)
def test_scanning_invents_no_game(pattern):
    size = 10**5 if len(pattern) == 6 else 10**7
    with pytest.raises(sigmaconv.SigmaError, match="not a Sigma Chess file"):
        sigmaconv.read(pattern * (size // len(pattern)))


def test_a_count_of_four_billion_is_held_against_the_map():
    book = sigmaconv.read(collection(*THREE, count=4_000_000_000))
    assert (whites(book), codes(book)) == ([(name, "ok") for name in "ABC"], ["bad_count"])


def test_entries_that_repeat_one_record_give_it_once():
    book = sigmaconv.read(collection(record("A", note(0, "x" * 60_000)), listed=[0] * 20_000))
    assert (whites(book), codes(book)) == ([("A", "ok")], ["damaged_map"])


def test_entries_that_overlap_cannot_multiply_the_work():
    data = collection(record("A", note(0, "x" * 60_000)), listed=[0] * 5000)
    position, size = extents(data)[0]
    entries = b"".join(struct.pack(">IH2x", position + n, size - n) for n in range(5000))
    records = sigmaconv.read(overwritten(data, 1160, entries))._contents.source
    assert sum(records.sizes) < 4 * len(data)


@pytest.mark.parametrize("seed", range(20))
def test_just_the_unlisted_records_are_deleted_in_whatever_order_the_map_is(seed):
    rng = random.Random(seed)
    runs = [[n for n in range(at, at + 4) if rng.random() < 0.8] for at in range(0, 20, 4)]
    listed = [n for run in rng.sample(runs, len(runs)) for n in run]
    data = collection(*(record(str(n)) for n in range(20)), listed=listed)
    book = sigmaconv.read(data, include_deleted=True)
    assert [int(game.white) for game in book if game.deleted] == sorted({*range(20)} - {*listed})
