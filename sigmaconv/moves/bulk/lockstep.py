"""Playing all the games of a batch, one ply at a time."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import chess
import numpy as np
from numpy.typing import NDArray

from sigmaconv.model.game import Move
from sigmaconv.moves.bulk import words
from sigmaconv.moves.bulk.boards import Boards
from sigmaconv.moves.bulk.ply import Ply
from sigmaconv.moves.bulk.sources import Bits, Squares
from sigmaconv.moves.bulk.tables import Flags
from sigmaconv.moves.packed import Packed

_MAX_PLIES = 1023  # As in version 5. A batch takes as many steps as its longest game.

T = TypeVar("T")
Flawless = Iterator[tuple[Move, ...] | None]
"""The moves of each game, or None for a game that python-chess must look at."""


def replay_flawless(games: Sequence[Packed]) -> Flawless:
    plies = {index: game.plies for index, game in enumerate(games) if game.fen is None}
    return _flawless(games, plies, Bits)


def replay_flawless_squares(games: Sequence[Sequence[str]]) -> Flawless:
    """For games in UCI. An empty one is left to the caller, as is one that is too long."""
    plies = {index: len(game) for index, game in enumerate(games) if 0 < len(game) <= _MAX_PLIES}
    return _flawless(games, plies, Squares)


def _flawless(
    games: Sequence[T], plies: dict[int, int], source_of: Callable[[list[T]], Bits | Squares]
) -> Flawless:
    """Replay those of `games` whose index is in `plies`."""
    if not plies:
        yield from [None] * len(games)
        return
    # Longest first, so that the games still going are always the first rows.
    order = sorted(plies, key=plies.__getitem__, reverse=True)
    source = source_of([games[index] for index in order])
    played, flawless = _replay(source)
    kept = flawless * source.plies
    moves = words.unpack_all(played[np.arange(played.shape[1]) < kept[:, None]])
    rows = zip(order, flawless.tolist(), kept.cumsum().tolist(), strict=True)
    ends = {index: end for index, is_flawless, end in rows if is_flawless}
    for index in range(len(games)):
        end = ends.get(index)
        yield None if end is None else moves[end - plies[index] : end]


def _replay(source: Bits | Squares) -> tuple[NDArray[np.int32], Flags]:
    """The words, by game and ply, and which games are legal and use up their bits."""
    plies = source.plies
    boards = Boards(len(plies))
    played = np.zeros((plies[0], len(plies)), np.int32)
    flawless = np.ones(len(plies), np.bool_)
    for number in range(plies[0]):
        count = int(np.count_nonzero(plies > number))
        ply = Ply(boards, source.peek(boards, count))
        played[number, :count] = ply.play()
        flawless[:count] &= source.advance(ply)
    # Only a last move can be mate: after any other, a legal move follows.
    rows = (flawless & (plies > 0)).nonzero()[0]
    checked = rows[played[plies[rows] - 1, rows] & words.CHECK != 0]
    for color in chess.COLORS:
        mated = boards.mated(checked[(plies[checked] % 2 == 0) == color], color)
        played[plies[mated] - 1, mated] |= words.MATE
    return np.ascontiguousarray(played.T), flawless & source.used_up()
