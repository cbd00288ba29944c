import gzip
import json
import random
import struct
from pathlib import Path

import chess
import pytest

import sigmaconv
from sigmaconv.formats.openings.zobrist import hash_after, hash_of
from tests.containers.builders import binhex, mac_file, zip_of
from tests.corpus import corpus, corpus_names
from tests.fixtures import codes, collection, overwritten, random_moves, record
from tests.programs import pgn_extract, python_chess, scid

FALSE_HITS = {
    "rnbqk2r/pp3ppp/4pn2/3p2B1/3P4/b3PN2/PP1N1PPP/R2QKB1R w",
    "rnbqk2r/pp3ppp/4pn2/3p2B1/3P4/b3PN2/PPQN1PPP/R3KB1R b",
    "rnbqk2r/pp3p1p/4pnp1/3p2B1/3P4/b3PN2/PPQN1PPP/R3KB1R w",
}


def after(line):
    board = chess.Board()
    for san in line.split():
        board.push_san(san)
    return board


def hashed(*lines, notes=(), strays=(), version=6, extra_notes=0):
    """Every position along `lines` has verdict 3; `strays` end in positions of their own."""
    boards = [after(" ".join(ln.split()[: n + 1])) for ln in lines for n in range(len(ln.split()))]
    boards += map(after, strays)
    verdict = struct.pack(">I", 0xF3) if version == 6 else b""
    tables = [
        sorted({struct.pack(">I", hash_of(b)) + verdict for b in boards if b.turn == turn})
        for turn in (True, False)
    ]
    for turn in True, False:
        rows = (
            (hash_of(after(ln)), b"A00", text)
            for ln, text in dict(notes).items()
            if after(ln).turn == turn
        )
        tables.append(sorted(struct.pack(">I8s36s", *row) for row in rows))
    front = b"Mine\0junk".ljust(1156, b"\xa5") if version == 6 else b""
    body, counts = b"".join(map(b"".join, tables)), [len(table) for table in tables]
    counts[3] += extra_notes
    return front + struct.pack(">5I", len(front) + 20 + len(body), *counts) + body


