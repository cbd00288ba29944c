import io
import json
import os
import re
import subprocess
import sys
import tracemalloc
from dataclasses import replace
from datetime import datetime
from pathlib import Path

import pytest

import sigmaconv
from sigmaconv import Collection, Game, Move, SigmaError, SigmaWarning
from sigmaconv.formats.common import records
from sigmaconv.moves import replay
from sigmaconv.pipeline import destination, rendering
from tests.containers.builders import appledouble, binhex, hfs, mac_file, macbinary, zip_of
from tests.fixtures import (
    TUTORIAL,
    codes,
    collection,
    game_of,
    gc5,
    note,
    overwritten,
    record,
    sans,
)

DAMAGED = collection(record("A"), record("B", note(1, "a\0b")))


def test_a_path_bytes_and_a_file_are_read_alike():
    with TUTORIAL.open("rb") as file:
        books = [sigmaconv.read(s) for s in (TUTORIAL, str(TUTORIAL), TUTORIAL.read_bytes(), file)]
    assert all(book == books[0] and len(book) > 10 for book in books)


def test_asking_for_one_game_decodes_that_game_only(monkeypatch):
    decoded, decode = [], replay.decode
    monkeypatch.setattr(replay, "decode", lambda packed: decoded.append(packed) or decode(packed))
    book = sigmaconv.read(collection(*(record(f"P{n}") for n in range(500))))
    assert (len(book), book[-2].white, len(decoded)) == (500, "P498", 1)
    assert (len(book.select(player="p49", games="1-493")), len(decoded)) == (4, 1)


def test_a_collection_is_a_sequence_whose_slices_are_collections():
    book = Collection([Game(white=name) for name in "ABCD"], title="Four")
    assert [(game.number, game.white) for game in book[1::2]] == [(2, "B"), (4, "D")]
    assert [game.white for game in reversed(book)] == list("DCBA")
    assert (repr(book[:1]), repr(book[0])) == (
        "<Collection 'Four': 1 game>",
        "<Game 1 'A - ?': 0 plies>",
    )
    with pytest.raises(IndexError):
        book[4]


def test_a_game_gives_boards_and_a_python_chess_game():
    game = sigmaconv.read(record("Tal", note(0, "Start"), note(2, "Reply", glyph=1)))[0]
    assert game.board(ply=1).board_fen() == "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR"
    assert game.board().ply() == 4
    theirs = game.to_chess()
    reply = theirs.next().next()
    assert (theirs.headers["White"], theirs.comments, reply.comments, reply.nags) == (
        "Tal",
        ["Start"],
        ["Reply"],
        {1},
    )
    with pytest.raises(SigmaError, match="no ply 5"):
        game.board(5)


def test_notebooks_get_pages():
    book = sigmaconv.read(TUTORIAL)
    assert book.title in book._repr_html_()
    assert book[3].heading in book[3]._repr_html_()


def test_a_loss_warns_when_its_game_is_read_or_raises_if_strict():
    book, strict = sigmaconv.read(DAMAGED), sigmaconv.read(DAMAGED, strict=True)
    with pytest.warns(SigmaWarning, match=r"game 2 \(B - Smyslov\)") as caught:
        book[1]
    assert caught[0].filename == __file__
    assert strict[0].white == "A"
    with pytest.raises(SigmaError, match="game 2"):
        strict[1]


def test_find_tells_where_each_file_was_and_read_lists_several(tmp_path):
    one, two = (mac_file(name, collection(record(name)), b"") for name in ("One", "Two"))
    (tmp_path / "all.zip").write_bytes(
        zip_of({"a.hqx": binhex(one), "b.bin": macbinary(two), "c": b"text"})
    )
    first, second = sigmaconv.find(tmp_path)
    assert (first.name, first.type, first.wrappers, first.format) == (
        "One",
        one.type,
        ("zip", "BinHex"),
        "gc5",
    )
    assert (second.modified, second.path) == (two.modified, f"{tmp_path}/all.zip/b.bin/Two")
    assert isinstance(second.modified, datetime)
    assert sigmaconv.read(second)[0].white == "Two"
    with pytest.raises(SigmaError, match=r"holds 2 Sigma files.*a.hqx/One.*b.bin/Two"):
        sigmaconv.read(tmp_path / "all.zip")


