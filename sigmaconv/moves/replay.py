"""Replaying many games, in bulk where that pays, with python-chess having the last word."""

from collections.abc import Iterator, Sequence
from itertools import repeat

from sigmaconv.model.game import Move
from sigmaconv.moves.packed import Packed, Replay, decode

# With fewer plies than this, importing NumPy takes longer than python-chess does.
BULK_FROM_PLIES = 5_000


def replay_all(games: Sequence[Packed]) -> Iterator[Replay]:
    """The same as `decode` for each game."""
    if sum(game.plies for game in games if game.fen is None) < BULK_FROM_PLIES:
        return map(decode, games)

    from sigmaconv.moves.bulk.lockstep import replay_flawless

    return (
        decode(game) if moves is None else Replay(moves)
        for game, moves in zip(games, replay_flawless(games), strict=True)
    )


def replay_squares(games: Sequence[Sequence[str]]) -> Iterator[tuple[Move, ...] | None]:
    """The moves of games that are given in UCI from the normal start, if all are legal.

    None stands for a game that the caller must play on python-chess, which then words any fault.
    A game without moves gets None, too.
    """
    if sum(map(len, games)) < BULK_FROM_PLIES:
        return repeat(None, len(games))

    from sigmaconv.moves.bulk.lockstep import replay_flawless_squares

    return replay_flawless_squares(games)
