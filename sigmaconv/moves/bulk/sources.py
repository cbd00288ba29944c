"""Where the bulk replay gets its moves: from packed bits, or from squares, which it packs."""

from collections.abc import Sequence
from itertools import chain

import chess
import numpy as np

from sigmaconv.moves import codes
from sigmaconv.moves.bulk.boards import Boards
from sigmaconv.moves.bulk.ply import WINDOW, Ply
from sigmaconv.moves.bulk.tables import (
    INDEX_BITS,
    LOOKAHEAD,
    SQUARE,
    STEPS,
    Flags,
    Numbers,
    move_key,
)
from sigmaconv.moves.packed import Packed


class Bits:
    """The games' bits, end to end, and how far each game has read."""

    def __init__(self, games: Sequence[Packed]) -> None:
        self.plies: Numbers = np.array([game.plies for game in games])
        sizes: Numbers = 8 * np.array([len(game.bits) for game in games])
        self._end: Numbers = np.cumsum(sizes)
        self._position: Numbers = self._end - sizes
        overrun = bytes(games[0].plies * codes.MAX_BITS // 8 + 4)
        data = np.frombuffer(b"".join(game.bits for game in games) + overrun, np.uint8)
        wide = data.astype(np.int64)
        self._three_bytes: Numbers = wide[:-2] << 16 | wide[1:-1] << 8 | wide[2:]

    def peek(self, boards: Boards, count: int) -> Numbers:
        """The next `WINDOW` bits of the first `count` games."""
        return self._windows(self._position[:count])

    def advance(self, ply: Ply) -> Flags:
        """Go past the moves of `ply`, and say which of them count."""
        self._position[ply.all] += ply.bits
        return ply.legal

    def used_up(self) -> Flags:
        """Which games have nothing left but padding."""
        left = self._end - self._position
        is_zero: Flags = self._windows(self._position) >> WINDOW - (left & 7) == 0
        return (left >= 0) & (left < 8) & is_zero

    def _windows(self, position: Numbers) -> Numbers:
        around: Numbers = self._three_bytes[position >> 3]
        return around >> 24 - WINDOW - (position & 7) & (1 << WINDOW) - 1


class Squares:
    """The games' moves in UCI, as numbers. It offers the same as `Bits`."""

    def __init__(self, games: Sequence[Sequence[str]]) -> None:
        self.plies: Numbers = np.array([len(game) for game in games])
        self._position: Numbers = np.cumsum(self.plies) - self.plies
        self._moves = np.fromiter(map(_NUMBERS.__getitem__, chain.from_iterable(games)), np.int64)

    def peek(self, boards: Boards, count: int) -> Numbers:
        """The bits of each next move. For one that has no code, they are those of another."""
        move = self._moves[self._position[:count]]
        origin, own = move & 63, boards.sides[boards.turn][:count]
        piece = boards.squares[np.arange(count) << 6 | origin].astype(np.int64)
        index = np.bitwise_count(own & SQUARE[origin] - np.uint64(1)).astype(np.int64)
        bits = index << LOOKAHEAD | STEPS[boards.turn].lookaheads[piece, move]
        windows: Numbers = bits << WINDOW - LOOKAHEAD - INDEX_BITS[np.bitwise_count(own)]
        return windows

    def advance(self, ply: Ply) -> Flags:
        made = move_key(ply.origin, ply.target, ply.becomes * (ply.becomes != ply.piece))
        is_the_one_given: Flags = made == self._moves[self._position[ply.all]]
        self._position[ply.all] += 1
        return ply.legal & is_the_one_given

    def used_up(self) -> Flags:
        return np.ones(len(self.plies), np.bool_)


class _Numbers(dict[str, int]):
    """The `move_key` of each UCI; 0, which is never legal, for any other text."""

    def __missing__(self, uci: str) -> int:
        try:
            move = chess.Move.from_uci(uci)
        except ValueError:
            return 0
        self[uci] = move_key(move.from_square, move.to_square, move.promotion or 0)
        return self[uci]


_NUMBERS = _Numbers()