def test_what_cannot_be_looked_into_is_a_loss_beside_what_can():
    data = zip_of({"a": collection(record()), "b.dmg": b"encrcdsa" + bytes(999)})
    assert "b.dmg" in sigmaconv.read(data).problems[0].message


def test_deleted_collections_on_a_disk_need_the_flag():
    live, dead = (collection(record(name)) for name in ("Live", "Dead"))
    image = hfs(mac_file("Live", live, b""))
    image = overwritten(image, len(image) - 20_480, dead)
    assert [sigmaconv.read(file)[0].white for file in sigmaconv.find(image)] == ["Live"]
    games = [sigmaconv.read(file)[0] for file in sigmaconv.find(image, include_deleted=True)]
    assert [(game.white, game.deleted) for game in games] == [("Live", False), ("Dead", True)]


def test_a_collection_in_an_unknown_wrapper_is_carved_out():
    book = sigmaconv.read(b"Some wrapper\0" + collection(record("A"), record("B"), listed=[1]))
    assert ([game.white for game in book], book.title, codes(book)) == (["B"], "Mine", ["carved"])


def test_joined_collections_are_numbered_on_or_named():
    sources = [collection(record("A"), title="One"), DAMAGED]
    stream = io.BytesIO()
    report = sigmaconv.convert(sources, stream, "json")
    joined = json.loads(stream.getvalue())
    assert (joined["title"], [game["number"] for game in joined["games"]]) == ("One", [1, 2, 3])
    assert (codes(report), joined["problems"][1]["game"]) == (["header_dropped", "text_gap"], 3)
    stream = io.BytesIO()
    sigmaconv.convert(sources, stream, "jsonl")
    lines = map(json.loads, stream.getvalue().splitlines())
    assert [(line["collection"], line["number"]) for line in lines] == [
        ("One", 1),
        ("Mine", 1),
        ("Mine", 2),
    ]


def test_a_single_game_in_front_does_not_take_the_title_away():
    report = sigmaconv.convert([record(), collection(record())], stream := io.BytesIO(), "json")
    assert (json.loads(stream.getvalue())["title"], report.problems) == ("Mine", ())


@pytest.mark.parametrize(
    ("games", "format", "left_out"),
    [
        (1, "jsonl", ["(author, description)"]),
        (0, "pgn", ["(title 'T', author, description)"]),
        (1, "pgn", []),
        (0, "json", []),
    ],
)
def test_a_header_that_does_not_reach_the_output_gets_a_warning(games, format, left_out):
    data = gc5([Game(white="A")] * games, title="T", author="A", description="D")
    report = sigmaconv.convert(data, io.BytesIO(), format)
    said = [problem.message for problem in report.problems if problem.code == "header_dropped"]
    assert [re.search(r"\(.*\)", message)[0] for message in said] == left_out


def test_no_input_is_written_to_however_it_is_reached(tmp_path):
    source, fork = tmp_path / "in.gc5", tmp_path / "._in.gc5"
    source.write_bytes(ours := gc5([Game(white="A"), Game(white="B")]))
    fork.write_bytes(appledouble(mac_file()))
    (tmp_path / "alias.gc5").hardlink_to(source)
    for write in [
        lambda: sigmaconv.write(sigmaconv.read(source)[:1], source),
        lambda: sigmaconv.write(sigmaconv.read(source)[0], source),
        lambda: sigmaconv.write((game for game in sigmaconv.read(source)), source),
        lambda: sigmaconv.write(Collection(sigmaconv.read(source), title="New"), source),
        lambda: sigmaconv.convert(source, tmp_path / "alias.gc5"),
        lambda: sigmaconv.convert(source, fork),
        lambda: sigmaconv.convert(tmp_path, source),
    ]:
        with pytest.raises(SigmaError, match="is an input"):
            write()
    assert source.read_bytes() == ours


