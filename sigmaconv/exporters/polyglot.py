"""Polyglot: an opening library as a book for engines (hgm.nubati.net/book_format.html)."""

import struct
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import product

import chess
import chess.polyglot

from sigmaconv.exporters.base import CollectionFacts, Exporter, Part
from sigmaconv.model.errors import FormatError
from sigmaconv.model.game import Game
from sigmaconv.model.library import Library, MoveTree, note
from sigmaconv.model.problems import Problem, warning

_ENTRY = struct.Struct(">QHHI")
"""The position's hash, the move, its weight, and what an engine has learned."""

_RATINGS = {
    chess.WHITE: (0, 5, 2, 5, 5, 5, 3, 4, 1, 0, 5),
    chess.BLACK: (0, 5, 2, 4, 1, 0, 5, 5, 5, 5, 3),
}
"""How Sigma rates a side's move, by the verdict on where it leads."""
_LOWEST_PLAYED = 2
"""Sigma never plays a move rated 0, nor one rated 1 unless it is told to choose widely."""

_NO_GAMES = (
    "a Polyglot book (.bin) is made from an opening library alone, and this input has games; "
    "choose pgn, or let a migration give each file its own"
)


class PolyglotExporter(Exporter[None]):
    format = "polyglot"

    def render(self, game: Game, source: CollectionFacts, problems: list[Problem]) -> None:
        raise FormatError(_NO_GAMES)

    def assemble(self, pieces: Iterable[None], part: Part) -> Iterator[bytes]:
        raise FormatError(_NO_GAMES)

    def assemble_library(
        self, library: Library, problems: Sequence[Problem], report: Callable[[Problem], None]
    ) -> Iterator[bytes]:
        tree = MoveTree(library)
        for problem in tree.losses():
            report(problem)
        if _says_more_than_moves(library):
            message = (
                "its notes and verdicts do not fit a Polyglot book, which has a weight for each "
                "move that Sigma would play; PGN and JSON keep them"
            )
            report(warning("notes_dropped", message))
        yield b"".join(_ENTRY.pack(*entry, 0) for entry in sorted(set(_entries(tree))))


def _says_more_than_moves(library: Library) -> bool:
    return bool(library.has_evaluations or library.description or any(map(note, library.positions)))


def _entries(tree: MoveTree) -> Iterator[tuple[int, int, int]]:
    for step in tree.steps:
        if onwards := (step.transposes_to or step).children:
            board = chess.Board((step.parent or step).position.fen)
            if step.parent:
                board.push(chess.Move.from_uci(step.uci))
            for key, each in product(_keys(board), onwards):
                if (weight := _RATINGS[board.turn][each.position.verdict]) >= _LOWEST_PLAYED:
                    yield key, _packed(board, chess.Move.from_uci(each.uci)), weight


def _keys(board: chess.Board) -> Iterator[int]:
    """Yield the hash, and also that without a capture en passant that a pin may forbid."""
    yield chess.polyglot.zobrist_hash(board)
    if board.has_pseudo_legal_en_passant():
        yield chess.polyglot.zobrist_hash(chess.Board(board.fen()))


def _packed(board: chess.Board, move: chess.Move) -> int:
    target = move.to_square
    if board.is_castling(move):  # Is written as the king's move onto his rook.
        target = chess.square(7 if board.is_kingside_castling(move) else 0, target // 8)
    promotion = move.promotion - chess.PAWN if move.promotion else 0
    return promotion << 12 | move.from_square << 6 | target
