"""Opening libraries: tables of hashes (`∑LB6`, `∑LB5`), and move trees (`∑LBX`, `∑LIB`)."""

from construct import Array, Byte, Const, FixedSized, If, Int16ub, Int32ub, Padding, Struct, this

from sigmaconv.formats.common.fields import PASCAL_TEXT, c_text, run_of

# Four tables follow, each sorted by hash: positions, then notes, White to move before Black.
COUNTS = Struct("file_size" / Int32ub, "positions" / Int32ub[2], "notes" / Int32ub[2])

LB6_HEADER = Struct("description" / c_text(1024), "flags" / Int32ub, Padding(128)) + COUNTS
LB5_HEADER = COUNTS

LB6_POSITION = Struct("hash" / Int32ub, "verdict" / Int32ub)
VERDICT_MASK = 0x0F  # The other bits of that field mean nothing.
LB5_POSITION = Struct("hash" / Int32ub)
NOTE = Struct("hash" / Int32ub, "eco" / c_text(8), "comment" / c_text(36))


def tables(position: Struct) -> Struct:
    """Return the schema of what follows the header."""
    return Struct(
        "white_positions" / Array(lambda this: this.positions[0], position),
        "black_positions" / Array(lambda this: this.positions[1], position),
        "white_notes" / Array(lambda this: this.notes[0], NOTE),
        "black_notes" / Array(lambda this: this.notes[1], NOTE),
    )


# A tree is its moves, depth first. The flags lie between the bits of a version 4 move.
TREE_MOVE = Int16ub
HAS_SIBLING, IS_LEAF, DO_NOT_PLAY, HAS_NOTE = 0x8000, 0x0800, 0x0080, 0x0008

TREE_NOTE = Struct(
    "words" / Byte,  # Of 16 bits, counting the whole note.
    "type" / Byte,
    "text" / FixedSized(2 * this.words - 4, PASCAL_TEXT),
    "words_again" / Byte,
    "end" / Const(8, Byte) * "08",
)
TREE = "tree" / run_of(Struct("move" / TREE_MOVE, "note" / If(this.move & HAS_NOTE, TREE_NOTE)))
