"""uuencode: a file as lines of text between `begin` and `end`, as in old mail and news."""

import re
from binascii import a2b_uu

from sigmaconv.containers.fields import decode_name, split_path
from sigmaconv.containers.limits import Budget
from sigmaconv.containers.members import ANOTHER_COPY, Listing, Member, ready
from sigmaconv.model.macfile import Data, MacFile
from sigmaconv.model.problems import loss

# Text that only speaks of uuencode has no full line after its `begin`, nor an `end` soon.
BEGIN = re.compile(
    rb"begin (?<![^\r\n]begin )[0-7]{3,4} +([^\r\n]+)[\r\n]{1,2}"
    rb"(?=M[ -`]{8}|[ -`]{1,61}[\r\n][` \r\n]{0,4}end)"
)
END = re.compile(rb"[\r\n]end[ \t]*(?![^\r\n])")
LINE = re.compile(rb"[!-M][ -`]*")  # The first character counts the line's bytes.
BINHEX = b"(This file must be converted"
# What shows that more than a signature or a list's footer follows: another file, or another mail.
MORE_THAN_TEXT = re.compile(rb"[\x00-\x08\x0e-\x19]|(?i:content-transfer-encoding:\s*base64)")


def unpack(file: MacFile, budget: Budget) -> Listing | None:
    data = file.data
    begins = list(BEGIN.finditer(data))
    if not begins:
        return None
    budget.check_members(len(begins))
    budget.spend_bytes(len(data))
    members, between = [], [data[: begins[0].start()]]
    for begin, limit in zip(begins, [*(b.start() for b in begins[1:]), len(data)], strict=True):
        end = END.search(data, begin.end(), limit)
        name = split_path(decode_name(begin[1].strip()))[-1]
        members.append(_member(name, data[begin.end() : end.start() if end else limit], bool(end)))
        between.append(data[end.end() : limit] if end else b"")
    used = None
    if end and MORE_THAN_TEXT.search(between[-1]):
        between.pop()
        used = [(0, line_end(data, end.end()))]
    if BINHEX in (text := b"".join(between)):
        members.append(text_member(text))
    return Listing(members, used=used)


def text_member(text: Data) -> Member:
    """Return all that lies around the attachments as one member."""
    return ready(MacFile("(text)", text))._replace(is_nameless=True)


def line_end(data: Data, at: int) -> int:
    """Past the line break that lies at `at`, if one does."""
    return at + next(
        len(end) for end in (b"\r\n", b"\r", b"\n", b"") if data[at : at + 2].startswith(end)
    )


def _member(name: str, body: bytes, has_end: bool) -> Member:
    """There is no checksum, but all lines before the last are equally long."""
    lines = [line for line in body.splitlines() if line.strip(b" `")]
    sound = [line for line in lines if LINE.fullmatch(line)]
    # Mailers strip the spaces that end a line, and some encoders add a character.
    pieces = [a2b_uu(line[: 1 + -(-(line[0] - 32) * 4 // 3)]) for line in sound]
    file = MacFile(name, b"".join(pieces))
    if has_end and len(sound) == len(lines) and len(set(map(len, pieces[:-1]))) <= 1:
        return ready(file)
    cause = "the uuencoded text is cut off or damaged, so bytes may be wrong or missing"
    return ready(file, [loss("short_fork", f"{cause}; {ANOTHER_COPY}")])
