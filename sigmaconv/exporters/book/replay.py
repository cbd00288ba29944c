"""A game's positions for the script in the page, which knows no rules of chess."""

import chess

from sigmaconv.model.game import Game


def steps(game: Game) -> str:
    """A word for the start and for each move, naming the squares that change and what is on them.

    `Ke1Pe2ke8 -e2Pe4` is a king and pawn against a king, and then the move e4.
    """
    board = game.board(0)
    words = [_contents(board, board.occupied)]
    for move in game.moves:
        white, black = board.occupied_co[chess.WHITE], board.occupied_co[chess.BLACK]
        board.push(chess.Move.from_uci(move.uci))
        changed = white ^ board.occupied_co[chess.WHITE] | black ^ board.occupied_co[chess.BLACK]
        words.append(_contents(board, changed))
    return " ".join(words)


def _contents(board: chess.Board, squares: chess.Bitboard) -> str:
    return "".join(
        f"{board.piece_at(square) or '-'}{chess.SQUARE_NAMES[square]}"
        for square in chess.scan_forward(squares)
    )
