"""The info block of a version 5 record: players, event, result and layout."""

from functools import lru_cache
from typing import Any, NamedTuple

from sigmaconv.readers.draft import Draft
from sigmaconv.readers.text import CONTROLS, FILLER, mend
from sigmaconv.schemas import v5
from sigmaconv.schemas.common import ENCODING, NO_ELO, memoised, parse

_HEAD = v5.FIELD_HEAD.sizeof()
_parse_head = memoised(v5.FIELD_HEAD)


class Field(NamedTuple):
    tag: int
    values: dict[str, Any]
    """By the model's names. Empty for an unknown tag, and for a value that makes no sense."""
    bytes_lost: int = 0


def read_info(data: bytes, start: int, end: int, draft: Draft) -> None:
    """Read the fields between two offsets, stepping over any damage."""
    at, fields = start, draft.fields
    while at < end:
        size = _field_size(data[at : at + _HEAD])
        if not size or at + size > end or at + _HEAD > len(draft.stored.data):
            draft.lose("damaged_tags", "some of its tags are destroyed", at)
            at = next((q for q in range(at + 1, end) if are_sound(data, q, end)), end)
            continue
        field = _field(data[at : at + size])
        if field.values and not field.bytes_lost and fields.keys().isdisjoint(field.values):
            # A number whose last byte is the first of a hole would be another number.
            if data[at + size - 1] not in b"\x00\xf6" or not _opens_hole(data, at + size - 1):
                fields.update(field.values)
        else:
            _read_odd_field(field, data[at + _HEAD : at + size], at, draft)
        at += size


def are_sound(data: bytes, start: int, end: int) -> bool:
    """Whether exactly these bytes are fields as Sigma writes them: known, in order, and clean."""
    return sound_until(data, start, end) == end


def sound_until(data: bytes, start: int, end: int) -> int:
    at, last_tag = start, 0
    while (size := _field_size(data[at : at + _HEAD])) and at + size <= min(end, len(data)):
        field = _field(data[at : at + size])
        texts = "".join(value for value in field.values.values() if isinstance(value, str))
        if not field.values or field.tag <= last_tag or field.bytes_lost:
            break
        if CONTROLS.search(texts.encode()):
            break
        at, last_tag = at + size, field.tag
    return at


def _opens_hole(data: bytes, at: int) -> bool:
    return data[at : at + 1 + _HEAD] == data[at : at + 1] * (1 + _HEAD)


def _read_odd_field(field: Field, value: bytes, at: int, draft: Draft) -> None:
    name = v5.FIELDS[field.tag][0] if field.tag in v5.FIELDS else None
    shown = FILLER.sub(b"", value).decode(ENCODING)
    if name is None:
        draft.warn("unknown_tag", f"skipped the unknown tag {field.tag}, holding {shown!r}", at)
    elif not field.values:
        draft.lose("damaged_tags", f"its {name} is unreadable", at)
    elif not draft.fields.keys().isdisjoint(field.values):
        draft.lose("damaged_tags", f"it has a second {name}, {shown!r}, which is left out", at)
    else:
        draft.fields.update(field.values)
        draft.lose("text_gap", f"part of the tag {name} is lost; the gap is marked", at)


@lru_cache(maxsize=1 << 12)
def _field_size(head: bytes) -> int:
    """0 unless this can be the head of a field."""
    parsed = _parse_head(head)
    return parsed.size if parsed and parsed.tag and parsed.size >= _HEAD else 0


@lru_cache(maxsize=1 << 15)
def _field(data: bytes) -> Field:
    tag = _parse_head(data[:_HEAD]).tag
    name, schema = v5.FIELDS.get(tag, ("", None))
    value = parse(schema, data[_HEAD:]) if schema else None
    if value is None:
        return Field(tag, {})
    if name == "layout":
        heading, lost = mend(value.heading)
        layout = {
            "heading": heading,
            "heading_type": value.flags.heading_type,
            "page_break": value.flags.page_break,
            "include_info": not value.flags.hide_info,
        }
        return Field(tag, layout, lost)
    if isinstance(value, str):
        text, lost = mend(value)
        return Field(tag, {name: text}, lost)
    return Field(tag, {name: None if value == NO_ELO else value})
