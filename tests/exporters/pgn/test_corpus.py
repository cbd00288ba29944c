"""The outside files as PGN, against their answers and other programs."""

import re

import pytest

import sigmaconv
from tests.corpus import corpus
from tests.fixtures.answers import ALL, REAL, expected
from tests.programs import pgn_extract, python_chess, scid


def test_the_real_tutorial_converts_whole_with_one_warning(run, tmp_path):
    result = run(corpus(REAL), "-o", "out.pgn")
    text = (tmp_path / "out.pgn").read_text(encoding="utf-8")
    games = python_chess(text)
    assert result.exit_code == 0
    [warning, _] = result.stderr.splitlines()
    assert "708 bytes shorter than its header says, though no game is touched" in warning
    assert (len(games), sum(len(list(game.mainline())) for game in games)) == (18, 166)
    assert [g.headers["ChapterName"] for g in games] == [
        g["heading"] for g in expected(REAL)["games"]
    ]
    assert (text.count("[#]"), text.count("[DIAGRAM]")) == (11, 1)


def words(text):
    text = re.sub(r"(?im)^\[diagram\]$", "[#]", text)
    return text.replace("{", "(").replace("}", ")").split()


@pytest.mark.parametrize("name", ALL)
def test_the_pgn_reads_back_in_python_chess(name):
    theirs = expected(name)
    games = python_chess(sigmaconv.dumps(sigmaconv.read(corpus(name))))
    assert len(games) == len(theirs["games"])
    for number, (game, wanted) in enumerate(zip(games, theirs["games"], strict=True)):
        nodes = [game, *game.mainline()]
        comments = [wanted["comments"].get(str(ply), "") for ply in range(len(nodes))]
        comments[0] = f"{'' if number else theirs['description']}\n{comments[0]}"
        assert [node.move.uci() for node in nodes[1:]] == wanted["uci"]
        assert {str(ply): min(n.nags) for ply, n in enumerate(nodes) if n.nags} == wanted["glyphs"]
        assert [" ".join(node.comments).split() for node in nodes] == list(map(words, comments))
        assert (game.headers.get("FEN"), game.headers["Result"]) == (
            wanted["fen"],
            wanted["result"],
        )


@pytest.mark.parametrize("other", [pgn_extract, scid])
@pytest.mark.parametrize("name", [name for name in ALL if "illegal" not in name])
def test_other_programs_take_the_pgn_without_complaint(name, other, tmp_path):
    sigmaconv.convert(corpus(name), tmp_path / "out.pgn")
    assert other(tmp_path / "out.pgn") == (len(expected(name)["games"]), "")


def test_lichess_parts_hold_every_game_once(run, tmp_path):
    assert run(corpus("sigma/masters.gc5"), "-o", "out.pgn", "--split", "lichess").exit_code == 0
    texts = [path.read_text(encoding="utf-8") for path in sorted(tmp_path.iterdir())]
    parts = [python_chess(text) for text in texts]
    assert [len(part) for part in parts] == [64, 64, 64, 64, 44]
    assert max(map(len, texts)) <= 100_000
    moves = [[move.uci() for move in game.mainline_moves()] for part in parts for game in part]
    assert moves == [game["uci"] for game in expected("sigma/masters.gc5")["games"]]
