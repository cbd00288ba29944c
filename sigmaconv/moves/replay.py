"""Replaying many games, in bulk where that pays, with python-chess having the last word."""

from collections.abc import Iterator, Sequence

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
