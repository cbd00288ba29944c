"""The author's text and the moves, made ready to print in any markup."""

import re
from collections.abc import Sequence
from itertools import groupby

from sigmaconv.exporters.options import Options
from sigmaconv.model.game import GLYPHS, Move
from sigmaconv.sidelines.glyphs import ENGLISH, FIGURINES

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")


def one_line(text: str) -> str:
    """Return a name, a title or a heading on one line."""
    return visible(text).replace("\n", " ").strip()


def paragraphs(text: str) -> list[str]:
    """Split a text at its blank lines. Single line breaks and indents stay."""
    lines = visible(text).split("\n")
    groups = groupby(lines, key=lambda line: not line.strip())
    return ["\n".join(group) for are_blank, group in groups if not are_blank]


def visible(text: str) -> str:
    """The text with each control character, which no page can hold, as its one symbol: ␛."""
    return _CONTROL.sub(lambda c: "␡" if c[0] == "\x7f" else chr(ord("␀") + ord(c[0])), text)


def written(moves: Sequence[Move], options: Options) -> list[str]:
    """Each move as `Nf3!`, `Ng1-f3!`, `♘f3!` or `Sf3!`."""
    texts = map(_long, moves) if options.notation == "long" else [move.san for move in moves]
    pieces = FIGURINES if options.notation == "figurine" else options.piece_letters
    if pieces != ENGLISH:
        table = str.maketrans(ENGLISH, pieces)
        texts = [text.translate(table) for text in texts]
    pairs = zip(texts, moves, strict=True)
    return [text + glyph(move.nag) if move.nag else text for text, move in pairs]


def glyph(nag: int | None) -> str:
    """Return the sign for a NAG; one that Sigma has no sign for is shown as in PGN."""
    return GLYPHS.get(nag, f" ${nag}") if nag else ""


def _long(move: Move) -> str:
    if move.san.startswith("O-O"):
        return move.san
    origin, target = move.uci[:2], move.uci[2:4]
    piece = move.san[0] if move.san[0] in ENGLISH else ""
    promotion_and_check = move.san.rpartition(target)[2]
    return f"{piece}{origin}{'x' if 'x' in move.san else '-'}{target}{promotion_and_check}"
