"""Damage everywhere in turn: what was not touched is unchanged, and no loss is silent."""

import random
from dataclasses import replace
from itertools import compress

import pytest

import sigmaconv
from sigmaconv.model.problems import losses
from tests.corpus import corpus
from tests.fixtures.containers import hfs, mac_file
from tests.fixtures.games import TUTORIAL
from tests.fixtures.raw import overwritten
from tests.fixtures.v5 import collection, extents, note, record

COUNT = range(1112, 1116)


@pytest.fixture(params=["tutorial", "real/rules-of-chess.gc5", "sigma/book.gc5"])
def data(request):
    return (TUTORIAL if request.param == "tutorial" else corpus(request.param)).read_bytes()


def outcome(data):
    """The games, and whether a loss is reported."""
    try:
        book = sigmaconv.read(data)
    except sigmaconv.SigmaError:
        return [], True
    games = list(book)
    return games, bool(losses([*book.problems, *(p for game in games for p in game.problems)]))


def untouched(data, damage):
    """The indices of the games whose record and map entry lie outside `damage`."""
    for index, (position, size) in enumerate(extents(data)):
        spans = (position, size), (1160 + 8 * index, 8)
        if all(start + length <= damage.start or damage.stop <= start for start, length in spans):
            yield index


def check(data, original, damaged, damage, *, loss_is_certain):
    games, is_loss = outcome(damaged)
    for index in untouched(data, damage):
        assert games[index : index + 1] == [original[index]], (damage, index)
    assert is_loss or games == original or not loss_is_certain, damage
    return games


def test_a_cut_costs_only_the_games_that_it_touches(data):
    original = list(sigmaconv.read(data))
    for size in range(0, len(data), 97):
        games = check(data, original, data[:size], range(size, len(data)), loss_is_certain=True)
        for game, whole in zip(games, original, strict=False):
            assert [m.uci for m in game.moves] == [m.uci for m in whole.moves[: len(game.moves)]]


@pytest.mark.parametrize("filler", [b"\0", b"\xf6", b"\xe5", b"\xff", b"-=[BAD SECTOR]=-"])
def test_a_wiped_sector_costs_only_the_games_that_it_touches(data, filler):
    filler *= 512 // len(filler)
    original = list(sigmaconv.read(data))
    for start in range(0, len(data), 512):
        damaged, damage = overwritten(data, start, filler), range(start, start + 512)
        games = check(data, original, damaged, damage, loss_is_certain=True)
        if start == 1024:  # The map: every game is still there, in some order.
            found = [replace(game, number=1, status="ok") for game in games]
            spared = [position >= damage.stop for position, _ in extents(data)]
            assert all(replace(game, number=1) in found for game in compress(original, spared))
            continue
        for game, whole in zip(games, original, strict=True):
            assert [m.uci for m in game.moves] == [m.uci for m in whole.moves[: len(game.moves)]]
            assert game.status != "ok" or game == whole


def test_a_wiped_sector_keeps_every_comment_outside_it(data):
    for start in range(1536, len(data), 512):
        damaged = overwritten(data, start, bytes(512))
        kept = sigmaconv.dumps(sigmaconv.read(damaged), "json")
        for game in sigmaconv.read(data):
            for text in [game.comment, *(move.comment for move in game.moves)]:
                line = text.partition("\n")[0].partition('"')[0]
                position, size = extents(data)[game.number - 1]
                if (
                    len(line) > 20
                    and line.encode("mac_roman") in damaged[position : position + size]
                ):
                    assert line in kept, (start, game.number)


def test_a_flipped_byte_costs_only_the_game_that_it_is_in(data):
    original, rng = list(sigmaconv.read(data)), random.Random(1)
    heads = [position + rng.randrange(min(size, 50)) for position, size in extents(data) * 3]
    for at in [0, 1, *range(1116, 1200), *heads, *rng.sample(range(len(data)), 60)]:
        if at not in COUNT:
            damaged = overwritten(data, at, bytes([data[at] ^ rng.randrange(1, 256)]))
            check(data, original, damaged, range(at, at + 1), loss_is_certain=False)


@pytest.mark.parametrize("at", COUNT)
def test_a_raised_count_costs_no_game(data, at):
    original = list(sigmaconv.read(data))
    games, is_loss = outcome(overwritten(data, at, b"\xff"))
    assert (games[: len(original)], is_loss) == (original, True)


def test_no_collection_on_a_floppy_goes_missing_silently_or_without_need(tmp_path):
    books = [
        collection(record(f"Player {n}", note(1, "x" * 300)), title=f"Book {n}") for n in range(25)
    ]
    image = hfs(*(mac_file(f"Book {n}", book, b"") for n, book in enumerate(books)))
    for sector in range(100):
        damaged = overwritten(image, 512 * sector, bytes(512))
        report = sigmaconv.convert(damaged, tmp_path / "out.jsonl")
        text = (tmp_path / "out.jsonl").read_text()
        for n, book in enumerate(books):
            came_out = text.count(f'"Player {n}"')
            assert came_out == 1 if book in damaged else losses(report.problems), (sector, n)
