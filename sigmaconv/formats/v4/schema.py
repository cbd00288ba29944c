"""Game records (`∑GMX`) of Sigma Chess 3 and 4, and the map of a version 4 collection (`∑GCX`).

A record is a run of packets, and `PACKETS` says what each holds. As with version 5, the reader uses
the parts of `RECORD`, so that it can step past a damaged one.
"""

from __future__ import annotations

import re
from typing import Any

from construct import (  # isort: skip
    Aligned, Array, Bytes, Check, Const, Construct, Enum, FixedSized, FlagsEnum, GreedyBytes, If,
    Int16sb, Int16ub, Int32ub, Padding, Prefixed, Struct, Switch, this,
)  # fmt: skip

from sigmaconv.formats.common.fields import (
    PASCAL_TEXT,
    RESULT_CODES,
    TEXT,
    if_bytes_remain,
    pascal_text,
    run_of,
    upcoming,
)

STRING = Aligned(2, PASCAL_TEXT)  # The padding is a leftover byte.

SIZE = Struct("size" / Int32ub, "version" / Int16ub)  # The size is the whole record's.

# Of the four kinds of heading, the lowest bit that is set counts.
LAYOUT = Struct(
    "heading" / STRING,
    "flags"
    / FlagsEnum(Int32ub, chapter=1, section=2, game_no=4, none=8, show_info=0x10, page_break=0x20),
)

INFO = Struct(
    "event" / STRING,
    "site" / STRING,
    "date" / STRING,
    "round" / STRING,
    "white" / STRING,
    "black" / STRING,
    "white_elo" / Int16sb,
    "black_elo" / Int16sb,
    "result" / Enum(Int16ub, **RESULT_CODES),
    if_bytes_remain("comment", PASCAL_TEXT),
)

BLACK = 0x10  # As the side to move, and added to a piece on the board.
BOARD = Bytes(64)  # a1 to h8: 0 for empty, 1 to 6 for P N B R Q K.

POSITION = Struct(
    "side_to_move" / Int16ub,
    "castling" / Int16ub,  # 1 K, 2 Q, 4 k, 8 q
    "en_passant" / Int16sb,  # rank × 16 + file, or -1
    "halfmove_clock" / Int16ub,
    "move_number" / Int16ub,
    "board" / BOARD,
)

START = Struct("has_setup" / Int16ub, "position" / If(this.has_setup, POSITION))

# A byte for each ply from ply 1.
GLYPHS = Struct("count" / Int16ub, "glyphs" / Bytes(this.count))
GLYPH_MASK = 0x07

# Each move is from × 256 + to. The reader holds them against the count.
MOVES = Struct("ply_on_screen" / Int16ub, "count" / Int16ub, "moves" / Array(this.count, Int16ub))

ANNOTATION_HEAD = Struct(
    "size" / Int16ub,  # Even, and counts the head.
    "ply" / Int16ub,
    "lines" / Int16ub,
    "text_length" / Int16ub,
)


def line_starts_size(head: Any, body: bytes) -> int:
    """Sigma's reader and its source's comment disagree on whether these come before the text."""
    size: int = 2 * head.lines
    return size if len(body) - head.text_length >= size and body[:1] == b"\0" else 0


_ANNOTATION_BODY = Struct(
    *ANNOTATION_HEAD.subcons[1:],
    "line_starts" / Bytes(lambda this: line_starts_size(this, upcoming(this))),
    "text" / FixedSized(this.text_length, TEXT),
)
ANNOTATION = Prefixed(ANNOTATION_HEAD.size, _ANNOTATION_BODY, includelength=True)

PACKETS: dict[bytes, Construct[Any, Any]] = {
    b"SIZE": SIZE,  # Always the first.
    b"cinf": LAYOUT,  # Optional, as are the glyphs and the annotations.
    b"INFO": INFO,
    b"INIT": START,
    b"gmfl": GLYPHS,
    b"MOVE": MOVES,
    b"ann ": run_of(ANNOTATION),
}

PACKET_HEAD = Struct("type" / Bytes(4), "size" / Int32ub)
_NAMED: dict[bytes, Any] = {kind: kind.decode().strip() / data for kind, data in PACKETS.items()}
PACKET_TYPE = re.compile(rb"[ -~]{4}")
PACKET = Struct(
    PACKET_HEAD.type,
    Check(lambda this: bool(PACKET_TYPE.fullmatch(this.type))) * "four letters",
    PACKET_HEAD.size,
    "value" / Aligned(2, FixedSized(this.size, Switch(this.type, _NAMED, GreedyBytes))),
)
RECORD = "packets" / run_of(PACKET)

MAGIC = PACKET_HEAD.build({"type": b"SIZE", "size": SIZE.sizeof()})
RECORD_HEAD = Const(MAGIC) + SIZE

# A collection's data fork holds records. Its resource fork holds this header, then the map.

MAP_RESOURCE = (b"\xb7CMP", 0)
MAP_VERSION = 0x0100

MAP_HEADER = Struct(
    "version" / Int16ub,
    "title" / pascal_text(32),
    "author" / pascal_text(32),
    "description" / pascal_text(256),
    "flags" / Int32ub,
    Padding(4),
    "game_count" / Int32ub,
    Padding(406),
)

MAP_ENTRY = Struct("position" / Int32ub, "size" / Int32ub)
