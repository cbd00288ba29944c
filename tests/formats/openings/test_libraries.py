"""Reading opening libraries, sound and damaged."""

import gzip
import json
import random
from pathlib import Path

import pytest

import sigmaconv
from tests.corpus import corpus, corpus_names
from tests.fixtures.containers import binhex, mac_file
from tests.fixtures.games import codes
from tests.fixtures.openings import LIBRARY, TREE, hashed, movetext
from tests.fixtures.raw import overwritten
from tests.programs import pgn_extract, python_chess, scid

FALSE_HITS = {
    "rnbqk2r/pp3ppp/4pn2/3p2B1/3P4/b3PN2/PP1N1PPP/R2QKB1R w",
    "rnbqk2r/pp3ppp/4pn2/3p2B1/3P4/b3PN2/PPQN1PPP/R3KB1R b",
    "rnbqk2r/pp3p1p/4pnp1/3p2B1/3P4/b3PN2/PPQN1PPP/R3KB1R w",
}


def test_a_move_that_only_one_move_order_allows_is_found():
    assert "exd6" in movetext(hashed("e4 d5 e5 a6", "e4 a6 e5 d5 exd6"))


@pytest.mark.parametrize("data", [LIBRARY, TREE], ids=["lb6", "lbx"])
def test_a_library_reads_back_from_its_json_and_from_a_wrapper(data):
    library = sigmaconv.read_library(data, strict=True)
    assert sigmaconv.read_library(sigmaconv.dumps(library, "json").encode()) == library
    assert sigmaconv.read_library(binhex(mac_file(data=data, rsrc=b""))) == library


def test_a_note_needs_no_position_entry_and_its_count_may_be_too_high():
    data = hashed("e4", notes={"e4 f6": b"Bad"}, extra_notes=2)
    assert "1... f6 {Sigma does not play this move. ECO A00 Bad}" in movetext(data)
    assert codes(sigmaconv.read_library(data, strict=True)) == ["bad_count"]


def test_a_format_or_function_that_does_not_suit_is_explained(run):
    result = run("-", "-o", "x.html", input=LIBRARY)
    assert (result.exit_code, "choose pgn or json" in result.stderr) == (1, True)
    with pytest.raises(sigmaconv.SigmaError, match=r"sigmaconv\.read_library"):
        sigmaconv.read(LIBRARY)
    assert "Positions   " in run("info", "-", input=LIBRARY).stdout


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
