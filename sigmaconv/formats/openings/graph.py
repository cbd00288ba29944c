"""A library while it is being read: each position once, however many lines lead to it."""

from dataclasses import dataclass, field

import chess

from sigmaconv.model.library import Branch, Position


@dataclass(slots=True)
class Node:
    index: int
    fen: str
    verdict: int = 0
    eco: str = ""
    comment: str = ""
    moves: dict[chess.Move, Branch] = field(default_factory=dict)


class Graph:
    def __init__(self) -> None:
        self._nodes: dict[str, Node] = {}
        self.start = self._node(chess.Board())

    def __len__(self) -> int:
        return len(self._nodes)

    def play(self, node: Node, board: chess.Board, move: chess.Move) -> Node:
        """Make a legal move on the board of `node`, and return where it leads."""
        san = board.san_and_push(move)
        reached = self._node(board)
        node.moves[move] = Branch(move.uci(), san, reached.index)
        return reached

    def positions(self) -> tuple[Position, ...]:
        return tuple(
            Position(node.fen, node.verdict, node.eco, node.comment, tuple(node.moves.values()))
            for node in self._nodes.values()
        )

    def _node(self, board: chess.Board) -> Node:
        # Castling and en passant count, or moves that only one move order allows are missed.
        fen = board.fen()
        return self._nodes.setdefault(fen.rsplit(" ", 2)[0], Node(len(self._nodes), fen))
