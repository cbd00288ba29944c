"""Positions as SVG, as text and in words. The pieces are Colin Burnett's, from python-chess."""

from collections.abc import Iterable

import chess
import chess.svg

CREDIT = "Chess pieces by Colin M. L. Burnett (GPL)"
PIECE_SYMBOLS = "KQRBNPkqrbnp"

_SQUARE = 45  # The size that the pieces are drawn for; player.js knows it too.
_MARGIN = 18
_SIDE = 8 * _SQUARE
VIEW_BOX = f"{-_MARGIN} {-_MARGIN // 3} {_SIDE + 2 * _MARGIN} {_SIDE + _MARGIN + _MARGIN // 3}"


def picture(fen: str, *, flip: bool) -> str:
    """An SVG file that stands alone, and so defines the pieces that it uses."""
    used = [symbol for symbol in PIECE_SYMBOLS if symbol in fen.split()[0]]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{VIEW_BOX}" width="330" height="320">'
        f"<desc>{CREDIT}</desc><defs>{definitions(used, [flip])}</defs>"
        f"{drawing(fen, flip=flip)}</svg>\n"
    )


def definitions(symbols: Iterable[str], flips: Iterable[bool]) -> str:
    """What a `drawing` refers to: these pieces, and the empty board from these sides."""
    return "".join([*(chess.svg.PIECES[symbol] for symbol in symbols), *map(_empty_board, flips)])


def drawing(fen: str, *, flip: bool) -> str:
    uses = [f'<use href="#{_board_id(flip)}"/>']
    for square, piece in _pieces(fen).items():
        file, rank = chess.square_file(square), chess.square_rank(square)
        column, row = (7 - file, rank) if flip else (file, 7 - rank)
        name = f"{chess.COLOR_NAMES[piece.color]}-{chess.piece_name(piece.piece_type)}"
        uses.append(f'<use href="#{name}" x="{column * _SQUARE}" y="{row * _SQUARE}"/>')
    return "".join(uses)


def as_text(fen: str, *, flip: bool) -> str:
    """White's pieces in capitals, as in the FEN."""
    pieces = _pieces(fen)
    files, ranks = _files_and_ranks(flip)
    rows = [
        f"{rank}  " + " ".join(str(pieces.get(chess.parse_square(f + rank), ".")) for f in files)
        for rank in ranks
    ]
    return "\n".join([*rows, "   " + " ".join(files)])


def in_words(fen: str) -> str:
    """For a screen reader: `Chess board. White: king e1, pawn e2. Black: king e8.`"""
    pieces = sorted(_pieces(fen).items(), key=lambda item: (-item[1].piece_type, item[0]))
    sentences = ["Chess board."]
    for color in chess.WHITE, chess.BLACK:
        named = [
            f"{chess.piece_name(piece.piece_type)} {chess.square_name(square)}"
            for square, piece in pieces
            if piece.color == color
        ]
        sentences.append(f"{chess.COLOR_NAMES[color].title()}: {', '.join(named) or 'nothing'}.")
    return " ".join(sentences)


def _pieces(fen: str) -> dict[chess.Square, chess.Piece]:
    return chess.BaseBoard(fen.split()[0]).piece_map()


def _files_and_ranks(flip: bool) -> tuple[str, str]:
    """From left to right, and from top to bottom."""
    return ("hgfedcba", "12345678") if flip else ("abcdefgh", "87654321")


def _board_id(flip: bool) -> str:
    return "board-flipped" if flip else "board"


def _empty_board(flip: bool) -> str:
    files, ranks = _files_and_ranks(flip)
    middles = range(_SQUARE // 2, _SIDE, _SQUARE)
    # Each row's dark squares are the dashes of one thick line.
    dashes = "".join(
        f"M{0 if row % 2 else _SQUARE} {row * _SQUARE + _SQUARE / 2}H{_SIDE}" for row in range(8)
    )
    labels = [(x, _SIDE + 15, file) for x, file in zip(middles, files, strict=True)]
    labels += [(-10, y + 5, rank) for y, rank in zip(middles, ranks, strict=True)]
    return (
        f'<g id="{_board_id(flip)}"><path d="M0 0H{_SIDE}V{_SIDE}H0z" fill="#f0dfc0"/>'
        f'<path d="{dashes}" stroke="#b8916a" stroke-width="{_SQUARE}" '
        f'stroke-dasharray="{_SQUARE}"/>'
        f'<path d="M0 0H{_SIDE}V{_SIDE}H0z" fill="none" stroke="#7a5c3e" stroke-width="1.5"/>'
        '<g fill="#857d72" font-family="sans-serif" font-size="13" text-anchor="middle">'
        + "".join(f'<text x="{x}" y="{y}">{label}</text>' for x, y, label in labels)
        + "</g></g>"
    )
