"""The parts of one MIME mail: where each lies, what its header says, and its decoded bytes.

`email` reads the fields. The parts are found here, since `email` holds a whole mail in memory
several times over, and takes the parts after a damaged boundary for text.
"""

import base64
import binascii
import hashlib
import re
from collections.abc import Iterator
from contextlib import suppress
from email.errors import HeaderParseError
from email.header import decode_header, make_header
from email.message import Message
from email.parser import BytesHeaderParser
from statistics import mode
from typing import Literal, NamedTuple

from sigmaconv.containers.fields import composed
from sigmaconv.containers.members import UnopenedError, bad_checksum, bytes_missing
from sigmaconv.containers.text import line_end
from sigmaconv.model.macfile import Data
from sigmaconv.model.problems import Problem
from sigmaconv.model.text import encodable

MAX_FIELDS = 8192  # Bytes, in the fields that describe one part: `email` is slow on long ones.
MAX_NESTING = 50
ENCODINGS = "base64", "quoted-printable", "uue", "binary"

# Before 3.11.5, Python gets a possessive repeat of a group wrong; an atomic group does the same.
_EOL = rb"(?:\r\n?+|\n)"  # Classic Mac programs end a line with a carriage return.
_VALUE = rb"[^\r\n]*+(?>(?:%s[ \t][^\r\n\0]*+(?!\0))*)" % _EOL
_NAME = rb"[\w.$-]++:"
# A line that is no field may stand before one: an envelope, the size in an .emlx, or damage.
_ODD_LINE = rb"(?!.?--)[^\r\n]++%s(?=%s)" % (_EOL, _NAME)
HEADER = re.compile(rb"(?>(?:%s%s(?:%s|\Z)|%s)*)" % (_NAME, _VALUE, _EOL, _ODD_LINE))
CONTENT_FIELD = re.compile(rb"(?i)(?<![^\r\n])(?:x-apple-)?content-[\w-]++:%s" % _VALUE)
DAMAGED_ENCODING = re.compile(rb"(?is)(?:transfer-.{9}|encoding:).(base64|quoted-printable)")
PLAIN_ENCODING = re.compile(r"bit|none|plain|text|utf|\A\s*\Z")
AFTER_BOUNDARY = re.compile(rb"(--)|[ \t]*+(%s|\Z)" % _EOL)
ANY_BOUNDARY = re.compile(rb"%s--(?=\S)" % _EOL)
BASE64_LINE = re.compile(rb"\s{0,20}+(?:[A-Za-z0-9+/]{24}|[A-Za-z0-9+/=]++[ \t]*+(?![^\r\n]))")
AFTER_BASE64 = re.compile(rb"[\r\n](?:--|(?<=\n)[\r\n]|\r)(?!%s)" % BASE64_LINE.pattern)
# In a field. A comment stands apart, may hold another, and is never inside quotes.
COMMENT = re.compile(rb'("(?:[^"\\]|\\.)*")|(?<![^\s:;"])\((?:[^()\\]|\\.|\([^()]*\))*\)(?![^\s;])')
PADDED_SOFT_BREAK = re.compile(rb"=[ \t]++(?=\n|\Z)")
NOT_BASE64 = re.compile(rb"[^A-Za-z0-9+/=]")

_BAD_HEADER = HeaderParseError, LookupError, TypeError, ValueError  # All that `email` may raise.


class Part(NamedTuple):
    """A body that lies in `data`, and what its header says. Text between parts has no header."""

    data: Data
    start: int
    end: int
    type: str = "text/plain"
    encoding: str = ""
    """One of `ENCODINGS`, or `unknown`; empty for plain text."""
    name: str = ""
    boundary: bytes = b""
    digest: str = ""
    is_elsewhere: bool = False
    """Whether Apple Mail took the body out."""
    flaw: Literal["damaged", "too long"] | None = None

    def text(self, start: int, end: int) -> "Part":
        """Return some of the same bytes as plain text."""
        return Part(self.data, start, max(start, end))


def read_header(data: Data, start: int, end: int) -> Part:
    """Return the mail or the part that lies between two offsets."""
    header = HEADER.match(data, start, end)
    assert header
    part = Part(data, min(line_end(data, header.end()), end), end)
    fields = b"\n".join(CONTENT_FIELD.findall(header[0]))
    if len(fields) > MAX_FIELDS:
        return part._replace(flaw="too long")
    fields = COMMENT.sub(rb"\1", re.sub(_EOL, b"\n", fields))
    message = BytesHeaderParser().parsebytes(fields)
    stated = str(message.get("Content-Transfer-Encoding", "")).lower()
    lacks_blank_line = bool(fields) and part.start == header.end() < end
    reach = min(header.end() + 60, end) if lacks_blank_line else header.end()
    if not stated and (damaged := DAMAGED_ENCODING.search(data, start, reach)):
        stated = damaged[1].decode().lower()
    otherwise = "" if PLAIN_ENCODING.search(stated) else "unknown"
    encoding = next((each for each in ENCODINGS if each in stated), otherwise)
    with suppress(*_BAD_HEADER):
        boundary = message.get_boundary("").encode(errors="surrogateescape")
        part = part._replace(boundary=boundary)
    return part._replace(
        type=message.get_content_type(),
        encoding=encoding,
        name=_name(message),
        digest=str(message.get("Content-MD5", "")).strip(),
        is_elsewhere="X-Apple-Content-Length" in message,
        flaw="damaged" if encoding == "unknown" or lacks_blank_line else None,
    )


def _name(message: Message) -> str:
    name = ""
    with suppress(*_BAD_HEADER):
        name = message.get_filename("")
        name = str(make_header(decode_header(name)))
    return composed(encodable(name))


