"""Games of Sigma Chess 2 and earlier (`∑GAM`, `XLGM`, `CHGM`): a head, moves, an end mark."""

import re

from construct import Byte, Computed, Const, Padding, Struct

from sigmaconv.formats.common.fields import pascal_text
from sigmaconv.formats.v4.schema import BOARD

SHORT_MOVE = Struct("origin" / Byte, "target" / Byte, "kind" / Byte)
LONG_MOVE = SHORT_MOVE + Padding(1)
# That fourth byte is the NUL that ends a comment, which stands before the move and is mostly empty.
COMMENT = re.compile(rb"([^\x00-\x08\x0e-\x1f]*)\x00")

PLAIN, KINGSIDE, QUEENSIDE, EN_PASSANT = 0, 0x20, 0x40, 0x80  # Any other kind is a new piece.
OFF_BOARD = 0x88  # An origin with one of these bits is the end mark.

POSITION = Struct("side_to_move" / Byte, "board" / BOARD)

HEAD_0 = Struct(Const(b"\0"), "has_setup" / Computed(True), "position" / POSITION)
HEAD_1 = Struct(Const(b"\1"), "has_setup" / Computed(False))
HEAD_2 = Struct(
    Const(b"\2"),
    Padding(1),
    "white" / pascal_text(64),
    "black" / pascal_text(64),
    "has_setup" / Byte,
    "position" / POSITION,  # Present, but meaningless, without a set-up.
)

LAYOUTS = {b"\0": (HEAD_0, SHORT_MOVE), b"\1": (HEAD_1, SHORT_MOVE), b"\2": (HEAD_2, LONG_MOVE)}
"""The head and the move, by the file's first byte."""
