"""The games of many small files are decoded together, and stay each file's own."""

import io

import pytest

import sigmaconv
from sigmaconv.formats.v5 import record as v5_record
from sigmaconv.pipeline.writing import rendering
from tests.fixtures.games import game_of
from tests.fixtures.v4 import gmx
from tests.fixtures.v5 import collection, record

FILES = [
    record("A"),
    gmx("B"),
    collection(record("C"), bytes(20), record("D"), title="Two"),
    sigmaconv.dumps(game_of("d4", white="E"), "json").encode(),
    gmx("F"),
    record("G", plies=5),
]


def converted(files):
    stream = io.BytesIO()
    report = sigmaconv.convert(files, stream, "pgn")
    return stream.getvalue(), [problem.message for problem in report.problems]


@pytest.mark.parametrize("games_in_a_group", [1, 3, 100])
def test_files_together_give_what_each_gives_alone(games_in_a_group, monkeypatch):
    texts, messages = zip(*(converted([file]) for file in FILES), strict=True)
    monkeypatch.setattr(rendering, "BATCH_GAMES", games_in_a_group)
    text, said = converted(FILES)
    assert (text, sorted(said)) == (b"".join(texts), sorted(m for each in messages for m in each))


def test_single_games_reach_the_replay_at_once(monkeypatch):
    sizes, replay_all = [], v5_record.replay_all
    monkeypatch.setattr(v5_record, "replay_all", lambda g: sizes.append(len(g)) or replay_all(g))
    converted([record(), gmx()] * 20)
    assert max(sizes) == 20
