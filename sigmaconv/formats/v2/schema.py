"""Games of Sigma Chess 2 and earlier (`∑GAM`, `XLGM`, `CHGM`): a head, moves, an end mark."""

import re
from typing import Any

from construct import Byte, Computed, Const, FixedSized, If, NullTerminated, Padding, Struct, this

from sigmaconv.formats.common.fields import TEXT, if_bytes_remain, pascal_text, run_of, upcoming
from sigmaconv.formats.v4.schema import BOARD

SHORT_MOVE = Struct("origin" / Byte, "target" / Byte, "kind" / Byte)
LONG_MOVE = SHORT_MOVE + Padding(1)
# That fourth byte is the NUL that ends a comment, which stands before the move and is mostly empty.
COMMENT = re.compile(rb"([^\x00-\x08\x0e-\x1f]*)\x00")

PLAIN, KINGSIDE, QUEENSIDE, EN_PASSANT = 0, 0x20, 0x40, 0x80  # Any other kind is a new piece.
OFF_BOARD = 0x88  # An origin with one of these bits is the end mark.

POSITION = Struct("side_to_move" / Byte, "board" / BOARD)

HEAD_0 = Struct("version" / Const(0, Byte), "has_setup" / Computed(True), "position" / POSITION)
HEAD_1 = Struct("version" / Const(1, Byte), "has_setup" / Computed(False))
HEAD_2 = Struct(
    "version" / Const(2, Byte),
    Padding(1),
    "white" / pascal_text(64),
    "black" / pascal_text(64),
    "has_setup" / Byte,
    "position" / FixedSized(POSITION.sizeof(), If(this.has_setup, POSITION)),
)

LAYOUTS = {b"\0": (HEAD_0, SHORT_MOVE), b"\1": (HEAD_1, SHORT_MOVE), b"\2": (HEAD_2, LONG_MOVE)}
"""The head and the move, by the file's first byte."""


def _comment_size(this: Any) -> int:
    return found.end() if (found := COMMENT.match(upcoming(this))) else 1


def game(first_byte: bytes) -> Struct:
    """Return the schema of a whole game. The end mark is its last move, and may be one byte."""
    head, move = LAYOUTS[first_byte]
    first, *rest = list[Any](SHORT_MOVE.subcons)
    if move is LONG_MOVE:
        rest.append("comment" / FixedSized(_comment_size, NullTerminated(TEXT, require=False)))
    stored = Struct(first, *(if_bytes_remain(field.name, field.subcon) for field in rest))
    return head + Struct("moves" / run_of(stored))
