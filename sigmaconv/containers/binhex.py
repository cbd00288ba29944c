"""BinHex 4: a header and two forks, each with a CRC, run-length coded and written as text."""

import re
import string
from binascii import a2b_base64, crc_hqx
from contextlib import suppress
from functools import partial

from construct import Byte, ConstructError, GreedyBytes, Int32ub, Padding, Prefixed, Struct, Tell

from sigmaconv.containers.fields import TYPE_CODE, inner_name, mac_text
from sigmaconv.containers.kinds import BINHEX_BANNER, BINHEX_START
from sigmaconv.containers.limits import Budget
from sigmaconv.containers.members import (
    Listing,
    Member,
    Unpacked,
    bad_checksum,
    bad_copy,
    check_size,
)
from sigmaconv.containers.spans import Span, content_starts, subtract
from sigmaconv.containers.text import leftover
from sigmaconv.model.macfile import Data, MacFile
from sigmaconv.model.problems import Problem

HEADER = Struct(
    "name" / Prefixed(Byte, GreedyBytes),
    Padding(1),
    "type" / TYPE_CODE,
    "creator" / TYPE_CODE,
    Padding(2),  # Finder flags.
    "data_size" / Int32ub,
    "rsrc_size" / Int32ub,
    "size" / Tell,
)
CRC_SIZE = 2
BANNER_REACH = 2000  # How far the first line may be from its banner.
LONGEST_HEADER_TEXT = 400
DIGITS = b"!\"#$%&'()*+,-012345689@ABCDEFGHIJKLMNPQRSTUVXYZ[`abcdefhijklmpqr"
BASE64 = (string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/").encode()
# A stray character counts as a zero, which keeps the rest in step; the CRC will tell.
TO_BASE64 = bytes(BASE64[max(DIGITS.find(byte), 0)] for byte in range(256))

OPENING = re.compile(rb"(?:\)[ \t]*|[\r\n][ \t>]*):(?=[!-r]{8})")
CLOSING = re.compile(rb":(?:\r\n?|\n)")
NOT_PLAIN_TEXT = re.compile(rb"[\x00-\x08\x0e-\x1a]|(?i:content-transfer-encoding: *base64)")
FULL_LINE = re.compile(rb"[\r\n][!-r]{64}[\r\n]")
# A long file was mailed in parts, with the next mail's headers between them.
PART_BREAK = re.compile(rb"[\r\n]--- end of part.{0,8000}?[\r\n]---[ \t]*(?=[\r\n])", re.DOTALL)
BODY = re.compile(rb"(?>(?:[^:\r\n]++|%s|[\r\n])*)" % PART_BREAK.pattern, re.DOTALL)
QUOTING = re.compile(rb"(?<=[\r\n])>[ >]*")  # In a mail that was forwarded; `>` is no digit.
RUN = re.compile(rb"\x90(.)", re.DOTALL)


def unpack(file: MacFile, budget: Budget) -> Listing | None:
    """List each BinHex file in a text: a mail, or a mailbox, may hold several."""
    data = file.data
    starts = _starts(data, budget)
    members, problems, unread, taken = [], [], [], []
    for start, end in zip(starts, [*starts[1:], len(data)], strict=False):
        reach = min(end, start + BANNER_REACH)
        opening = OPENING.search(data, start, reach)
        body = start + 1 if data[start : start + 1] == b":" else opening.end() if opening else end
        if body == end and start > 0 and not FULL_LINE.search(data, start, reach):
            continue  # Text that only speaks of BinHex.
        text = BODY.match(data, body, end)
        assert text
        read = partial(_read, data, text.span(), inner_name(file.name))
        try:
            inner, damage = read(budget)
        except ConstructError:
            cause = "a BinHex header is cut off or damaged"
            problems.append(bad_copy("damaged_container", cause, start))
            taken.append((start, end))
            continue
        # It is decoded again in its turn, so that a mailbox need not fit in memory.
        members.append(Member((inner.name,), partial(read, Budget(len(data)))))
        taken.append((start, end if damage else text.end()))
        if not damage:
            unread.append((_end_of_text(data, body, end), end))
    if not (members or problems):
        return None
    if NOT_PLAIN_TEXT.search(data, 0, starts[0]):
        unread.append((0, starts[0]))
    used = list(subtract([(0, len(data))], unread))
    return Listing([*members, *leftover(data, subtract(used, taken))], problems, used=used)


def _read(data: Data, body: Span, fallback_name: str, budget: Budget) -> Unpacked:
    stream = _expand(_decode(data[body[0] : body[1]]), budget)
    header = HEADER.parse(stream)
    data_start = header.size + CRC_SIZE
    rsrc_start = data_start + header.data_size + CRC_SIZE
    data, data_problems = _fork("data", stream, data_start, header.data_size)
    rsrc, rsrc_problems = _fork("resource", stream, rsrc_start, header.rsrc_size)
    problems = data_problems + rsrc_problems
    if not _is_sound(stream, 0, header.size):
        problems.insert(0, bad_checksum("the BinHex header"))
    name = mac_text(header.name) or fallback_name
    return MacFile(name, data, rsrc, header.type, header.creator), problems


def _starts(data: Data, budget: Budget) -> list[int]:
    """Find each banner, and each first line that has lost its banner but holds a sound header."""
    starts = [banner.start() for banner in BINHEX_BANNER.finditer(data)]
    budget.check_members(len(starts))
    openings = (OPENING.search(data, start, start + BANNER_REACH) for start in starts)
    announced = {opening.end() for opening in openings if opening}
    for line in BINHEX_START.finditer(data):
        if (body := line.start() + 1) not in announced:
            budget.spend_members(1)
            with suppress(ConstructError):
                stream = _expand(_decode(data[body : body + LONGEST_HEADER_TEXT]), budget)
                header = HEADER.parse(stream)
                if header.name and _is_sound(stream, 0, header.size):
                    starts.append(line.start())
    return sorted(starts)


def _end_of_text(data: Data, body: int, end: int) -> int:
    """Return where the mail ends: before any binary or Base64 that follows the closing colon."""
    other = NOT_PLAIN_TEXT.search(data, body, end)
    if not other or not content_starts(data, (other.start(), end)):
        return end
    closings = [closing.end() for closing in CLOSING.finditer(data, body, other.start())]
    return closings[-1] if closings else data.find(b":", body, end) + 1 or end


def _decode(text: bytes) -> bytes:
    body = PART_BREAK.sub(b"", QUOTING.sub(b"", text)).partition(b":")[0]
    digits = body.translate(TO_BASE64, delete=string.whitespace.encode())
    return a2b_base64(digits + b"A" * (-len(digits) % 4))[: len(digits) * 6 // 8]


def _expand(packed: bytes, budget: Budget) -> bytes:
    """Undo the runs: 0x90 and a count repeat the byte before; a count of zero is 0x90 itself."""
    literals_and_counts = RUN.split(packed)
    counts = b"".join(literals_and_counts[1::2])
    budget.spend_bytes(len(packed) + sum(counts))
    stream = bytearray(literals_and_counts[0])
    for count, literal in zip(counts, literals_and_counts[2::2], strict=True):
        stream += stream[-1:] * (count - 1) if count else b"\x90"
        stream += literal
    return bytes(stream)


def _fork(which: str, stream: bytes, start: int, size: int) -> tuple[bytes, list[Problem]]:
    fork = stream[start : start + size]
    problems = check_size(which, len(fork), size)
    if size and not problems and not _is_sound(stream, start, size):
        problems = [bad_checksum(f"the {which} fork")]
    return fork, problems


def _is_sound(stream: bytes, start: int, size: int) -> bool:
    end = start + size
    return crc_hqx(stream[start:end], 0).to_bytes(CRC_SIZE) == stream[end : end + CRC_SIZE]