def tree_note(text):
    body = bytes([len(text)]) + text + bytes(1 - len(text) % 2)
    return bytes([len(body) // 2 + 2, 0]) + body + bytes([len(body) // 2 + 2, 8])


# 1. e4 (1. d4, not to be played, d5) e5
TREE = b"\x94\x34\x6c\x4c" + tree_note(b"ECO/C20 - Open") + b"\x13\xb3\x6b\x43"
LIBRARY = hashed(
    "Nf3 d5 d4 e6", "d4 d5 Nf3", "Nf3 Nf6 Ng1 Ng8", notes={"d4": b"{Solid}"}, strays=["a3 a6 b3"]
)


def movetext(data):
    return " ".join(sigmaconv.dumps(sigmaconv.read_library(data)).partition("\n\n")[2].split())


def test_a_library_is_not_written_over_its_own_file(tmp_path):
    (source := tmp_path / "Repertoire").write_bytes(LIBRARY)
    with pytest.raises(sigmaconv.SigmaError, match="is an input"):
        sigmaconv.write(sigmaconv.read_library(source), source, "pgn")
    assert source.read_bytes() == LIBRARY


def test_a_library_is_held_to_lichesss_limits_like_a_game(tmp_path, monkeypatch):
    sources = [collection(*[record()] * 64), LIBRARY]
    report = sigmaconv.convert(sources, tmp_path / "x.pgn", split="lichess")
    assert [path.read_text().count("[Event ") for path in report.outputs] == [64, 1]
    monkeypatch.setattr("sigmaconv.exporters.pgn.games.LICHESS_CHARACTERS", 100)
    assert "lichess_limit" in codes(sigmaconv.convert(LIBRARY, tmp_path / "y.pgn", split="lichess"))


def test_the_hash_has_the_documented_values():
    assert (hash_of(after("")), hash_of(after("e4"))) == (0x9CE6C040, 0x94A41E20)


def test_the_hash_after_a_move_is_that_of_the_position():
    for seed in range(10):
        board = chess.Board()
        for move in (chess.Move.from_uci(move.uci) for move in random_moves(seed, 200)):
            foreseen = hash_after(board, hash_of(board), move)
            board.push(move)
            assert foreseen == hash_of(board)


def test_pgn_expands_each_position_once_and_remarks_on_transpositions_and_cycles():
    text = movetext(
        hashed("Nf3 d5 d4 e6", "d4 d5 Nf3", "Nf3 Nf6 Ng1 Ng8", notes={"d4": b"{Solid}"})
    )
    assert text.startswith(
        "{Mine} 1. Nf3 $14 ( 1. d4 $14 {ECO A00 (Solid)} 1... d5 $14 "
        "2. Nf3 $14 {Transposes to 1. Nf3 d5 2. d4} )"
    )
    assert "2... Ng8 $14 {Returns to the start position.}" in text
    assert text.count("e6") == 1


def test_a_move_that_only_one_move_order_allows_is_found():
    assert "exd6" in movetext(hashed("e4 d5 e5 a6", "e4 a6 e5 d5 exd6"))


def test_unreached_entries_are_a_loss_in_pgn_and_kept_in_json(run):
    pgn, as_json = run("-", input=LIBRARY), run("-", "--to", "json", input=LIBRARY)
    assert (pgn.exit_code, as_json.exit_code) == (3, 0)
    assert all("1 entry could not be reached" in result.stderr for result in (pgn, as_json))
    stray = {
        "turn": "black",
        "hash": hash_of(after("a3 a6 b3")),
        "verdict": 3,
        "eco": "",
        "comment": "",
    }
    assert json.loads(as_json.stdout)["unreached"] == [stray]


@pytest.mark.parametrize("data", [LIBRARY, TREE], ids=["lb6", "lbx"])
def test_a_library_reads_back_from_its_json_and_from_a_wrapper(data):
    library = sigmaconv.read_library(data, strict=True)
    assert sigmaconv.read_library(sigmaconv.dumps(library, "json").encode()) == library
    assert sigmaconv.read_library(binhex(mac_file(data=data, rsrc=b""))) == library


def test_version_5_has_only_the_one_verdict():
    assert movetext(hashed("e4 e5", version=5)) == "1. e4 $10 1... e5 $10 *"


def test_a_note_needs_no_position_entry_and_its_count_may_be_too_high():
    data = hashed("e4", notes={"e4 f6": b"Bad"}, extra_notes=2)
    assert "1... f6 {Sigma does not play this move. ECO A00 Bad}" in movetext(data)
    assert codes(sigmaconv.read_library(data, strict=True)) == ["bad_count"]


def test_a_tree_keeps_its_notes_and_what_follows_a_move_not_to_be_played():
    assert (
        movetext(TREE) == "1. e4 $10 ( 1. d4 {Sigma does not play this move.} 1... d5 $10 ) "
        "1... e5 $10 {ECO C20 Open} *"
    )


def test_a_format_or_function_that_does_not_suit_is_explained(run):
    result = run("-", "-o", "x.html", input=LIBRARY)
    assert (result.exit_code, "choose pgn or json" in result.stderr) == (1, True)
    with pytest.raises(sigmaconv.SigmaError, match=r"sigmaconv\.read_library"):
        sigmaconv.read(LIBRARY)
    assert "Positions   " in run("info", "-", input=LIBRARY).stdout


def test_a_library_among_games_follows_them_in_pgn_and_is_a_loss_elsewhere(run):
    Path("x.zip").write_bytes(zip_of({"a": TREE, "b": collection(record())}))
    assert [game.headers["Event"] for game in python_chess(run("x.zip").stdout)] == ["?", "a"]
    assert run("x.zip", "--to", "json").exit_code == 3


@pytest.mark.parametrize("name", ["ours", *corpus_names("sigma/library-[sv]*.lb?")])
def test_damage_is_never_a_traceback_and_a_cut_never_silent(name):
    data, rng = LIBRARY if name == "ours" else corpus(name).read_bytes(), random.Random(0)
    cuts = [data[:size] for size in range(3, len(data), 41)]
    flips = [overwritten(data, rng.randrange(len(data)), rng.randbytes(1)) for _ in range(30)]
    for damaged in cuts + flips:
        try:
            library = sigmaconv.read_library(damaged)
        except sigmaconv.SigmaError:
            continue
        assert len(python_chess(sigmaconv.dumps(library))) == 1
        assert len(damaged) == len(data) or "truncated" in codes(library)


@pytest.mark.parametrize("name", corpus_names("sigma/library-*.lb?"))
def test_the_corpus_gives_its_positions_and_a_pgn_that_others_read(name, tmp_path):
    [path] = corpus("sigma").glob(f"{Path(name).stem}.expected.json*")
    text = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    theirs = json.loads(text)["positions"]
    library = sigmaconv.read_library(corpus(name), strict=True)
    ours = {" ".join(p.fen.split()[:2]): (p.verdict, p.eco, p.comment) for p in library.positions}
    assert ours.keys() & FALSE_HITS == (FALSE_HITS if "large" in name else set())
    assert {fen: facts for fen, facts in ours.items() if fen not in FALSE_HITS} == {
        fen: (p["verdict"], p["eco"], p["comment"]) for fen, p in theirs.items() if p["reachable"]
    }
    assert len(library.unreached) == sum(not p["reachable"] for p in theirs.values())
    out = tmp_path / "out.pgn"
    sigmaconv.write(library, out)
    nodes = python_chess(out.read_text(encoding="utf-8"))
    for node in nodes:
        nodes += node.variations
    assert len(nodes) - 1 == sum(len(position.moves) for position in library.positions)
    assert pgn_extract(out) == scid(out) == (1, "")
