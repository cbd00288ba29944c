"""Collections (`∑GC5`) and game records (`∑GM5`) of Sigma Chess 5 and 6.

A record is an info block, a move block and, if bytes remain, an annotation block. Each part is
declared with its head apart, so that a reader can step past one that is damaged.
"""

from __future__ import annotations

from typing import Any

from construct import (
    Array,
    BitsInteger,
    BitStruct,
    Byte,
    Construct,
    Flag,
    FocusedSeq,
    GreedyBytes,
    If,
    Int16sb,
    Int16ub,
    Int32ub,
    Mapping,
    Nibble,
    Padding,
    Prefixed,
    Struct,
    Terminated,
    this,
)

from sigmaconv.formats.common.fields import RESULT_CODES, TEXT, c_text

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
    "result_counts" / Int32ub[5],  # By result code; stale after editing.
    "map_start" / Int32ub,
    "map_end" / Int32ub,  # Spare room included; need not be a multiple of 8.
    "records_start" / Int32ub,
    "records_end" / Int32ub,
    "file_size" / Int32ub,
)

MAP_ENTRY = Struct("position" / Int32ub, "size" / Int16ub, Padding(2))

BLOCK_SIZE = Int16ub  # Counts its own two bytes.
BLOCK = Prefixed(BLOCK_SIZE, GreedyBytes, includelength=True)

# The info block: fields, each a head and a value.

FIELD_HEAD = BitStruct("tag" / BitsInteger(6), "size" / BitsInteger(10))  # Counts the head.

HEADING_TYPE_CODES = {"none": 0, "game_no": 1, "chapter": 2, "section": 3}

LAYOUT_FLAGS = BitStruct(
    Padding(4),
    "hide_info" / Flag,
    "page_break" / Flag,
    "heading_type" / Mapping(BitsInteger(2), HEADING_TYPE_CODES),
)

LAYOUT = Struct("flags" / LAYOUT_FLAGS, "heading" / TEXT)


def _alone(value: Construct[Any, Any]) -> Construct[Any, Any]:
    return FocusedSeq("value", "value" / value, Terminated)


FIELDS: dict[int, tuple[str, Construct[Any, Any]]] = {
    1: ("white", TEXT),
    2: ("black", TEXT),
    3: ("event", TEXT),
    4: ("site", TEXT),
    5: ("date", TEXT),
    6: ("round", TEXT),
    7: ("result", _alone(Mapping(Byte, RESULT_CODES))),
    8: ("white_elo", _alone(Int16sb)),
    9: ("black_elo", _alone(Int16sb)),
    10: ("eco", TEXT),
    12: ("annotator", TEXT),
    40: ("layout", LAYOUT),
}

# The move block: a head, perhaps a set-up position, then the packed moves.

MOVES_HEAD = BitStruct(
    Padding(5),
    "size" / BitsInteger(11),  # Of the whole block.
    "has_setup" / Flag,
    "black_first" / Flag,
    "castling" / Nibble,  # 1 K, 2 Q, 4 k, 8 q; may be set with king or rook away from home.
    "plies" / BitsInteger(10),
)

NO_EN_PASSANT = 0x08
NO_KING = 0x88  # Any square off the board.

PIECE = BitStruct(
    "kind" / BitsInteger(2),  # N, B, R, Q
    "square" / BitsInteger(6),  # rank × 8 + file
)

ARMY = Struct(
    "count" / BitStruct("pawns" / Nibble, "pieces" / Nibble),
    "pawns" / Array(this.count.pawns, Byte),  # rank × 16 + file, as are the kings
    "pieces" / Array(this.count.pieces, PIECE),
)

SETUP = Struct(
    "clocks" / BitStruct("halfmove_clock" / BitsInteger(7), "move_number" / BitsInteger(9)),
    "en_passant_file" / Byte,
    "kings" / Byte[2],  # White's first, as with the armies.
    "armies" / ARMY[2],
)

SETUP_AND_MOVES = Struct("setup" / SETUP, "bits" / GreedyBytes)

# The annotation block: entries, each a head and `text_length` bytes of text.

ANNOTATION_HEAD = BitStruct(
    "has_glyph" / Flag,
    "has_text" / Flag,
    "reserved" / Nibble,  # Meant for variations, and never written.
    "ply" / BitsInteger(10),
    "glyph" / If(this.has_glyph, BitsInteger(8)),
    "text_length" / If(this.has_text, BitsInteger(16)),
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
