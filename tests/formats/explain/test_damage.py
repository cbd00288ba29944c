"""Damaged files: the fault is marked, the rest goes on, and nothing private shows."""

import re
import struct
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sigmaconv
from tests.corpus import corpus
from tests.fixtures import v2, v4, v5
from tests.fixtures.answers import expected
from tests.fixtures.kinds import SIGMA, sample
from tests.fixtures.openings import hashed, tree_note
from tests.fixtures.raw import overwritten
from tests.formats.explain.rows import assert_tiles, faults, sans, shown, values

TWO = v5.collection(v5.record("Tal", v5.note(1, "Good"), fields=v5.field(7, b"\3")), v5.record("B"))
FIRST = 1176  # Where its first record starts.
# The Ruy Lopez, with a note on 4... Nf6, and then 5. O-O.
LONG_TREE = (
    bytes.fromhex("1434 6444 0625 7152 0541 6050 4130 765d") + tree_note(b"X" * 20) + b"\x0c\6"
)


def explanations(data, **options):
    """Yield the file and its rows, unless the damage has left no Sigma file."""
    with suppress(sigmaconv.FormatError):
        for file in list(sigmaconv.find(data)):
            yield file, sigmaconv.explain(file, **options)


@pytest.mark.parametrize(
    ("at", "new", "fault"),
    [
        (FIRST + 18, b"\x09", "expected a result from 1 to 4, found 09"),
        (FIRST + 2, b"\x07", "expected what fits the size of its block, found 07 05"),
        (FIRST + 29, b"\x20", "expected the head of a glyph or a text, found 20 01"),
        (FIRST + 31, b"\x01", "expected what fits the size of its block, found 01 04"),
        (FIRST + 25, b"\x12", "ply 3 is not legal: the knight on g1 would go off the board"),
    ],
)
def test_the_changed_byte_is_marked_and_the_next_record_follows(at, new, fault):
    rows = sigmaconv.explain(overwritten(TWO, at, new))
    assert fault in dict(faults(rows))[at]
    assert (values(rows, ".white", 2), sans(rows, 2)) == (["B"], v5.OPEN_GAME_SAN)


@pytest.mark.parametrize(
    ("data", "at", "words"),
    [
        (v5.record(bits=bytes.fromhex("c5119280")), 22, "the knight on b1 would go to d2"),
        (
            v5.set_up("0001 08 04 74 20 10 11 00 c0", plies=1),
            20,
            "piece 3 would move, but the last",
        ),
        (v4.gmx(moves=(0x1434, 0x6434)), 80, "the pawn on e7 would go to e4"),
        (v4.gmx(moves=(0x1434, 0x5444)), 80, "there is no piece on e6"),
        (v2.gam()[:-4] + b"\x00\x40\0\0\xff", 212, "the rook on a1 would go to a5"),
        (LONG_TREE[:-2] + b"\x0c\x44", len(LONG_TREE) - 2, "the king on e1 would go to e5"),
    ],
)
def test_a_bad_move_has_its_byte_and_says_which_piece_would_go_where(data, at, words):
    [problem] = [each for each in sigmaconv.info(data)[0].problems if each.code == "bad_move"]
    assert (problem.offset, words in problem.reason) == (at, True)
    assert faults(sigmaconv.explain(data)) == [(at, problem.reason)]


def test_an_unknown_version_is_named_and_the_rest_is_shown():
    data = overwritten(TWO, 0, b"\6")
    [problem] = sigmaconv.read(data).problems
    assert problem.reason == "its version is 0x0600, but only 0x0500 is known; it was read as that"
    rows = sigmaconv.explain(data)
    assert (faults(rows), rows[1:]) == ([(0, problem.reason)], sigmaconv.explain(TWO)[1:])


@pytest.mark.parametrize(("size", "field", "value"), [(5, ".title", "Min"), (1211, ".text", "Go")])
def test_a_cut_off_file_is_shown_to_its_last_byte(size, field, value):
    last = sigmaconv.explain(TWO[:size])[-1]
    assert (last.field.endswith(field), last.value, last.end) == (True, value, size)
    assert last.fault.startswith("expected 4 bytes, found 2") == (size > 5)


@pytest.mark.parametrize(("name", "at"), [("bad-move.gc5", 2264), ("version-0600.gc5", 0)])
def test_the_row_at_fault_is_the_changed_byte_s(name, at):
    rows = sigmaconv.explain(corpus(f"cases-1.2/bytes/{name}"))
    assert [offset for offset, _ in faults(rows)] == [at] == [p.offset for p in rows.problems]


@given(st.sampled_from(list(SIGMA)), st.booleans(), st.booleans(), st.data())
def test_the_rows_tile_any_damaged_file(kind, include_deleted, no_text, draw):
    data = sample(kind)
    places = st.integers(0, len(data) - 1)
    for at, new in draw.draw(st.lists(st.tuples(places, st.binary(max_size=9)), max_size=3)):
        data = overwritten(data, at, new)
    data = data[: draw.draw(st.none() | places)] + draw.draw(st.binary(max_size=9))
    for file, rows in explanations(data, include_deleted=include_deleted, no_text=no_text):
        assert_tiles(rows, file.data)
        assert max(map(len, str(rows).splitlines())) <= 100


