"""Replaying many games, in bulk where that pays, with python-chess having the last word."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import repeat

from sigmaconv.model.game import Move
from sigmaconv.moves.follower import Follower
from sigmaconv.moves.packed import Packed, Replay, decode, encode

# With fewer plies than this, importing NumPy takes longer than python-chess does.
BULK_FROM_PLIES = 5_000
_LONGEST_IN_BULK = 1023  # As in version 5. A batch takes as many steps as its longest game.
_NOT_PACKED = Packed(b"", 1)  # Its bits run out, so the bulk replay hands it back.


def replay_all(games: Sequence[Packed]) -> Iterator[Replay]:
    """The same as `decode` for each game."""
    return (
        decode(game) if moves is None else Replay(moves)
        for game, moves in zip(games, _in_bulk(games), strict=True)
    )


def replay_squares(games: Sequence[Sequence[str] | None]) -> Iterator[tuple[Move, ...] | None]:
    """The moves of games that are given in UCI from the normal start, if all are legal.

    None stands for a game that the caller must play on python-chess, which then words any fault.
    """
    if sum(map(len, filter(None, games))) < BULK_FROM_PLIES:
        return repeat(None, len(games))
    return _in_bulk([_packed(ucis) for ucis in games])


def _packed(ucis: Sequence[str] | None) -> Packed:
    if ucis is not None and len(ucis) <= _LONGEST_IN_BULK:
        with suppress(KeyError):
            return Packed(encode(Follower(), ucis), len(ucis))
    return _NOT_PACKED


def _in_bulk(games: Sequence[Packed]) -> Iterator[tuple[Move, ...] | None]:
    if sum(game.plies for game in games if game.fen is None) < BULK_FROM_PLIES:
        return repeat(None, len(games))

    from sigmaconv.moves.bulk.lockstep import replay_flawless

    return replay_flawless(games)
