"""A library while it is being read: each position once, however many lines lead to it."""

from dataclasses import dataclass, field

import chess

from sigmaconv.model.library import Branch, Position


@dataclass(slots=True)
class Vertex:
    index: int
    fen: str
    verdict: int = 0
    eco: str = ""
    comment: str = ""
    moves: dict[chess.Move, Branch] = field(default_factory=dict)


class Graph:
    def __init__(self) -> None:
        self._vertices: dict[str, Vertex] = {}
        self.start = self._vertex(chess.Board())

    def __len__(self) -> int:
        return len(self._vertices)

    def play(self, vertex: Vertex, board: chess.Board, move: chess.Move) -> Vertex:
        """Make a legal move on the board of `vertex`, and return where it leads."""
        san = board.san_and_push(move)
        reached = self._vertex(board)
        vertex.moves[move] = Branch(move.uci(), san, reached.index)
        return reached

    def positions(self) -> tuple[Position, ...]:
        return tuple(
            Position(each.fen, each.verdict, each.eco, each.comment, tuple(each.moves.values()))
            for each in self._vertices.values()
        )

    def _vertex(self, board: chess.Board) -> Vertex:
        # Castling and en passant count, or moves that only one move order allows are missed.
        fen = board.fen()
        return self._vertices.setdefault(fen.rsplit(" ", 2)[0], Vertex(len(self._vertices), fen))
