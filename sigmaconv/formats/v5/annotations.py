"""The annotation block of a version 5 record: glyphs and comments, by ply."""

import re
from typing import NamedTuple

from sigmaconv.formats.common.draft import Draft, Note
from sigmaconv.formats.common.fields import TEXT, Memo, parse
from sigmaconv.formats.common.holes import CONTROLS, FILLER, readable_runs
from sigmaconv.formats.v5 import schema as v5
from sigmaconv.model.game import GLYPHS

MAX_PLIES = 1023
_LONGEST_HEAD = 5
_FIRST_BYTE = re.compile(rb"[\x40-\x43\x80-\x83\xc0-\xc3]")  # A flag set, and nothing reserved.
_HEADS = Memo(lambda data: parse(v5.ANNOTATION_HEAD, data))


class Annotation(NamedTuple):
    ply: int
    glyph: int | None
    text_start: int
    end: int


def annotation_at(data: bytes, at: int) -> Annotation | None:
    """The entry that starts here, if one can. Its end may lie past the data's."""
    head = _HEADS[data[at : at + _LONGEST_HEAD]] if _FIRST_BYTE.match(data, at) else None
    if head is None:
        return None
    text_start = at + 2 + head.has_glyph + 2 * head.has_text
    return Annotation(head.ply, head.glyph, text_start, text_start + (head.text_length or 0))


def read_annotations(data: bytes, at: int, plies: int, draft: Draft) -> None:
    """Read the entries from `at` to the end. After damage, go on at the next sound one."""
    last_ply = 0
    while at < len(data):
        entry = annotation_at(data, at)
        sound = entry is not None and _leads_on(data, entry)
        resume = entry.end if entry and sound else _next_sound(data, at + 1, plies)
        if entry and entry.text_start <= resume:
            if entry.ply < last_ply:
                draft.lose(
                    "bad_ply", f"the comment or glyph at ply {entry.ply} is out of order", at
                )
            text = TEXT.parse(data[entry.text_start : min(entry.end, resume)])
            draft.annotate(entry.ply, entry.glyph, text, at, plies)
            last_ply = entry.ply if entry.ply <= plies else last_ply
            at = min(entry.end, resume)
        if not sound:
            draft.lose("damaged_comments", "some of its comments and glyphs are destroyed", at)
            draft.notes += [Note(None, text=run) for run in readable_runs(data[at:resume])]
        at = resume


def _leads_on(data: bytes, entry: Annotation) -> bool:
    return entry.end == len(data) or annotation_at(data, entry.end) is not None


def _next_sound(data: bytes, start: int, plies: int) -> int:
    """The offset of the next bytes that are surely an entry, and not text that looks like one."""
    for found in _FIRST_BYTE.finditer(data, start):
        entry = annotation_at(data, found.start())
        if entry is None or entry.ply > plies or entry.end > len(data):
            continue
        opening = data[entry.text_start : min(entry.end, entry.text_start + 4)]
        says_something = (opening or entry.glyph in GLYPHS) and not CONTROLS.search(opening)
        if says_something and (_leads_on(data, entry) or FILLER.match(data, entry.end)):
            return found.start()
    return len(data)
