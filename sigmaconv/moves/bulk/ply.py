"""One half-move on many boards: read it, test it, make it, and describe it.

A board whose move is not legal is only marked. It goes on with nonsense, which nobody reads.
"""

import chess
import numpy as np

from sigmaconv.moves.bulk import words
from sigmaconv.moves.bulk.boards import Boards, each_square, nth_square
from sigmaconv.moves.bulk.tables import (
    BETWEEN,
    INDEX_BITS,
    LOOKAHEAD,
    REACH,
    SQUARE,
    STEPS,
    Bitboards,
    Flags,
    Numbers,
    Steps,
)

WINDOW = 16
"""How many bits of its stream each board is shown."""


class Ply:
    """The moves that `windows` begin with, one for each of the first boards."""

    def __init__(self, boards: Boards, windows: Numbers) -> None:
        self.boards = boards
        self.all = slice(len(windows))
        self.rows = np.arange(len(windows))
        self.turn = boards.turn
        self.own = boards.sides[self.turn][self.all]
        self.foe = boards.sides[not self.turn][self.all]
        self.king = boards.kings[self.turn][self.all]
        self._read(windows)

    def play(self) -> Numbers:
        """Make the moves and return their words. `legal` then tells which ones count."""
        self._test_path()
        self._castle()
        self._take_en_passant()
        self._move()
        occupied = self.own | self.foe
        self.legal &= ~self.boards.attacked(self.all, self.king, not self.turn, self.foe, occupied)
        foes_king = self.boards.kings[not self.turn][self.all]
        check = self.boards.attacked(self.all, foes_king, self.turn, self.own, occupied)
        self.boards.turn = not self.turn
        word = words.pack(self.origin, self.target, self.piece, self.becomes, self.captures, check)
        self._disambiguate(word, occupied)
        return word

    def _read(self, windows: Numbers) -> None:
        count = np.bitwise_count(self.own).astype(np.int64)
        index_bits = INDEX_BITS[count]
        index = windows >> WINDOW - index_bits
        lookahead = windows >> WINDOW - LOOKAHEAD - index_bits & (1 << LOOKAHEAD) - 1
        self.origin = nth_square(self.own, index)
        self.piece = self.boards.squares[self.rows << 6 | self.origin].astype(np.int64)
        self.steps, self.key = STEPS[self.turn], Steps.key(self.piece, self.origin, lookahead)
        code_bits = self.steps.bits[self.key]
        self.bits = index_bits + code_bits
        self.target = self.steps.target[self.key]
        self.becomes = self.steps.becomes[self.key]
        self.passes = self.steps.passes[self.key]
        self.leaves, self.enters = SQUARE[self.origin], SQUARE[self.target]
        self.legal: Flags = (index < count) & (code_bits != 0)

    def _test_path(self) -> None:
        in_the_way = self.steps.path[self.key] & (self.own | self.foe) | self.enters & self.own
        self.legal &= in_the_way == 0
        self.captures: Flags = self.enters & self.foe != 0

    def _castle(self) -> None:
        """Test what only castling needs, and move the rook."""
        rows = ((self.passes != 0) & (self.piece == chess.KING)).nonzero()[0]
        if not len(rows):
            return
        boards, king, target = self.boards, self.origin[rows], self.target[rows]
        rook, crossed = np.where(target > king, king + 3, king - 4), (king + target) >> 1
        foe, occupied = self.foe[rows], self.own[rows] | self.foe[rows]
        self.legal[rows] &= (
            ((SQUARE[king] | SQUARE[rook]) & ~boards.unmoved[rows] == 0)
            & (BETWEEN[king << 6 | rook] & occupied == 0)
            & ~boards.attacked(rows, king, not self.turn, foe, occupied)
            & ~boards.attacked(rows, crossed, not self.turn, foe, occupied)
        )
        rooks_move = SQUARE[rook] | SQUARE[crossed]
        self.own[rows] ^= rooks_move
        boards.kinds[chess.ROOK, rows] ^= rooks_move
        boards.squares[rows << 6 | crossed] = chess.ROOK

    def _take_en_passant(self) -> None:
        """A pawn's diagonal step to an empty square: test it, and remove the pawn beside."""
        rows = (self.steps.must_capture[self.key] & ~self.captures).nonzero()[0]
        if not len(rows):
            return
        self.legal[rows] &= self.enters[rows] == self.boards.en_passant[rows]
        self.captures[rows] = True
        beside = SQUARE[self.origin[rows] & 56 | self.target[rows] & 7]
        self.foe[rows] &= ~beside
        self.boards.kinds[chess.PAWN, rows] &= ~beside

    def _move(self) -> None:
        boards, touched = self.boards, self.leaves | self.enters
        untouched = ~touched
        self.own ^= touched
        self.foe &= untouched
        boards.unmoved[self.all] &= untouched
        boards.kinds[:, self.all] &= untouched
        boards.kinds.ravel()[self.becomes * boards.count + self.rows] |= self.enters
        boards.squares[self.rows << 6 | self.target] = self.becomes
        boards.en_passant[self.all] = self.passes * (self.piece == chess.PAWN)
        np.copyto(self.king, self.target, where=self.piece == chess.KING)

    def _disambiguate(self, word: Numbers, occupied: Bitboards) -> None:
        """Say which file or rank SAN must name, where a like piece could legally have gone too."""
        boards = self.boards
        alike = boards.kinds.ravel()[self.piece * boards.count + self.rows] & self.own
        for rows, rival in each_square(REACH.ravel()[self.piece << 6 | self.target] & alike):
            # The board as it would be, had the rival moved instead.
            instead = occupied[rows] ^ SQUARE[rival] | self.leaves[rows]
            free = (BETWEEN[rival << 6 | self.target[rows]] & instead == 0).nonzero()[0]
            if not len(free):
                continue
            rows, rival, instead = rows[free], rival[free], instead[free]
            pinned = boards.attacked(rows, self.king[rows], not self.turn, self.foe[rows], instead)
            same_file = (rival ^ self.origin[rows]) & 7 == 0
            word[rows] |= np.where(same_file, words.NAMES_RANK, words.NAMES_FILE) * ~pinned
