"""The annotation block of a version 5 record: glyphs and comments, by ply."""

import re
from typing import NamedTuple

from construct import If, Struct, Tell, this

from sigmaconv.formats.common.draft import Draft
from sigmaconv.formats.common.fields import TEXT, Memo, parse
from sigmaconv.formats.common.holes import CONTROLS, FILLER
from sigmaconv.formats.v5 import schema as v5
from sigmaconv.model.game import GLYPHS

# An annotation up to its text, which may be cut off.
_LENGTH = "text_length" / If(this.head.has_text, v5.TEXT_LENGTH)
_START = Struct(v5.ANNOTATION.head, v5.ANNOTATION.glyph, _LENGTH, "size" / Tell)
_LONGEST_START = v5.ANNOTATION_HEAD.sizeof() + 1 + v5.TEXT_LENGTH.sizeof()  # With a glyph.
_FIRST_BYTE = re.compile(rb"[\x40-\x43\x80-\x83\xc0-\xc3]")  # A flag set, and nothing reserved.
_STARTS = Memo(lambda data: parse(_START, data))


class Annotation(NamedTuple):
    ply: int
    glyph: int | None
    text_start: int
    end: int


def annotation_at(data: bytes, at: int) -> Annotation | None:
    """The annotation that starts here, if one can. Its end may lie past the data's."""
    start = _STARTS[data[at : at + _LONGEST_START]] if _FIRST_BYTE.match(data, at) else None
    if start is None:
        return None
    text_at = at + start.size
    return Annotation(start.head.ply, start.glyph, text_at, text_at + (start.text_length or 0))


def read_annotations(data: bytes, at: int, plies: int, draft: Draft) -> None:
    """Read the annotations from `at` to the end. After damage, go on at the next sound one."""
    last_ply = 0
    while at < len(data):
        annotation = annotation_at(data, at)
        sound = annotation is not None and _is_followed_soundly(data, annotation)
        resume = annotation.end if annotation and sound else _next_sound(data, at + 1, plies)
        # Keep even a damaged annotation, up to where the next sound one starts.
        if annotation and annotation.text_start <= resume:
            if annotation.ply < last_ply:
                message = f"the comment or glyph at ply {annotation.ply} is out of order"
                draft.lose("bad_ply", message, at)
            text = TEXT.parse(data[annotation.text_start : min(annotation.end, resume)])
            draft.annotate(annotation.ply, annotation.glyph, text, at, plies)
            last_ply = annotation.ply if annotation.ply <= plies else last_ply
            at = min(annotation.end, resume)
        if not sound:
            draft.lose("damaged_comments", "some of its comments and glyphs are destroyed", at)
            draft.keep_words(data[at:resume])
        at = resume


def _is_followed_soundly(data: bytes, annotation: Annotation) -> bool:
    """Whether another annotation follows it, or the end."""
    return annotation.end == len(data) or annotation_at(data, annotation.end) is not None


def _next_sound(data: bytes, start: int, plies: int) -> int:
    """The offset of the next sure annotation, as against text that looks like one."""
    for found in _FIRST_BYTE.finditer(data, start):
        annotation = annotation_at(data, found.start())
        if annotation is None or annotation.ply > plies or annotation.end > len(data):
            continue
        opening = data[annotation.text_start : min(annotation.end, annotation.text_start + 4)]
        says_something = (opening or annotation.glyph in GLYPHS) and not CONTROLS.search(opening)
        ends_well = _is_followed_soundly(data, annotation) or FILLER.match(data, annotation.end)
        if says_something and ends_well:
            return found.start()
    return len(data)
