"""A game's positions for the script in the page, which knows no rules of chess."""

from collections.abc import Iterable
from typing import NamedTuple

import chess

from sigmaconv.exporters.book.walk import Span, position_is_known
from sigmaconv.model.game import Game, Move, score_of
from sigmaconv.moves.follower import EMPTY, Follower
from sigmaconv.sidelines.finder import LineMove, find_lines

# For each content of a square, how it is spelled on each of the 64.
_SPELLING = {
    content: [symbol + name for name in chess.SQUARE_NAMES]
    for content, symbol in [(EMPTY, "-"), *((ord(piece), piece) for piece in "KQRBNPkqrbnp")]
}


def steps(game: Game) -> str:
    """A word for the start and for each move, naming the squares that change and what is on them.

    `Ke1Pe2ke8 -e2Pe4` is a king and pawn against a king, and then the move e4.
    """
    board = Follower(game.fen)
    pieces = enumerate(board.squares)
    start = "".join([_SPELLING[piece][square] for square, piece in pieces if piece != EMPTY])
    return start + _played(board, game.moves)


class Variations(NamedTuple):
    """The lines in a game's comments, numbered from 1."""

    steps: str
    """For each, the ply at which it starts, the line that it leaves unless that is the game, and
    its steps: `0 -e2Pe4 pe5-e7,1:1 pd5-d7`."""
    spans: dict[int, list[Span]]
    """Where their moves stand in each comment, by its ply."""


def variations(game: Game, letters: tuple[str, ...]) -> Variations:
    """Return the game's side lines. Without `letters`, the game shows which its comments use."""
    score = score_of(game)
    found = find_lines(score, letters) if position_is_known(game) else {}
    words: list[str] = []
    spans: dict[int, list[Span]] = {ply: [] for ply in found}
    for ply, lines in found.items():
        first_number = len(words) + 1
        paths: list[list[str]] = []  # Each line's moves from the game's start.
        for line in lines:
            before = (score.moves if line.parent is None else paths[line.parent])[: line.ply]
            paths.append([*before, *(move.uci for move in line.moves)])
            board = Follower(game.fen)
            for uci in before:
                board.play(uci)
            parent = "" if line.parent is None else f":{first_number + line.parent}"
            words.append(f"{line.ply}{parent}{_played(board, line.moves)}")
            spans[ply] += [Span(move.start, move.end, len(words)) for move in line.moves]
    return Variations(",".join(words), spans)


def _played(board: Follower, moves: Iterable[Move | LineMove]) -> str:
    """The word for each move, after a space."""
    parts, squares = [], board.squares
    for move in moves:
        parts.append(" ")
        for square in board.play(move.uci):
            parts.append(_SPELLING[squares[square]][square])
    return "".join(parts)
