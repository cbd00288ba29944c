"""MIME mail, alone or in a mailbox: its attachments, and all its text as one more member."""

import base64
import email
import hashlib
import re
from collections.abc import Iterator
from contextlib import suppress
from email.errors import CloseBoundaryNotFoundDefect, HeaderParseError
from email.header import decode_header, make_header
from email.message import Message
from itertools import pairwise
from typing import Any

from sigmaconv.containers.fields import composed
from sigmaconv.containers.limits import Budget, gather
from sigmaconv.containers.members import (
    ANOTHER_COPY,
    Listing,
    Member,
    UnopenedError,
    bad_checksum,
    ready,
)
from sigmaconv.containers.uuencode import MORE_THAN_TEXT, line_end, text_member
from sigmaconv.model.macfile import Data, MacFile
from sigmaconv.model.problems import Problem, loss
from sigmaconv.model.text import encodable

ENVELOPE = re.compile(rb"From (?<![^\r\n]From )\S+ [^\r\n]*\d\d:\d\d")  # Before each mail in a box.
SIZE_LINE = re.compile(rb"\A\d+ *\n")  # Apple Mail's .emlx starts with one.
LINE_END = re.compile(rb"\r\n?")  # Classic Mac programs end a line with a carriage return.
BOUNDARY = re.compile(rb'(?i)boundary=(?:"([^"]+)"|([^\s;"]+))')
BINARY_LINE = re.compile(rb"[\r\n][^\r\n]*?[\x00-\x08\x0e-\x19]")
MAX_HEADER = 1 << 16

_BAD_HEADER = HeaderParseError, LookupError, TypeError, ValueError  # All that `email` may raise.


def unpack(file: MacFile, budget: Budget) -> Listing | None:
    members: list[Member] = []
    texts, problems = [], []
    starts = _starts(file.data)
    last_end = _end(file.data, starts[-1])
    for number, (start, end) in enumerate(pairwise([*starts, last_end]), 1):
        budget.spend_bytes(end - start)
        folder = (f"mail {number}",) if len(starts) > 1 else ()
        try:
            mail = email.message_from_bytes(
                SIZE_LINE.sub(b"", LINE_END.sub(b"\n", file.data[start:end]))
            )
            parts = list(_parts(mail))
        except RecursionError:
            raise UnopenedError("too_deep", "its parts are nested too deeply") from None
        except _BAD_HEADER:
            problems.append(_damaged(folder, start))
            continue
        for name, part in parts:
            if name:
                members.append(_attachment(part, (*folder, name)))
            else:
                texts.append(_content(part) + b"\n")
        texts += (each.encode(errors="replace") for each in (mail.preamble, mail.epilogue) if each)
        budget.check_members(len(members))
        if any(isinstance(d, CloseBoundaryNotFoundDefect) for p in mail.walk() for d in p.defects):
            problems.append(_damaged(folder, start))
    if not members and not problems:
        return None
    # The text may hold BinHex or uuencode, even in parts that were mailed one by one.
    members += [text_member(gather(texts))] if texts else []
    return Listing(members, problems, used=[(0, last_end)])


def _damaged(folder: tuple[str, ...], start: int) -> Problem:
    cause = f"{''.join(folder) or 'the mail'} is cut off or damaged, so files may be missing"
    return loss("damaged_container", f"{cause}; {ANOTHER_COPY}", start)


def _starts(data: Data) -> list[int]:
    return [found.start() for found in ENVELOPE.finditer(data)] if ENVELOPE.match(data) else [0]


def _end(data: Data, start: int) -> int:
    """Where the last mail ends, if another file was joined to it."""
    head = re.split(rb"\n\r?\n|\r\r", data[start : start + MAX_HEADER], maxsplit=1)[0]
    if boundary := BOUNDARY.search(head):
        closing = b"--" + (boundary[1] or boundary[2]) + b"--"
        at = data.find(closing, start)
        end = line_end(data, at + len(closing))
        return end if at >= 0 and MORE_THAN_TEXT.search(data, end) else len(data)
    binary = BINARY_LINE.search(data, start + len(head))
    return binary.start() + 1 if binary else len(data)


def _parts(part: Message) -> Iterator[tuple[str | None, Message]]:
    """Each part with its file's name; None for the mail's own text."""
    inner: Any = part.get_payload() if part.is_multipart() else None
    if inner is None:
        is_text = part.get_content_maintype() in ("text", "multipart")
        yield _name(part) or (None if is_text else "attachment"), part
    elif part.get_content_type() == "multipart/appledouble" and len(inner) == 2:
        forks, data = inner  # Named so, the walk joins them.
        name = _name(data) or "attachment"
        yield from (("._" + name, forks), (name, data))
    else:
        for each in inner:
            yield from _parts(each)


def _name(part: Message) -> str | None:
    name = ""
    with suppress(*_BAD_HEADER):
        name = part.get_filename("")
        name = str(make_header(decode_header(name)))
    return composed(encodable(name)) or None


def _content(part: Message) -> bytes:
    content = part.get_payload(decode=True)
    return content if isinstance(content, bytes) else b""


def _attachment(part: Message, path: tuple[str, ...]) -> Member:
    data = _content(part)  # This notes any flaw of the Base64 in `defects`.
    problems: list[Problem] = []
    digest = base64.b64encode(hashlib.md5(data, usedforsecurity=False).digest()).decode()
    if any("Base64" in type(defect).__name__ for defect in part.defects):
        cause = "the attachment is cut off or damaged, so bytes may be wrong or missing"
        problems.append(loss("short_fork", f"{cause}; {ANOTHER_COPY}"))
    elif str(part.get("Content-MD5", digest)).strip() != digest:
        problems.append(bad_checksum("the attachment"))
    return ready(MacFile(path[-1], data), problems)._replace(path=path)
