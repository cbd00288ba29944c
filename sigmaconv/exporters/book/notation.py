"""Moves as a reader sees them: short, long or figurine, in any language's letters."""

from sigmaconv.exporters.base import Options
from sigmaconv.model.game import GLYPHS, Move

_LETTERS = "KQRBN"
_FIGURINES = "♔♕♖♗♘"


def written(move: Move, options: Options) -> str:
    """Such as `Nf3!`, `Ng1-f3!`, `♘f3!` or `Sf3!`."""
    text = _long(move) if options.notation == "long" else move.san
    pieces = _FIGURINES if options.notation == "figurine" else options.piece_letters
    return text.translate(str.maketrans(_LETTERS, pieces)) + glyph(move.nag)


def glyph(nag: int | None) -> str:
    """A number that Sigma has no sign for is shown as PGN would show it."""
    return GLYPHS.get(nag, f" ${nag}") if nag else ""


def _long(move: Move) -> str:
    if move.san.startswith("O-O"):
        return move.san
    origin, target = move.uci[:2], move.uci[2:4]
    piece = move.san[0] if move.san[0] in _LETTERS else ""
    promotion_and_check = move.san.rpartition(target)[2]
    return f"{piece}{origin}{'x' if 'x' in move.san else '-'}{target}{promotion_and_check}"
