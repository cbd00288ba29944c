"""A game's positions for the script in the page, which knows no rules of chess."""

import chess

from sigmaconv.model.game import Game
from sigmaconv.moves.follower import EMPTY, Follower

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
    squares = board.squares
    parts = [_SPELLING[piece][square] for square, piece in enumerate(squares) if piece != EMPTY]
    for move in game.moves:
        parts.append(" ")
        for square in board.play(move.uci):
            parts.append(_SPELLING[squares[square]][square])
    return "".join(parts)