def test_a_named_input_is_not_written_to_inside_a_folder_that_is_an_input_too(tmp_path):
    (tmp_path / "in.gc5").write_bytes(DAMAGED)
    sigmaconv.write(Game(), copy := tmp_path / "copy.json")
    with pytest.raises(SigmaError, match="is an input"):
        sigmaconv.convert([tmp_path, copy], copy)


@pytest.mark.parametrize("original", [DAMAGED, record(), zip_of({"a": DAMAGED})], ids=range(3))
@pytest.mark.parametrize("format", ["gc5", "pgn"])
def test_only_our_own_sigma_files_are_replaced(original, format, tmp_path):
    (target := tmp_path / "My Games").write_bytes(original)
    with pytest.raises(SigmaError, match="perhaps the only copy"):
        sigmaconv.convert(TUTORIAL, target, format)
    assert target.read_bytes() == original
    target.write_bytes(gc5([Game(white="A")], title="Ours"))
    assert sigmaconv.convert(TUTORIAL, target, format).games == 24


def test_any_other_binary_file_is_replaced(tmp_path):
    (tmp_path / "x.pgn").write_bytes(b"x" * 99 + bytes(2000))
    assert sigmaconv.write(Game(), tmp_path / "x.pgn").games == 1


def test_a_disk_is_no_output(tmp_path, monkeypatch):
    assert not destination.is_device(Path("/dev/no-such-disk"))
    monkeypatch.setattr(Path, "is_block_device", lambda path: True)
    with pytest.raises(SigmaError, match="is a disk"):
        sigmaconv.write(Game(), tmp_path / "disk", "pgn")


def test_an_input_that_is_only_an_open_file_is_not_written_to(tmp_path):
    (source := tmp_path / "in.gc5").write_bytes(DAMAGED)
    with (
        os.fdopen(os.open(source, os.O_RDONLY), "rb") as nameless,
        pytest.raises(SigmaError, match="is an input"),
    ):
        sigmaconv.convert(nameless, source)


@pytest.mark.parametrize(
    "game",
    [
        Game(fen="bad"),
        Game(result="draw"),
        Game(round=1),
        Game(white=None),
        Game(comment="\ud800"),
        Game(moves=(Move("e3e4", "e4"),)),
        Game(moves=(Move("e2e4", "e4", 14),)),
        "in.gc5",
        [Collection()],
    ],
    ids=range(9),
)
def test_games_that_a_user_made_are_checked(game):
    with pytest.raises(SigmaError, match=r"game 1\.|expected games"):
        sigmaconv.dumps(game, "json")


@pytest.mark.parametrize(
    "mistake",
    [
        lambda book: book.select(games=book.to_dataframe().plies > 0),
        lambda book: book.to_dataframe("moves", max_ply=2.5),
        lambda book: sigmaconv.convert(DAMAGED, io.BytesIO(), select="Tal"),
        lambda book: replace(book[0], fen="x").board(),
        lambda book: replace(book[0], moves=(Move("e2e5", "e5"),)).board(),
    ],
)
def test_a_callers_mistake_is_a_sigma_error_and_no_wrong_answer(mistake):
    with pytest.raises(SigmaError):
        mistake(sigmaconv.read(DAMAGED))


def test_any_true_value_for_publishing_reads_back():
    assert sigmaconv.read(sigmaconv.dumps(Collection(publishing=1), "json").encode()).publishing


