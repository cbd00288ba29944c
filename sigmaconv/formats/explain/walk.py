"""The one walk of a schema: `construct` parses with a copy whose fields note where they lay."""

from collections.abc import Iterator
from copy import copy
from dataclasses import replace
from functools import lru_cache
from io import BytesIO
from typing import Any

import construct as c
from construct.core import BytesIOWithOffsets

from sigmaconv.formats.common.fields import TEXT
from sigmaconv.model.macfile import Data
from sigmaconv.model.rows import Kind, Row

_HOLDERS: tuple[type, ...] = c.Struct, c.FocusedSeq, c.IfThenElse, c.Switch, c.Array, c.GreedyRange
_SIZERS = c.Prefixed, c.FixedSized, c.Aligned, c.NullTerminated
_KINDS: dict[Any, Kind] = {TEXT: "text", c.GreedyBytes: "unexplained"}
_MOST_MISSING = 1 << 17


def walk(schema: Any, data: Data, start: int, end: int, name: str = "") -> Iterator[Row]:
    """Yield the rows from `start` on, up to `end`, a fault, or the end of the file."""
    # Zeros stand in for what is cut off, or `construct` would not enter the last block.
    filled = data[start:end] + bytes(min(max(end - len(data), 0), _MOST_MISSING))
    stream, rows = BytesIOWithOffsets(filled, BytesIO(), start), list[Row]()
    try:
        (name / _noting(schema) if name else _noting(schema)).parse_stream(stream, rows=rows)
        rows.append(Row(stream.tell(), 0, ""))  # So that any padding before it gets a row.
    except c.ConstructError as error:
        expected = error if isinstance(error, _MisfitError) else "what fits the size of its block"
        found = (data[rows[-1].offset : rows[-1].end][:8] if rows else b"").hex(" ")
        rows[-1:] = [replace(row, fault=f"expected {expected}, found {found}") for row in rows[-1:]]
    for row in rows:
        if skipped := data[start : row.offset]:
            yield Row(start, len(skipped), f"{name}.padding".lstrip("."), "leftover", skipped)
        if stored := data[row.offset : row.end]:
            if len(stored) < row.size:
                fault = f"expected {row.size:,} bytes, found {len(stored):,} and the file's end"
                text = TEXT.parse(stored) if row.kind == "text" else None
                row = replace(row, size=len(stored), value=text, fault=fault)
            yield replace(row, data=stored)
        start, name = row.end, row.field.rpartition(".")[0]


@lru_cache(maxsize=256)
def _noting(schema: Any) -> Any:
    """Return a copy of `schema` in which each field that holds no others is a `_Field`."""
    if not (isinstance(schema, _HOLDERS + _SIZERS) or schema.name):
        return _Field(schema)
    twin = copy(schema)
    for part, held in vars(schema).items():
        if isinstance(held, c.Construct):
            setattr(twin, part, "size" / _noting(held) if part == "lengthfield" else _noting(held))
        elif part == "subcons":
            twin.subcons = list(map(_noting, held))
        elif part == "cases":
            twin.cases = {key: _noting(case) for key, case in held.items()}
    if isinstance(schema, c.Array | c.GreedyRange):
        twin.subcon = _Item(twin.subcon)
    return twin


class _Item(c.Subconstruct):  # type: ignore[type-arg]
    def _parse(self, stream: Any, context: Any, path: str) -> Any:
        return self.subcon._parsereport(stream, context, f"{path}[{context._index}]")


class _Field(c.Subconstruct):  # type: ignore[type-arg]
    def _parse(self, stream: Any, context: Any, path: str) -> Any:
        schema, rows, start, value = self.subcon, context._params.rows, stream.tell(), None
        try:
            value = schema._parsereport(stream, context, path)
        except (c.CheckError, c.ConstError, c.MappingError):
            raise _MisfitError(schema.docs) from None
        finally:
            is_new = not rows or rows[-1].end <= start  # `GreedyRange` goes back after a fault.
            if is_new and stream.tell() > start and not isinstance(schema, c.Padded):
                # A schema says "value" for whatever its parent stands for.
                field = path.replace(" -> value", "").replace(" -> ", ".").partition(".")[2]
                kind, size = _KINDS.get(schema, "field"), stream.tell() - start
                rows.append(Row(start, size, field, kind, value=_plain(value)))
        return value


class _MisfitError(c.ExplicitError):
    """A field is not what its `docs` say. `GreedyRange` does not swallow this kind of error."""


def _plain(value: Any) -> Any:
    """Return a parsed value in Python's own types."""
    if isinstance(value, dict):
        return {str(name): _plain(each) for name, each in value.items() if name[0] != "_"}
    return next((kind(value) for kind in (bool, int, str) if isinstance(value, kind)), None)
