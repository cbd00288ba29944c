"""Stored text: its line ends, and the holes that a bad disk leaves in it."""

import re
import sys

from sigmaconv.formats.common import gaps
from sigmaconv.formats.common.fields import ENCODING
from sigmaconv.model.macfile import Data
from sigmaconv.model.text import with_newlines

# Real text has no NUL. Disk tools fill what they cannot read with zeros, with another of these
# bytes, or with a slogan, of which the edge of a text may hold only a part. A transfer fills
# the last block of a file that was cut off with 0x1A.
FILL_BYTES = b"\x00\x1a\xe5\xf6\xff"
LETTERS_IN_ANY_SCRIPT = bytes(byte for byte in FILL_BYTES if byte > 0x7F)
SHORTEST_RUN = 8
_SMALLEST_SECTOR = 128
_SLOGAN = rb"-=\[BAD SECTOR\]=-|-=\[BAD[ SECTOR\]=]*\Z|\A[=\[BAD SECT]*OR\]=-"


def fill_runs(length: int) -> bytes:
    """A pattern for at least so many of one fill byte."""
    return b"|".join(b"%c{%d,}" % (byte, length) for byte in FILL_BYTES)


FILLER = re.compile(rb"(?>(?:%s|\x00|\x1a++\Z|%s)+)" % (fill_runs(SHORTEST_RUN), _SLOGAN))
_FILLER_IN_TEXT = re.compile(FILLER.pattern.decode(ENCODING))
_IN_ANY_FILLER = FILL_BYTES.decode(ENCODING) + "="
CONTROLS = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_NOT_PADDING = re.compile(rb"[^\x00\x1a]")


def unless_filler(letters: bytes, data: Data) -> bytes:
    """Return those of `letters` whose runs in a record, header or library are drawn-out words.

    `letters` are the fill bytes that are letters in the file's script. One is filler after all if
    it fills a sector of `data`, or if its run ends `data`, and so may go on in what follows.
    """
    return bytes(
        byte
        for byte in letters
        if data.find(bytes([byte] * _SMALLEST_SECTOR)) < 0
        and data[-SHORTEST_RUN:] != bytes([byte] * SHORTEST_RUN)
    )


def mend(raw: str, letters: bytes) -> tuple[str, int]:
    """Return the text with `\\n` for each line end and a mark for each hole, and the bytes lost."""
    lost = 0
    for hole in reversed(_holes(raw, letters)):
        raw = raw[: hole.start()] + gaps.hole(len(hole[0])) + raw[hole.end() :]
        lost += len(hole[0])
    return with_newlines(raw), lost


def mend_field(raw: str, letters: bytes) -> tuple[str, int]:
    """As `mend`, for text that ends at a NUL: if a hole took that, leftover memory follows it."""
    holes = _holes(raw, letters)
    return mend(raw[: holes[0].end()] if holes else raw, letters)


def _holes(raw: str, letters: bytes) -> list[re.Match[str]]:
    """Return the runs of filler in a text. A run of `letters` is a drawn-out word, and none."""
    if not any(char in raw for char in _IN_ANY_FILLER):  # Far quicker than the pattern.
        return []
    return [run for run in _FILLER_IN_TEXT.finditer(raw) if run[0].strip(letters.decode(ENCODING))]


def readable_runs(data: bytes) -> list[str]:
    """What looks like words among bytes whose structure is gone."""
    runs = CONTROLS.split(FILLER.sub(b"\0", data))
    return [with_newlines(run.decode(ENCODING)) for run in runs if re.search(rb"[A-Za-z]{3}", run)]


def is_padding(data: Data, start: int = 0, end: int = sys.maxsize) -> bool:
    """Whether this is only what a file transfer adds to fill its last block."""
    # A damaged `start` can be more than the `re` of a browser, which has 32 bits, will take.
    return start >= len(data) or not _NOT_PADDING.search(data, start, end)
