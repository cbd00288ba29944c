"""The piece letters of files that were joined before they are written."""

import pytest

import sigmaconv
from tests.fixtures.games import gc5
from tests.sidelines.test_letters import FRENCH, KING_OR_ROOK, italian, lines, report


@pytest.mark.parametrize("way", ["read_all", "plus", "json"])
def test_each_of_joined_files_keeps_its_letters(way, tmp_path):
    french, english = files = [tmp_path / "fr.gc5", tmp_path / "en.gc5"]
    french.write_bytes(gc5([KING_OR_ROOK, FRENCH]))
    english.write_bytes(gc5([italian("3. Bb5 Nf6 4. Qe2 Bc5 5. Rg1", 5), italian("4. Rg1")]))
    games = sigmaconv.read_all(files)
    if way == "plus":
        games = sigmaconv.read(french) + sigmaconv.read(english)
    elif way == "json":
        sigmaconv.convert(files, tmp_path / "both.json")
        games = sigmaconv.read(tmp_path / "both.json")
    assert lines(games) == [
        ["4. Kf1"],
        ["3. Bb5 a6 4. Ba4 Nf6 5. Qe2"],
        ["3. Bb5 Nf6 4. Qe2 Bc5 5. Rg1"],
        ["4. Rg1"],
    ]
    [problem] = report(games, tmp_path).problems
    assert "fr.gc5: the moves" in problem.message
    assert lines(games[:1]) == [["4. Kf1"]]
    assert not report(games[2:], tmp_path).problems
