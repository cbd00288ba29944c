"""The marks that we put into the text of a damaged game: how each is written, and read back.

They stay in the text of every output, so a copy that was stored as JSON has only them to show.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sigmaconv.model.comments import POSITION_LOST, is_diagram_marker
from sigmaconv.model.text import counted
from sigmaconv.sidelines.glyphs import GLYPHS, NAGS

_HOLE = re.compile(r"\[[\d,]+ bytes? lost\]")
_ANY_MARK = re.compile(rf"{_HOLE.pattern}|{re.escape(POSITION_LOST)}|\n\n")
_STRANDED = re.compile(r"(?:\A|\n\n)\(at (?:ply (\d{1,9})|an unknown ply):\) ")


class Note(NamedTuple):
    """A glyph, a text or both. The ply is None for text that has lost its head."""

    ply: int | None
    glyph: int | None = None
    text: str = ""


def hole(size: int) -> str:
    """Return the mark for so many bytes of text that are lost."""
    return f"[{counted(size, 'byte')} lost]"


def has_hole(text: str) -> bool:
    return _HOLE.search(text) is not None


def without_diagrams(text: str) -> str:
    """Make the diagram markers plain text. Their position is lost, and they would draw another."""
    lines = text.replace("[#]", f"[#]{POSITION_LOST}").split("\n")
    return "\n".join(line + POSITION_LOST if is_diagram_marker(line) else line for line in lines)


def stranded(note: Note) -> str:
    """Return a note whose move is lost as a paragraph for the game's last comment."""
    said = " ".join(filter(None, [GLYPHS.get(note.glyph or 0), without_diagrams(note.text)]))
    where = "at an unknown ply" if note.ply is None else f"at ply {note.ply}"
    return f"({where}:) {said}" if said else ""


def split_stranded(comment: str) -> tuple[str, list[Note]]:
    """Return a last comment's own text, and the notes that `stranded` put after it."""
    own, *rest = _STRANDED.split(comment)
    notes = []
    for number, said in zip(rest[::2], rest[1::2], strict=True):
        ply = int(number) if number else None
        sign, _, text = said.partition(" ")
        notes.append(Note(ply, NAGS[sign], text) if ply and sign in NAGS else Note(ply, None, said))
    return own, notes


def authors_pieces(text: str) -> Iterator[str]:
    """Yield the stretches of the author's own text between our marks."""
    return filter(None, map(str.strip, _ANY_MARK.split(text)))
