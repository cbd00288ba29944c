"""MIME mail, alone or in a mailbox: its attachments, and all its text as one more member.

Each part is decoded as its header says, and then walked like any file.
"""

import re
from collections.abc import Iterator
from functools import partial
from itertools import pairwise

from sigmaconv.containers import mime, text, uuencode
from sigmaconv.containers.kinds import MAIL_START
from sigmaconv.containers.limits import Budget, gather
from sigmaconv.containers.members import (
    Listing,
    Member,
    Unpacked,
    cannot_open,
    files_missing,
    ready,
)
from sigmaconv.containers.mime import Part
from sigmaconv.model.macfile import Data, MacFile
from sigmaconv.model.problems import Problem, loss, warning

# Before each mail in a box. A line of prose can start so too, but has no field after it.
ENVELOPE = re.compile(
    rb"From (?<![^\r\n]From )\S+ [^\r\n]{0,99}\d\d:\d\d[^\r\n]*+[\r\n]{1,2}>?[A-Za-z][\w-]*:"
)
NOT_PLAIN = re.compile(rb"\0|(?i:content-transfer-encoding)")  # Binary, or another mail.
BINARY_LINE = re.compile(rb"[\r\n][^\r\n\x00-\x08\x0e-\x19]*+[\x00-\x08\x0e-\x19]")

IN_PARTS = cannot_open(
    "a mail that was sent in parts",
    "save each part as a file, join them with munpack, and convert what comes out",
)


def unpack(file: MacFile, budget: Budget) -> Listing | None:
    data = file.data
    prefix = MAIL_START.match(data[:200])
    starts = [prefix.end() if prefix else 0]
    if data[:5] == b"From ":
        starts += (found.start() for found in ENVELOPE.finditer(data, 1))
    last_end = _end(mime.read_header(data, starts[-1], len(data)))
    box = _Mailbox(budget)
    all_text = gather(box.texts(data, [*starts, last_end]))
    if not (box.needs_mime or box.problems):
        return None
    # The text may hold BinHex or uuencode, even in parts that were mailed one by one.
    texts = [ready(MacFile(text.NAME, all_text))._replace(is_nameless=True)] if all_text else []
    return Listing([*box.members, *texts], list(dict.fromkeys(box.problems)), used=[(0, last_end)])


def _end(mail: Part) -> int:
    """Return where the last mail ends, if another file was joined to it."""
    data = mail.data
    if mail.boundary:
        closing = b"--" + mail.boundary + b"--"
        at = data.find(closing, mail.start)
        end = text.line_end(data, at + len(closing))
        return end if at >= 0 and text.MORE_THAN_TEXT.search(data, end) else len(data)
    is_encoded = mail.encoding not in ("", "binary")
    binary = BINARY_LINE.search(data, mail.start) if is_encoded else None
    return binary.start() + 1 if binary else len(data)


class _Mailbox:
    """Goes through the mails one at a time, and keeps of an attachment only where it lies."""

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._folder: tuple[str, ...] = ()
        self._offset = 0
        self.members: list[Member] = []
        self.problems: list[Problem] = []
        self.needs_mime = False
        """Whether any part is more than the plain text that it seems to be."""

    def texts(self, data: Data, edges: list[int]) -> Iterator[bytes]:
        """Yield the text of the mails between `edges`, and note everything else on the way."""
        for number, (start, end) in enumerate(pairwise(edges), 1):
            self._folder, self._offset = (f"mail {number}",) if len(edges) > 2 else (), start
            for part in mime.leaves(mime.read_header(data, start, end)):
                yield from self._take(part)

    def _take(self, part: Part, *, is_stray: bool = False) -> Iterator[bytes]:
        self.needs_mime |= bool(part.encoding)
        if problem := self._problem_of(part):
            self.problems.append(problem)
        if part.type == "message/partial" or (part.start == part.end and not part.name):
            return
        if part.name or not part.type.startswith("text/"):
            self._attach(part)
            return
        self._budget.spend_bytes(part.end - part.start)
        content, damage = mime.decode(part)
        if damage or b"\0" in content:
            self._attach(part)
        elif is_stray:
            yield content + b"\n"
        else:
            for piece in mime.strays(content) if content.strip() else ():
                yield from self._take(piece, is_stray=True)

    def _attach(self, part: Part) -> None:
        is_text = not part.name and part.type.startswith("text/")
        name = text.NAME if is_text else part.name or "attachment"
        self.needs_mime = self.needs_mime or bool(NOT_PLAIN.search(part.data, part.start, part.end))
        read = partial(_read, part, name)
        path = *self._folder, name
        self.members.append(Member(path, read, part.end - part.start, is_nameless=is_text))
        self._budget.check_members(len(self.members))

    def _problem_of(self, part: Part) -> Problem | None:
        mail = "".join(self._folder) or "the mail"
        if part.flaw == "damaged":
            return files_missing(mail, offset=self._offset)
        if part.flaw == "too long":
            cause = f"a header in {mail} is past the limit of {mime.MAX_FIELDS:,} bytes"
            advice = "save its attachments with a mail program"
            return loss("too_large", f"{cause}, and was not read; {advice}", self._offset)
        if part.is_elsewhere and part.end - part.start < 4:
            return warning(
                "looked_past",
                f"the attachment {part.name or 'without a name'} is not in {mail}; Apple Mail "
                "keeps it in the folder Attachments beside Messages, or else on the server, "
                "so convert that folder too, or save it from Mail",
            )
        return IN_PARTS if part.type == "message/partial" else None


def _read(part: Part, name: str) -> Unpacked:
    content, problems = mime.decode(part)
    file = MacFile(name, content)
    listing = uuencode.unpack(file, Budget(0)) if part.encoding == "uue" else None
    if listing and len(listing.members) == 1:  # Any other is opened by the walk.
        inner, damage = listing.members[0].read()
        return MacFile(name, inner.data), damage
    return file, problems