def test_a_game_that_was_read_is_replayed_again_only_if_it_was_changed(monkeypatch):
    game = sigmaconv.read(record())[0]
    with pytest.raises(SigmaError, match="not a legal move"):
        sigmaconv.dumps(replace(game, moves=game.moves[1:]))
    monkeypatch.setattr("sigmaconv.formats.json.games.read_game", None)
    assert "Nc6" in sigmaconv.dumps([game])


def test_collections_that_were_joined_end_to_end_all_come_out():
    found = sigmaconv.find(collection(record("A")) + collection(record("B")))
    assert [sigmaconv.read(file)[0].white for file in found] == ["A", "B"]


def test_parts_left_from_an_earlier_run_get_a_warning(tmp_path):
    reports = [sigmaconv.write([Game()] * 4, tmp_path / "x.pgn", split=n) for n in (1, 2)]
    assert [codes(report) for report in reports] == [[], ["stale_parts"]]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_names_that_are_not_unicode_and_links_that_loop(tmp_path):
    (source := tmp_path / "caf\udce9").write_bytes(DAMAGED)
    (tmp_path / "loop.pgn").symlink_to("loop.pgn")
    for name in "caf\udce9.json", "caf\udce9.html", "loop.pgn":
        assert sigmaconv.convert([source, source], tmp_path / name, split=2).games == 4
    assert sigmaconv.write(Game(comment="[DIAGRAM]"), tmp_path / "caf\udce9.md").games == 1
    assert len(sigmaconv.read(tmp_path / "caf\udce9-01.json")) == 2


def test_a_file_in_the_place_of_the_pictures_is_named_and_nothing_is_written(tmp_path):
    (tmp_path / "x-diagrams").write_text("mine")
    with pytest.raises(SigmaError, match="x-diagrams: is a file"):
        sigmaconv.write(Game(comment="[DIAGRAM]"), tmp_path / "x.md")
    assert [path.name for path in tmp_path.iterdir()] == ["x-diagrams"]


def test_a_failure_midway_leaves_the_old_file(tmp_path):
    def games():
        yield from [Game()] * 1000
        raise KeyboardInterrupt

    (tmp_path / "out.pgn").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        sigmaconv.write(games(), tmp_path / "out.pgn")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out.pgn", "old")]


@pytest.mark.parametrize("format", ["pgn", "json", "jsonl", "md"])
def test_memory_does_not_grow_with_the_number_of_games(format, tmp_path):
    def peak(count):
        tracemalloc.start()
        sigmaconv.write(
            (Game(comment="x" * 2000) for _ in range(count)), tmp_path / f"out.{format}"
        )
        try:
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(1)  # Imports and caches are not growth.
    assert peak(600) + 500_000 > peak(2400)


def test_workers_give_the_same_bytes_and_problems_in_the_same_order(monkeypatch):
    monkeypatch.setattr(rendering, "POOL_FROM_GAMES", 0)
    monkeypatch.setattr(records, "BATCH_GAMES", 7)
    data = collection(*(record(f"P{n}", note(1, "\0" * (n % 9 == 0) + "x")) for n in range(100)))
    streams = io.BytesIO(), io.BytesIO()
    reports = [sigmaconv.convert(data, out, "json", jobs=n) for n, out in enumerate(streams, 1)]
    assert (reports[0], streams[0].getvalue()) == (reports[1], streams[1].getvalue())
    assert len(reports[0].problems) == 12


def test_a_small_file_loads_nothing_that_only_large_ones_need(tmp_path):
    script = (
        "import sys, sigmaconv, sigmaconv.cli; sigmaconv.convert(sys.argv[1], sys.argv[2], jobs=4);"
        "print({'numpy', 'multiprocessing', 'chess.pgn', 'jinja2', 'pandas'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", script, TUTORIAL, tmp_path / "out.pgn"]
    assert subprocess.check_output(command, text=True) == "set()\n"


def test_moves_of_a_single_game_survive_dumps():
    assert sans(sigmaconv.read(sigmaconv.dumps(game_of("d4 d5"), "json").encode())[0]) == [
        "d4",
        "d5",
    ]