def leaves(part: Part, depth: int = 0) -> Iterator[Part]:
    """Yield the parts that hold no others, and all the text around them."""
    if depth > MAX_NESTING:
        raise UnopenedError("too_deep", "its parts are nested too deeply")
    if part.type.startswith("multipart/"):
        inner = [leaf for each in _split(part) for leaf in leaves(each, depth + 1)]
        yield from _named_as_forks(inner) if part.type == "multipart/appledouble" else inner
    elif part.type == "message/rfc822" and part.encoding in ("", "binary"):
        yield from leaves(read_header(part.data, part.start, part.end), depth + 1)
    elif part.encoding == "base64" and part.type != "message/partial":
        after = AFTER_BASE64.search(part.data, part.start, part.end)  # Such as a list's footer.
        end = after.start() if after else part.end
        yield from (part._replace(end=end), part.text(end, part.end))
    else:
        yield part


def _split(whole: Part) -> Iterator[Part]:
    """Yield the preamble, each part and the epilogue. Without a closing boundary, it is damaged."""
    data, mark = whole.data, b"--" + whole.boundary
    start, at, line_break = whole.start, whole.start - 1, b""
    while whole.boundary and (at := data.find(mark, at + 1, whole.end)) >= 0:
        after = AFTER_BOUNDARY.match(data, at + len(mark), whole.end)
        if not after or (at > whole.start and data[at - 1] not in b"\r\n"):
            continue
        # The line break before a boundary is not a part of the body, which may be binary.
        end = at - (2 if line_break == data[at - 2 : at] else 1)
        yield read_header(data, start, max(start, end)) if line_break else whole.text(start, at)
        start, line_break = after.end(), after[2] or b"\n"
        if after[1]:
            yield whole.text(start, whole.end)
            return
    yield read_header(data, start, whole.end) if line_break else whole.text(start, whole.end)
    yield whole.text(start, start)._replace(flaw="damaged")


def _named_as_forks(parts: list[Part]) -> list[Part]:
    """Name the two halves of a Mac file so that the walk joins them."""
    halves = [part for part in parts if part.name or part.type != "text/plain" or part.encoding]
    if len(halves) != 2:
        return parts
    name = halves[1].name or "attachment"
    others = [part for part in parts if part not in halves]
    return [halves[0]._replace(name="._" + name), halves[1]._replace(name=name), *others]


def strays(text: bytes) -> Iterator[Part]:
    """Yield the encoded parts that lie in a text, as after a damaged boundary, and the rest."""
    whole, at, done, limit = Part(text, 0, len(text)), 0, 0, 0
    has_fields = b"content-" in text.lower()  # Far quicker than the pattern.
    while has_fields and (field := CONTENT_FIELD.search(text, at)):
        part = read_header(text, field.start(), len(text))
        at = max(part.start, field.end())
        is_prose = part.encoding == "base64" and not BASE64_LINE.match(text, at)
        if part.encoding and not is_prose and not part.type.startswith(("multipart/", "message/")):
            if limit < at:
                limit = found.start() if (found := ANY_BOUNDARY.search(text, at)) else len(text)
            part = next(leaves(part._replace(end=limit)))
            yield from (whole.text(done, field.start()), part)
            at = done = part.end
    yield whole.text(done, len(text))


def decode(part: Part) -> tuple[bytes, list[Problem]]:
    """Return the bytes of a part, and the damage to them."""
    content, is_whole = part.data[part.start : part.end], True
    if part.encoding == "base64":
        content, is_whole = _from_base64(content.translate(None, b" \t\x1a"))
    elif part.encoding == "quoted-printable":
        lines = content.replace(b"\r\n" if b"\n" in content else b"\r", b"\n")
        content = binascii.a2b_qp(PADDED_SOFT_BREAK.sub(b"=", lines))
    if not is_whole:
        return content, [bytes_missing("the attachment")]
    if part.digest and part.digest not in _digests(content):
        return content, [bad_checksum("the attachment")]
    return content, []


def _from_base64(lines: bytes) -> tuple[bytes, bool]:
    """Return all that can be decoded, and whether it was sound."""
    text = lines.translate(None, b"\r\n")
    with suppress(binascii.Error):
        return binascii.a2b_base64(text, strict_mode=True), True
    if _lacks_no_digit(lines.split()):
        text = NOT_BASE64.sub(b"", text)  # As RFC 2045 asks.
    # Where a stray character took a digit's place, a zero keeps the rest in step.
    digits = NOT_BASE64.sub(b"" if len(text) % 4 else b"A", text)
    runs = re.findall(rb"[^=]+=*", digits)  # Some mailers pad each line.
    bare = (run.rstrip(b"=") for run in runs)
    pieces = (binascii.a2b_base64(run[: len(run) - (len(run) % 4 == 1)] + b"==") for run in bare)
    return b"".join(pieces), digits == text and not any(len(run) % 4 for run in runs)


def _lacks_no_digit(lines: list[bytes]) -> bool:
    """Return whether any stray characters were only added: without them, each line is full."""
    sizes = [len(NOT_BASE64.sub(b"", line)) for line in lines]
    full = mode(filter(None, sizes)) if any(sizes) else 1
    with_strays = (size for size, line in zip(sizes[:-1], lines, strict=False) if size < len(line))
    has_hole = any(b"\0" in line for line in lines)
    return not (has_hole or sum(sizes) % 4 or any(size % full for size in with_strays))


def _digests(content: bytes) -> Iterator[str]:
    """Yield the digest of these bytes, and then that of a text as it was sent, with CRLF."""
    yield _digest(content)
    yield _digest(re.sub(_EOL, b"\r\n", content))


def _digest(content: bytes) -> str:
    return base64.b64encode(hashlib.md5(content, usedforsecurity=False).digest()).decode()
