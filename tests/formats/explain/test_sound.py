"""Sound files: each byte has one row, and the values are those that the file was made from."""

import pytest

import sigmaconv
from tests.corpus import corpus, corpus_names
from tests.fixtures import v2, v4, v5
from tests.fixtures.answers import expected
from tests.fixtures.kinds import CONTAINERS, SIGMA, sample
from tests.fixtures.openings import TREE, hashed
from tests.formats.explain.rows import assert_tiles, faults, sans, values

ROOK = bytes.fromhex(
    "0010 1c03 03 a00b 0b 54686520526f6f6b 0010 8007 000308 4465 0180 00 73994dee"
    "000b 4007 0005 4d6174652e"
)


def test_a_record_is_shown_field_by_field():
    rows = sigmaconv.explain(ROOK)
    assert [(row.offset, row.field, row.value) for row in rows[:6]] == [
        (0, "info.size", 16),
        (2, "info[0].head", {"tag": 7, "size": 3}),
        (4, "info[0].result", "1-0"),
        (5, "info[1].head", {"tag": 40, "size": 11}),
        (
            7,
            "info[1].layout.flags",
            {"hide_info": True, "page_break": False, "heading_type": "section"},
        ),
        (8, "info[1].layout.heading", "The Rook"),
    ]
    assert [row.meaning for row in rows if "kings" in row.field] == ["e5", "f7"]
    assert values(rows, ".text") == ["Mate."]


def test_a_move_has_its_bits_its_piece_its_code_and_its_san():
    moves = [row for row in sigmaconv.explain(ROOK) if row.bits]
    assert (moves[0].bits, moves[0].meaning) == ("0 1110", "3. Rg1: piece 0 (Ra1), code 14")
    assert [row.value for row in moves] == ["Rg1", "Ke7", "Rg7+", "Ke8", "Kd6", "Kd8", "Rg8#"]
    assert "".join(row.bits for row in moves).replace(" ", "") == f"{0x73994DEE >> 1:031b}"


@pytest.mark.parametrize("kind", SIGMA)
def test_every_format_is_tiled(kind):
    rows = sigmaconv.explain(sample(kind), include_deleted=True)
    assert_tiles(rows, sample(kind))
    assert faults(rows) == []
    assert "unexplained" not in [row.field for row in rows]


@pytest.mark.parametrize("kind", ["MacBinary", "BinHex", "gzip", "mail"])
def test_a_container_makes_no_difference(kind):
    assert sigmaconv.explain(CONTAINERS[kind]("Tal")) == sigmaconv.explain(sample("gc5"))


@pytest.mark.parametrize(("data", "_", "moves"), v2.EARLY_GAMES)
def test_the_earliest_games_have_their_moves(data, _, moves):
    rows = sigmaconv.explain(data)
    assert_tiles(rows, data)
    assert (sans(rows), faults(rows)) == (moves, [])


def test_a_version_2_game_has_its_comments_even_the_last():
    rows = sigmaconv.explain(v2.gam(comments={1: b"Best", 4: b"Even"}) + bytes(20))
    assert (values(rows, ".comment"), rows[-1].size) == (["Best", "Even"], 20)


def test_a_version_4_comment_may_follow_a_table_of_lines():
    notes = v4.packet(b"ann ", v4.entry(1, "Odd", b"\0\0\0\2") + v4.entry(2, "Even"))
    rows = sigmaconv.explain(v4.gmx("Tal", notes))
    assert (values(rows, ".text"), values(rows, ".result")) == (["Odd", "Even"], ["1-0"])


def test_a_version_4_collection_has_its_map_apart_from_its_data_fork():
    records = [v4.gmx("One"), v4.gmx("Dead"), v4.gmx("Two")]
    rows = sigmaconv.explain(v4.gcx(records, [2, 0]))
    assert_tiles(rows, b"".join(records))
    assert values(rows.resource, ".title") == ["Old"]
    assert values(rows.resource, ".position") == [len(records[0] + records[1]), 0]
    assert [(row.game, row.value) for row in rows if row.field.endswith(".white")] == [
        (2, "One"),
        (1, "Two"),
    ]


def test_libraries_have_their_moves_or_hashes_and_their_notes():
    rows = sigmaconv.explain(TREE)
    assert (sans(rows), values(rows, ".text")) == (["e4", "e5", "d4", "d5"], ["ECO/C20 - Open"])
    rows = sigmaconv.explain(hashed("e4", notes={"e4": b"Best"}))
    assert (values(rows, ".hash"), values(rows, ".comment")) == ([0x94A41E20] * 2, ["Best"])


def test_a_large_collection_skips_all_but_its_first_games():
    data = v5.collection(*(v5.record(f"P{n}") for n in range(60)))
    first, whole = sigmaconv.explain(data), sigmaconv.explain(data, show_all=True)
    assert_tiles(first, data)
    assert_tiles(whole, data)
    assert (len(values(first, ".white")), len(values(whole, ".white"))) == (10, 60)
    assert [row.kind for row in first].count("skipped") == 2  # In the map, and after game 10.
    assert sigmaconv.explain(data, 60) == tuple(row for row in whole if row.game == 60)


@pytest.mark.parametrize(
    "name",
    corpus_names("sigma/*.g[cam][5xm]", "sigma/*.lb?", "real/*.gc5", "real/*.bin", "large/*"),
)
def test_the_corpus_is_tiled(name):
    [file] = sigmaconv.find(corpus(name))
    rows = sigmaconv.explain(file, show_all=not name.startswith("large"))
    assert_tiles(rows, file.data)


@pytest.mark.parametrize("name", corpus_names("sigma/*.g[cam][5xm]", "real/*.gc5"))
def test_the_values_are_those_of_the_expected_files(name):
    rows = sigmaconv.explain(corpus(name), show_all=True)
    assert [fault for _, fault in faults(rows) if "impossible" not in fault] == []
    for number, game in enumerate(expected(name)["games"], start=1):
        own = [row for row in rows if row.game == number]
        assert sans(own) == game["san"]
        for tag in "white", "black", "event", "site", "date", "round", "heading":
            assert "".join(values(own, tag)).replace("\r", "\n") == game.get(tag, "")
        assert (values(own, "result") or ["*"]) == [game["result"]]
        texts = values(own, ".comment") + values(own, ".text")
        said = "\n\n".join(text.replace("\r\n", "\n").replace("\r", "\n") for text in texts)
        assert said == "\n\n".join(game["comments"].values())
