"""Building blocks that every version shares, and two ways to parse quickly."""

from __future__ import annotations

import sys
from array import array
from collections.abc import Callable
from io import SEEK_CUR
from itertools import takewhile
from typing import Any, TypeVar

from construct import (  # isort: skip
    Construct, ConstructError, FixedSized, FocusedSeq, GreedyRange, GreedyString, If, Int8ub,
    NullTerminated, Prefixed, Struct, Terminated, stream_iseof,
)  # fmt: skip

ENCODING = "mac_roman"
RESULT_CODES = {"*": 1, "1/2-1/2": 2, "1-0": 3, "0-1": 4}
NO_ELO = -1

TEXT = GreedyString(ENCODING)
PASCAL_TEXT = Prefixed(Int8ub, TEXT)

T = TypeVar("T")


def c_text(size: int) -> Construct[str, str]:
    """Text that ends at its first NUL. What follows is leftover memory, and is never shown."""
    return FixedSized(size, NullTerminated(TEXT, require=False))


def pascal_text(size: int) -> Construct[str, str]:
    """A length byte and its text, in a field of `size` bytes."""
    return FixedSized(size, PASCAL_TEXT)


def exactly(value: Construct[Any, Any]) -> Construct[Any, Any]:
    """`value`, which must use up its bytes."""
    return FocusedSeq("value", "value" / value, Terminated)


def run_of(item: Construct[Any, Any]) -> Construct[Any, Any]:
    """Items up to the last byte. A bare `GreedyRange` would stop at a bad one without a word."""
    return exactly(GreedyRange(item))


def if_bytes_remain(name: str, value: Construct[Any, Any]) -> Construct[Any, Any]:
    """A last field that may be left out. `Optional` would also leave out one that is damaged."""

    def is_there(this: Any) -> bool:
        return not stream_iseof(this._io) if this._parsing else bool(this[name])

    return name / If(is_there, value)


def upcoming(this: Any) -> bytes:
    """Return the bytes that a schema has yet to parse, for a field that only they can size."""
    rest: bytes = this._io.read()
    this._io.seek(-len(rest), SEEK_CUR)
    return rest


def offset_of(struct: Struct, name: str) -> int:
    """Where a field starts."""
    return sum(field.sizeof() for field in takewhile(lambda f: f.name != name, struct.subcons))


def parse(schema: Construct[Any, Any], data: bytes) -> Any:
    """The parsed value, or None if `data` does not fit: here damage is no exception."""
    try:
        return schema.parse(data)
    except ConstructError:
        return None


class Memo(dict[bytes, T]):
    """`memo[data]` is `read(data)`. Heads, names and dates recur, and `construct` is slow.

    It forgets all when it is full, which makes a hit far cheaper than `lru_cache`'s.
    """

    def __init__(self, read: Callable[[bytes], T]) -> None:
        self._read = read

    def __missing__(self, data: bytes) -> T:
        if len(self) >= 1 << 16:
            self.clear()
        value = self[data] = self._read(data)
        return value


def column(entry: Struct, name: str, table: bytes) -> array[int]:
    """One unsigned field of every `entry` in `table`, without parsing each of a million."""
    width, offset = getattr(entry, name).sizeof(), offset_of(entry, name)
    whole_entries = len(table) - len(table) % entry.sizeof()
    return numbers(width, table[:whole_entries])[offset // width :: entry.sizeof() // width]


def numbers(width: int, data: bytes) -> array[int]:
    """What `GreedyRange` gives for unsigned numbers of 2 or 4 bytes, a hundred times as fast."""
    values = array({2: "H", 4: "I"}[width], data[: len(data) - len(data) % width])
    if sys.byteorder == "little":
        values.byteswap()
    return values
