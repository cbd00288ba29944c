"""What the rows of a walk mean in chess: squares, pieces, glyphs and moves."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

import chess

from sigmaconv.model.game import Game, first_ply, numbered
from sigmaconv.model.rows import Row
from sigmaconv.moves.codes import PROMOTIONS
from sigmaconv.moves.packed import Packed, trace
from sigmaconv.moves.positions import from_0x88
from sigmaconv.sidelines.glyphs import GLYPHS

_MOVE_AS_SQUARES = re.compile(r"(moves\[\d+\](\.origin)?|\.move)$")


def in_words(rows: Iterable[Row], moves: Iterable[tuple[int, str]] = ()) -> Iterator[Row]:
    """Give each row its meaning. `moves` are the ply and SAN of those stored as squares."""
    remaining = iter(moves)
    for row in rows:
        if _MOVE_AS_SQUARES.search(row.field) and (move := next(remaining, None)):
            yield replace(row, value=move[1], meaning=numbered(*move))
        else:
            say = _MEANINGS.get(row.field.rpartition(".")[2].partition("[")[0], _as_text)
            yield row if row.value is None else replace(row, meaning=say(row.value))


def of_game(rows: Iterable[Row], game: Game) -> Iterator[Row]:
    """Give a record's rows their meanings, and each packed move a row."""
    head: Any = None
    for row in in_words(rows, enumerate((move.san for move in game.moves), first_ply(game))):
        head = row.value if row.field == "moves.head" else head
        if row.field == "moves.bits" and row.data:
            yield from _unpacked(row, Packed(row.data, head["plies"], game.fen), game)
        else:
            yield row


def _unpacked(block: Row, packed: Packed, game: Game) -> Iterator[Row]:
    """Yield a row a move. A byte goes to its first move, but an illegal move keeps its last."""
    found = list(islice(trace(packed), len(game.moves) + 1))
    limit = found[-1].end - 1 if found and not found[-1].move else block.size
    start, first = 0, first_ply(game)
    for ply, (digits, end, piece, _, move) in enumerate(found):
        san = move.san if move else None
        data = packed.bits[start : min(end, limit) if san else end]
        index, *codes = (int(each, 2) for each in digits)
        said = f"{numbered(first + ply, san or '?')}: piece {index} ({piece})"
        said += "".join(map(", {} {}".format, ("code", "promotion"), codes))
        field, bits = f"{block.field}[{ply}]", " ".join(digits)
        yield Row(block.offset + start, len(data), field, "field", data, san, said, bits)
        start += len(data)
    if rest := packed.bits[start:]:
        yield Row(block.offset + start, len(rest), "moves.unexplained", "unexplained", rest)


def _as_text(value: Any) -> str:
    """Return a value in words. Of bit fields, name only those that are set."""
    if not isinstance(value, dict):
        return str(value)
    shown = ((name, each) for name, each in value.items() if each or name in ("ply", "plies"))
    return ", ".join(name if each is True else f"{name} {each}" for name, each in shown)


def _square(byte: int) -> str:
    return "no square" if (square := from_0x88(byte)) is None else chess.square_name(square)


_MEANINGS: dict[str, Callable[[Any], str]] = {
    **dict.fromkeys(["kings", "pawns", "origin", "target", "en_passant"], _square),
    **dict.fromkeys(["version", "hash"], "{:#06x}".format),
    "pieces": lambda p: (
        f"{chess.piece_name(PROMOTIONS[p['kind']])} {chess.square_name(p['square'])}"
    ),
    "glyph": lambda number: GLYPHS.get(number, str(number)),
}
