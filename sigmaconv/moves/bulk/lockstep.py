"""Playing all the games of a batch, one ply at a time."""

from collections.abc import Iterator, Sequence

import chess
import numpy as np
from numpy.typing import NDArray

from sigmaconv.model.game import Move
from sigmaconv.moves import codes
from sigmaconv.moves.bulk import words
from sigmaconv.moves.bulk.boards import Boards
from sigmaconv.moves.bulk.ply import WINDOW, Ply
from sigmaconv.moves.bulk.tables import Flags, Numbers
from sigmaconv.moves.packed import Packed


def replay_flawless(games: Sequence[Packed]) -> Iterator[tuple[Move, ...] | None]:
    """The moves of each game, or None for a game that python-chess must look at."""
    # Longest first, so that the games still going are always the first rows.
    order = [index for index, game in enumerate(games) if game.fen is None]
    order.sort(key=lambda index: games[index].plies, reverse=True)
    lined_up = [games[index] for index in order] or [Packed(b"", 0)]
    played, flawless = _replay(lined_up)
    plies = flawless * np.array([game.plies for game in lined_up])
    moves = words.unpack_all(played[np.arange(played.shape[1]) < plies[:, None]])
    rows = zip(order, flawless.tolist(), plies.cumsum().tolist(), strict=False)
    ends = {index: end for index, is_flawless, end in rows if is_flawless}
    for index, game in enumerate(games):
        end = ends.get(index)
        yield None if end is None else moves[end - game.plies : end]


def _replay(games: Sequence[Packed]) -> tuple[NDArray[np.int32], Flags]:
    """The words, by game and ply, and which games are legal and use up their bits."""
    plies = np.array([game.plies for game in games])
    longest = games[0].plies
    streams = _Streams(games)
    boards = Boards(len(games))
    played = np.zeros((longest, len(games)), np.int32)
    flawless = np.ones(len(games), np.bool_)
    for number in range(longest):
        count = int(np.count_nonzero(plies > number))
        ply = Ply(boards, streams.peek(count))
        played[number, :count] = ply.play()
        streams.position[:count] += ply.bits
        flawless[:count] &= ply.legal
    # Only a last move can be mate: after any other, a legal move follows.
    rows = (flawless & (plies > 0)).nonzero()[0]
    checked = rows[played[plies[rows] - 1, rows] & words.CHECK != 0]
    for color in chess.COLORS:
        mated = boards.mated(checked[(plies[checked] % 2 == 0) == color], color)
        played[plies[mated] - 1, mated] |= words.MATE
    return np.ascontiguousarray(played.T), flawless & streams.only_padding_left()


class _Streams:
    """The games' bits, end to end, and how far each game has read."""

    def __init__(self, games: Sequence[Packed]) -> None:
        sizes: Numbers = 8 * np.array([len(game.bits) for game in games])
        self._end: Numbers = np.cumsum(sizes)
        self.position: Numbers = self._end - sizes
        overrun = bytes(games[0].plies * codes.MAX_BITS // 8 + 4)
        data = np.frombuffer(b"".join(game.bits for game in games) + overrun, np.uint8)
        wide = data.astype(np.int64)
        self._three_bytes: Numbers = wide[:-2] << 16 | wide[1:-1] << 8 | wide[2:]

    def peek(self, count: int) -> Numbers:
        """The next `WINDOW` bits of the first `count` games."""
        position = self.position[:count]
        around: Numbers = self._three_bytes[position >> 3]
        return around >> 24 - WINDOW - (position & 7) & (1 << WINDOW) - 1

    def only_padding_left(self) -> Flags:
        left = self._end - self.position
        padding = self.peek(len(left)) >> WINDOW - (left & 7)
        is_zero: Flags = padding == 0
        return (left >= 0) & (left < 8) & is_zero
