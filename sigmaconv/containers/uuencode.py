"""uuencode: a file as lines of text between `begin` and `end`, as in old mail and news."""

import re
from binascii import a2b_uu
from collections.abc import Iterator
from functools import partial

from sigmaconv.containers.fields import decode_name, split_path
from sigmaconv.containers.kinds import UU_BEGIN
from sigmaconv.containers.limits import Budget
from sigmaconv.containers.members import Listing, Member, Unpacked, bytes_missing
from sigmaconv.containers.spans import Span, subtract
from sigmaconv.containers.text import MORE_THAN_TEXT, leftover, line_end
from sigmaconv.model.macfile import Data, MacFile

# Text that only speaks of uuencode has no full line after its `begin`, nor an `end` soon.
BEGIN = re.compile(
    rb"(?<![^\r\n])(?P<quoting>[> ]*+)begin [0-7]{3,6} +(?P<name>[^\r\n]+)[\r\n]{1,2}"
    rb"(?=(?P=quoting)(?:M[ -`]{8}|[ -`]{1,61}[\r\n][`> \r\n]{0,24}end))"
)
END = re.compile(rb"[\r\n][> ]*end[ \t]*(?![^\r\n])")
LINE = re.compile(rb"[!-M][ -`]*")  # The first character counts the line's bytes.
LINE_IN_NAME = re.compile(rb"[!-`]{60}|``")  # The line break after the name is damaged.


def unpack(file: MacFile, budget: Budget) -> Listing | None:
    data = file.data
    begins = list(_begins(data))
    if not begins:
        return None
    budget.check_members(len(begins))
    members, taken = [], []
    for begin, limit in zip(begins, [*(b.start() for b in begins[1:]), len(data)], strict=True):
        end = END.search(data, begin.end(), limit)
        name = split_path(decode_name(begin["name"].strip()))[-1]
        body = begin.end(), end.start() if end else limit
        is_framed = bool(end) and not LINE_IN_NAME.search(begin["name"])
        read = partial(_read, name, data, body, begin["quoting"], is_framed=is_framed)
        members.append(Member((name,), read, body[1] - body[0]))
        taken.append((begin.start(), line_end(data, end.end()) if end else limit))
    last_end = taken[-1][1]
    used = [(0, last_end if MORE_THAN_TEXT.search(data, last_end) else len(data))]
    return Listing([*members, *leftover(data, subtract(used, taken))], used=used)


def _begins(data: Data) -> Iterator[re.Match[bytes]]:
    """Yield each `begin` line. To search for the word first is twenty times as fast."""
    for word in UU_BEGIN.finditer(data):
        before = data[max(word.start() - 40, 0) : word.start()]
        if begin := BEGIN.match(data, word.start() - len(before) + len(before.rstrip(b"> "))):
            yield begin


def _read(name: str, data: Data, body: Span, quoting: bytes, *, is_framed: bool) -> Unpacked:
    """Decode one file. There is no checksum, but all lines before the last are equally long."""
    quoted = data[body[0] : body[1]].splitlines()
    unquoted = (line.removeprefix(quoting) for line in quoted if line != quoting.rstrip())
    lines = [line for line in unquoted if line.strip(b" `")]
    sound = [line for line in lines if LINE.fullmatch(line)]
    # Mailers strip the spaces that end a line, and some encoders add a character.
    pieces = [a2b_uu(line[: 1 + -(-(line[0] - 32) * 4 // 3)]) for line in sound]
    fit = all(len(line.rstrip()) <= 2 + 4 * -(-(line[0] - 32) // 3) for line in sound)
    file = MacFile(name, b"".join(pieces))
    if is_framed and fit and len(sound) == len(lines) and len(set(map(len, pieces[:-1]))) <= 1:
        return file, []
    return file, [bytes_missing("the uuencoded text")]
