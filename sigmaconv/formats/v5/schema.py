"""The bytes of Sigma Chess 5 and 6: `RECORD`, which is one game, and `COLLECTION`.

These parse and build; docs/format.md has the same tables in prose. All numbers are big-endian.

The reader and the writer use the parts of `RECORD` and remember those that recur, which is ten
times as fast. Each part has its head declared apart, so that the reader can step past damage.
"""

from __future__ import annotations

from typing import Any

from construct import (  # isort: skip
    Array, BitsInteger, BitStruct, Byte, Check, Construct, ExprAdapter, FixedSized, Flag,
    GreedyBytes, If, Int16sb, Int16ub, Int32ub, Mapping, Nibble, Padding, Pointer, Prefixed,
    Rebuild, Struct, Switch, Terminated, len_, obj_, this,
)  # fmt: skip

from sigmaconv.formats.common.fields import (
    RESULT_CODES,
    TEXT,
    c_text,
    exactly,
    if_bytes_remain,
    run_of,
)

# The info block: fields, each a tag, a size and a value.

LAYOUT_FLAGS = BitStruct(
    Padding(4),
    "hide_info" / Flag,
    "page_break" / Flag,
    "heading_type" / Mapping(BitsInteger(2), {"none": 0, "game_no": 1, "chapter": 2, "section": 3}),
)

FIELDS: dict[int, tuple[str, Construct[Any, Any]]] = {
    1: ("white", TEXT),
    2: ("black", TEXT),
    3: ("event", TEXT),
    4: ("site", TEXT),
    5: ("date", TEXT),
    6: ("round", TEXT),
    7: ("result", exactly(Mapping(Byte, RESULT_CODES) * "a result from 1 to 4")),
    8: ("white_elo", exactly(Int16sb)),
    9: ("black_elo", exactly(Int16sb)),
    10: ("eco", TEXT),
    12: ("annotator", TEXT),
    40: ("layout", Struct("flags" / LAYOUT_FLAGS, "heading" / TEXT)),
}


def _field_size(head: Any) -> int:
    return FIELD_HEAD.sizeof() + len(_VALUE.build(head._.value, head=head))


TAG_BITS = 6
_VALUE = Switch(this.head.tag, {tag: name / v for tag, (name, v) in FIELDS.items()}, GreedyBytes)
FIELD_HEAD = BitStruct(
    "tag" / BitsInteger(TAG_BITS), "size" / Rebuild(BitsInteger(10), _field_size)
)
FIELD = Struct(
    "head" / FIELD_HEAD,
    "value" / FixedSized(this.head.size - FIELD_HEAD.sizeof(), _VALUE),
)

# The move block: a head, perhaps a set-up position, then the moves as `moves.codes` packs them.

MOVES_HEAD = BitStruct(
    "has_setup" / Flag,
    "black_first" / Flag,
    "castling" / Nibble,  # 1 K, 2 Q, 4 k, 8 q; may be set with king or rook away from home.
    "plies" / BitsInteger(10),
)

PIECE = BitStruct(
    "kind" / BitsInteger(2),  # N, B, R, Q
    "square" / BitsInteger(6),  # rank × 8 + file
)

COUNTS = BitStruct(
    "pawns" / Rebuild(Nibble, len_(this._.pawns)), "pieces" / Rebuild(Nibble, len_(this._.pieces))
)

ARMY = Struct(
    "count" / COUNTS,
    "pawns" / Array(this.count.pawns, Byte),  # rank × 16 + file, as are the kings
    "pieces" / Array(this.count.pieces, PIECE),
)

NO_EN_PASSANT = 0x08
NO_KING = 0x88  # Any square off the board.

SETUP = Struct(
    "clocks" / BitStruct("halfmove_clock" / BitsInteger(7), "move_number" / BitsInteger(9)),
    "en_passant_file" / Byte,
    "kings" / Byte[2],  # White's first, as with the armies.
    "armies" / ARMY[2],
)

MOVES = Struct("head" / MOVES_HEAD, "setup" / If(this.head.has_setup, SETUP), "bits" / GreedyBytes)

# The annotation block: for some plies, a glyph, a text or both.

ANNOTATION_HEAD = BitStruct(
    "has_glyph" / Flag,
    "has_text" / Flag,
    "reserved" / Nibble,  # Meant for variations, and never written.
    "ply" / BitsInteger(10),  # 0 is before the first move.
)
TEXT_LENGTH = Int16ub

ANNOTATION = Struct(
    "head" / ANNOTATION_HEAD,
    Check((this.head.has_glyph | this.head.has_text) & (this.head.reserved == 0))
    * "the head of a glyph or a text",
    "glyph" / If(this.head.has_glyph, Byte),
    "text" / If(this.head.has_text, Prefixed(TEXT_LENGTH, TEXT)),
)

# A record, which is also a whole `∑GM5` file. The size of each block counts its own two bytes.

BLOCK_SIZE = Int16ub
MOVES_SIZE: Construct[int, int] = ExprAdapter(BLOCK_SIZE, obj_ & 0x7FF, obj_)  # The low 11 bits.

RECORD = Struct(
    "info" / Prefixed(BLOCK_SIZE, run_of(FIELD), includelength=True),
    "moves" / Prefixed(MOVES_SIZE, MOVES, includelength=True),
    if_bytes_remain("annotations", Prefixed(BLOCK_SIZE, run_of(ANNOTATION), includelength=True)),
    Terminated,
)

# A collection (`∑GC5`). The map is in the book's order; the records lie in any, among dead ones.

VERSION = 0x0500

HEADER = Struct(
    "version" / Int16ub,
    "title" / c_text(51),
    "author" / c_text(51),
    "description" / c_text(1001),
    Padding(3),
    "flags" / BitStruct(Padding(31), "publishing" / Flag),
    "game_count" / Int32ub,
    "game_bytes" / Int32ub,  # The real tutorial says 189, for some 20,000.
    "result_counts" / Int32ub[5],  # By result code; deleting a game does not lower them.
    "map_start" / Int32ub,
    "map_end" / Int32ub,  # Spare room included; need not be a multiple of 8.
    "records_start" / Int32ub,
    "records_end" / Int32ub,
    "file_size" / Int32ub,
)

MAP_ENTRY = Struct("position" / Int32ub, "size" / Int16ub, Padding(2))

_MAPPED_RECORD = Pointer(
    lambda this: this.map[this._index].position,
    FixedSized(lambda this: this.map[this._index].size, RECORD),
)

COLLECTION = Struct(
    "header" / HEADER,
    "map" / Array(this.header.game_count, MAP_ENTRY),
    "records" / Array(this.header.game_count, _MAPPED_RECORD),
)

# What Sigma itself can hold.

MAX_GAMES = 1_000_000
MAX_FILE_BYTES = 1 << 31
MAX_RECORD_BYTES = 64_000
MAX_PLIES = 799
MAX_CHARACTERS = {
    **dict.fromkeys(["white", "black", "event", "site", "annotator", "heading"], 50),
    **dict.fromkeys(["date", "round", "eco"], 10),
    "title": 50,
    "author": 50,
    "description": 1000,
    "comment": 29_999,
}

# What it can hold, but overruns a buffer when it shows.

MAX_SHOWN_CHARACTERS = 9_999
MAX_SHOWN_LINES = 1_000
MAX_SHOWN_PIECES = 16
