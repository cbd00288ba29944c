"""Joining collections, and exporting at any size."""

import gc
import io
import json
import re
import tracemalloc

import pytest

import sigmaconv
from sigmaconv import Game
from sigmaconv.formats.common import records
from sigmaconv.pipeline.writing import rendering
from tests.fixtures.games import codes, gc5
from tests.fixtures.v5 import DAMAGED, collection, note, record


def test_joined_collections_are_numbered_on_or_named():
    sources = [collection(record("A"), title="One"), DAMAGED]
    stream = io.BytesIO()
    report = sigmaconv.convert(sources, stream, "json")
    joined = json.loads(stream.getvalue())
    assert (joined["title"], [game["number"] for game in joined["games"]]) == ("One", [1, 2, 3])
    assert (codes(report), joined["problems"][1]["game"]) == (
        ["repeated", "header_dropped", "text_gap"],
        3,
    )
    stream = io.BytesIO()
    sigmaconv.convert(sources, stream, "jsonl")
    lines = map(json.loads, stream.getvalue().splitlines())
    assert [(line["collection"], line["number"]) for line in lines] == [
        ("One", 1),
        ("Mine", 1),
        ("Mine", 2),
    ]


def test_a_single_game_in_front_does_not_take_the_title_away():
    report = sigmaconv.convert([record("A"), collection(record())], stream := io.BytesIO(), "json")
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


@pytest.mark.parametrize("format", ["pgn", "json", "jsonl", "md"])
def test_memory_does_not_grow_with_the_number_of_games(format, tmp_path, monkeypatch):
    gc.set_threshold(700)  # As in a user's program; a test of the command may have raised it.
    monkeypatch.setattr("sigmaconv.api.checking.BATCH_GAMES", 256)  # So that both runs fill one.
    monkeypatch.setattr("sys.intern", str)  # pathlib would fill Python's table of names.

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
