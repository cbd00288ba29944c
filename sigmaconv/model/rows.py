"""A row of an explained file: some bytes, and what they are."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

Kind = Literal["field", "text", "unexplained", "leftover", "skipped"]
Value = int | str | dict[str, int | str] | None


class Scope(NamedTuple):
    """What is to be shown of a file: the arguments of `explain`."""

    game: int | None
    show_all: bool
    include_deleted: bool
    no_text: bool


@dataclass(frozen=True, slots=True)
class Row:
    """Some bytes of a file, as `explain` shows them.

    Attributes:
        offset, size: Where they lie. A move that needs no further byte has size 0.
        field: Their place in the schema, such as `"info[0].white"`, or else what they are.
        kind: `"field"`; `"text"`; `"unexplained"` inside a record; `"leftover"`, which may be
            deleted games or memory; or `"skipped"`, for what a large file goes on with.
        data: The bytes, or None if they are hidden.
        value: A number, a text, a move's SAN, or bit fields by name; None if hidden or unknown.
        meaning: The value in words.
        bits: A packed move's bits: its piece, its code, and any promotion.
        game: The number of the game whose record they belong to, or None.
        fault: What is wrong here; empty if nothing is.
    """

    offset: int
    size: int
    field: str
    kind: Kind = "field"
    data: bytes | None = None
    value: Value = None
    meaning: str = ""
    bits: str = ""
    game: int | None = None
    fault: str = ""

    @property
    def end(self) -> int:
        return self.offset + self.size