# Each text that must stay private is a run of one letter, so that any four bytes of it show.
DEAD = v5.record("QQQQQQQQ", v5.note(1, "QQQQQQQQQQQQ"), bits=b"\xb4", plies=1)  # 1. d4
LIVE = [v5.record("XXXXXXXX", v5.note(2, "XXXXXXXXXXXX", 1)), v5.record("XXXXXXXXX")]
DEAD_V4 = v4.gmx("QQQQQQQQ", v4.packet(b"ann ", v4.entry(1, "QQQQQQQQQQQQ")))
LIVE_V4 = v4.gmx("XXXXXXXX", v4.packet(b"ann ", v4.entry(1, "XXXXXXXXXXXX")), comment="XXXXXXXX")


def edited():
    """Two live games and two deleted ones, of which the map still has an entry past its count."""
    data = v5.collection(LIVE[0], DEAD, LIVE[1], DEAD + b"\1QQQQQ", listed=[0, 2, 1], count=2)
    data = overwritten(data, 2, b"XXXXXX\0\1QQQQQQQQ")
    return overwritten(data, 1116, struct.pack(">III", len(LIVE[0] + LIVE[1]), 0, 3))


def with_a_byte_changed(data, places):
    for at in places:
        for bit in 1, 32:
            yield overwritten(data, at, bytes([data[at] ^ bit]))


def assert_private(data):
    for _, rows in explanations(data):
        assert b"QQQQ" not in shown(rows)
    for _, rows in explanations(data, no_text=True):
        assert not re.search(b"QQQQ|XXXX", shown(rows))


def test_what_is_left_over_has_its_name_and_only_its_size_unless_it_is_asked_for():
    hidden = [row.field for row in sigmaconv.explain(edited()) if row.data is None]
    assert hidden[-4:] == ["spare room", "dead record", "dead record", "unexplained"]
    assert all(field.endswith("padding") for field in hidden[:-4])
    rows = sigmaconv.explain(edited(), include_deleted=True)
    assert b"".join(row.data for row in rows) == edited()
    assert values(rows, ".white", 3) == ["QQQQQQQQ"]
    both = sigmaconv.explain(edited(), include_deleted=True, no_text=True)
    assert not re.search(b"QQQQ|XXXX", shown(both))


def test_no_wrong_byte_of_a_collection_shows_what_is_private():
    for data in with_a_byte_changed(edited(), [*range(10), *range(1108, 1240)]):
        assert_private(data)


@pytest.mark.parametrize(("at", "numbers"), [(1162, range(1220, 1290)), (1172, range(20, 110))])
def test_no_wrong_position_or_size_in_the_map_shows_a_deleted_game(at, numbers):
    for number in numbers:
        data = overwritten(edited(), at, struct.pack(">H", number))
        assert_private(data)
        assert "d4" not in sans(sigmaconv.explain(data))


@pytest.mark.parametrize("hole", [range(512), range(1024, 1184), range(1160, 1184)])
@pytest.mark.parametrize("fill", [b"\0", b"Q"])
def test_a_destroyed_header_or_map_shows_neither_what_overwrote_it_nor_deleted_games(hole, fill):
    data = overwritten(edited(), hole.start, fill * len(hole))
    [(_, rows)] = explanations(data)
    assert b"QQQQ" not in shown(rows)


def test_no_wrong_byte_of_a_version_4_map_shows_a_deleted_game():
    records = [LIVE_V4, DEAD_V4 + bytes(2), LIVE_V4]
    fork = v4.resource_fork(records, [0, 2])
    for changed in with_a_byte_changed(fork, [*range(590, 594), *range(1000, 1016)]):
        assert_private(v4.macbinary(v4.mac_file(data=b"".join(records), rsrc=changed)))
    assert_private(b"".join(records))  # Without its map, any record may be a deleted one.


@pytest.mark.parametrize(
    "data",
    [
        LIVE[0],
        LIVE_V4,
        v2.gam("XXXXXXXX", {1: b"XXXXXXXXXXXX"}),
        hashed("e4 e5", notes={"e4": b"XXXXXXXXXXXX\0\1QQQQQQQQ"}, version=5),
        LONG_TREE,
    ],
    ids=["gm5", "gmx", "gam", "lb5", "lbx"],
)
def test_no_wrong_byte_of_a_small_file_shows_what_is_private(data):
    assert b"XXXX" in shown(sigmaconv.explain(data))
    for changed in with_a_byte_changed(data, range(len(data))):
        assert_private(changed)


def test_glyphs_that_are_leftover_memory_are_hidden():
    rows = sigmaconv.explain(v5.record("Tal", *(v5.note(n, glyph=0x51) for n in range(4))))
    assert values(rows, ".glyph") == [None] * 4


def test_no_text_shows_no_word_of_the_real_collection():
    name = "real/rules-of-chess.gc5"
    games, rows = expected(name)["games"], sigmaconv.explain(corpus(name), no_text=True)
    texts = [text for game in games for text in (game["heading"], *game["comments"].values())]
    said = b"".join(row.data or b"|" for row in rows)
    words = {word.encode() for word in re.findall("[A-Za-z]{4,}", " ".join(texts))}
    assert len(words) > 300
    assert {word for word in words if word in said} == set()
    assert {(row.value, row.meaning) for row in rows if row.kind != "field"} == {(None, "")}


def test_no_deleted_game_or_old_comment_of_an_edited_collection_shows():
    path = corpus("sigma/edited.gc5")
    data, live = path.read_bytes(), bytearray(b"\1" * 1160)
    live += bytes(len(data) - 1160)
    for position, size in [(1160, 8 * len(v5.extents(data))), *v5.extents(data)]:
        live[position : position + size] = b"\1" * size
    rows = sigmaconv.explain(path, show_all=True)
    assert all(all(live[row.offset : row.end]) for row in rows if row.data or row.value)
    assert [row.field for row in rows].count("dead record") == len(expected(path)["deleted"])
