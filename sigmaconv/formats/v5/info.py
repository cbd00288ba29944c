"""The info block of a version 5 record: players, event, result and layout."""

from functools import cache, partial
from typing import Any

from sigmaconv.formats.common.draft import Draft
from sigmaconv.formats.common.fields import ENCODING, NO_ELO, Memo, parse
from sigmaconv.formats.common.holes import CONTROLS, FILL_BYTES, FILLER, LETTERS_IN_ANY_SCRIPT, mend
from sigmaconv.formats.v5 import schema as v5

LONGEST_INFO = 1024
"""Sigma's longest info block has some 400 bytes."""

_FIRST_FIELD = v5.BLOCK_SIZE.sizeof()
_HEAD = v5.FIELD_HEAD.sizeof()

Field = tuple[int, dict[str, Any], bool]
"""The tag; the values by the model's names, if it is known and they make sense; whether clean."""


def read_info(data: bytes, end: int, draft: Draft) -> None:
    """Read a record's fields up to `end`, stepping over any damage."""
    at, fields, last_tag = _FIRST_FIELD, draft.fields, 0
    parsed = _fields(draft.letters)
    present = min(end, len(draft.raw.data))
    while at < end:
        after = at + _SIZES[data[at : at + _HEAD]]
        if not at + _HEAD <= after <= end or at + _HEAD > present:
            at = _step_past_damage(data, at, end, draft)
            continue
        tag, values, is_clean = parsed[data[at:after]]
        if is_clean and tag > last_tag:
            ends_in_hole = data[after - 1] in FILL_BYTES and _opens_hole(data, after - 1)
            if not ends_in_hole:  # Otherwise drop it: filler may have changed its last byte.
                fields |= values
        else:
            _read_odd_field(data[at:after], at, draft)
        at, last_tag = after, tag if tag > last_tag else last_tag


def are_sound(data: bytes, start: int, end: int, letters: bytes = LETTERS_IN_ANY_SCRIPT) -> bool:
    """Whether exactly these bytes are fields as Sigma writes them: known, in order, and clean.

    Files and records are found before their script is known, so by default any will do.
    """
    return sound_until(data, start, end, letters) == end


def sizes_lead_to(record: bytes, end: int) -> bool:
    """Return whether the sizes of the fields add up to `end`: a quick look that parses no value."""
    at = _FIRST_FIELD
    while at < end and (size := _SIZES[record[at : at + _HEAD]]):
        at += size
    return at == end


def sound_until(data: bytes, start: int, end: int, letters: bytes = LETTERS_IN_ANY_SCRIPT) -> int:
    at, last_tag = start, 0
    parsed = _fields(letters)
    while (size := _SIZES[data[at : at + _HEAD]]) and at + size <= min(end, len(data)):
        tag, values, is_clean = parsed[data[at : at + size]]
        texts = "".join(value for value in values.values() if isinstance(value, str))
        if not is_clean or tag <= last_tag or CONTROLS.search(texts.encode()):
            break
        at, last_tag = at + size, tag
    return at


def _step_past_damage(data: bytes, at: int, end: int, draft: Draft) -> int:
    """Note the loss, and return the first offset from which the rest of the block is sound."""
    draft.lose("damaged_tags", "some of its tags are destroyed", at)
    starts = range(at + 1, end)
    return next((start for start in starts if are_sound(data, start, end, draft.letters)), end)


def _opens_hole(data: bytes, at: int) -> bool:
    """Whether a run of one fill byte starts at `at` and covers the next field's head."""
    return data[at : at + 1 + _HEAD] == data[at : at + 1] * (1 + _HEAD)


def _read_odd_field(data: bytes, at: int, draft: Draft) -> None:
    tag, values, is_clean = _fields(draft.letters)[data]
    name = v5.FIELDS[tag][0] if tag in v5.FIELDS else None
    shown = FILLER.sub(b"", data[_HEAD:]).decode(ENCODING)
    if name is None:
        draft.warn("unknown_tag", f"skipped the unknown tag {tag}, holding {shown!r}", at)
    elif not values:
        draft.lose("damaged_tags", f"its {name} is unreadable", at)
    elif not draft.fields.keys().isdisjoint(values):
        draft.lose("damaged_tags", f"it has a second {name}, {shown!r}, which is left out", at)
    else:
        draft.fields |= values
        if not is_clean:
            draft.lose("text_gap", f"part of the tag {name} is lost; the gap is marked", at)


def _read_size(data: bytes) -> int:
    """0 unless this can be the head of a field."""
    head = _HEADS[data]
    return head.size if head and head.tag and head.size >= _HEAD else 0


@cache
def _fields(letters: bytes) -> Memo[Field]:
    """Return the memo of fields for a script in which these fill bytes are letters."""
    return Memo(partial(_read_field, letters))


def _read_field(letters: bytes, data: bytes) -> Field:
    tag = _HEADS[data[:_HEAD]]["tag"]
    name, schema = v5.FIELDS.get(tag, ("", None))
    value = parse(schema, data[_HEAD:]) if schema else None
    if value is None:
        return tag, {}, False
    if name == "layout":
        heading, lost = mend(value.heading, letters)
        layout = {
            "heading": heading,
            "heading_type": value.flags.heading_type,
            "page_break": value.flags.page_break,
            "include_info": not value.flags.hide_info,
        }
        return tag, layout, not lost
    if isinstance(value, str):
        text, lost = mend(value, letters)
        return tag, {name: text}, not lost
    return tag, {name: None if value == NO_ELO else value}, True


_HEADS = Memo(lambda data: parse(v5.FIELD_HEAD, data))
_SIZES = Memo(_read_size)
