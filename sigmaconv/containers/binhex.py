"""BinHex 4: a header and two forks, each with a CRC, run-length coded and written as text."""

import re
import string
from binascii import a2b_base64, crc_hqx

from construct import Byte, ConstructError, GreedyBytes, Int32ub, Padding, Prefixed, Struct, Tell

from sigmaconv.containers.fields import TYPE_CODE, inner_name, mac_text
from sigmaconv.containers.limits import Budget
from sigmaconv.containers.members import (
    ANOTHER_COPY,
    Listing,
    Member,
    bad_checksum,
    check_size,
    ready,
)
from sigmaconv.model.macfile import MacFile
from sigmaconv.model.problems import Problem, loss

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
DIGITS = b"!\"#$%&'()*+,-012345689@ABCDEFGHIJKLMNPQRSTUVXYZ[`abcdefhijklmpqr"
BASE64 = (string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/").encode()
# A stray character counts as a zero, which keeps the rest in step; the CRC will tell.
TO_BASE64 = bytes(BASE64[max(DIGITS.find(byte), 0)] for byte in range(256))

BANNER = re.compile(rb"\(This file must be converted")
OPENING = re.compile(rb"(?:\)[ \t]*|[\r\n][ \t>]*):(?=[!-r]{8})")
FULL_LINE = re.compile(rb"[\r\n][!-r]{64}[\r\n]")
# A long file was mailed in parts, with the next mail's headers between them.
PART_BREAK = re.compile(rb"[\r\n]--- end of part.{0,8000}?[\r\n]---[ \t]*(?=[\r\n])", re.DOTALL)
QUOTING = re.compile(rb"(?<=[\r\n])>[ >]*")  # In a mail that was forwarded; `>` is no digit.
RUN = re.compile(rb"\x90(.)", re.DOTALL)


def unpack(file: MacFile, budget: Budget) -> Listing | None:
    """A mail, or a mailbox, may hold several files."""
    starts = [banner.start() for banner in BANNER.finditer(file.data)]
    budget.check_members(len(starts))
    members, problems = [], []
    for start, end in zip(starts, [*starts[1:], len(file.data)], strict=True):
        reach = min(end, start + 2000)
        opening = OPENING.search(file.data, start, reach)
        if not opening and start > 0 and not FULL_LINE.search(file.data, start, reach):
            continue  # Text that only speaks of BinHex.
        text = file.data[opening.end() : end] if opening else b""
        try:
            members.append(_member(_expand(_decode(text), budget), inner_name(file.name)))
        except ConstructError:
            cause = "a BinHex header is cut off or damaged"
            problems.append(loss("damaged_container", f"{cause}; {ANOTHER_COPY}", start))
    return Listing(members, problems) if members or problems else None


def _decode(text: bytes) -> bytes:
    body = PART_BREAK.sub(b"", QUOTING.sub(b"", text)).partition(b":")[0]
    digits = body.translate(TO_BASE64, delete=string.whitespace.encode())
    return a2b_base64(digits + b"A" * (-len(digits) % 4))[: len(digits) * 6 // 8]


def _expand(packed: bytes, budget: Budget) -> bytes:
    """0x90 and a count repeat the byte before them; a count of zero means 0x90 itself."""
    literals_and_counts = RUN.split(packed)
    counts = b"".join(literals_and_counts[1::2])
    budget.spend_bytes(len(packed) + sum(counts))
    stream = bytearray(literals_and_counts[0])
    for count, literal in zip(counts, literals_and_counts[2::2], strict=True):
        stream += stream[-1:] * (count - 1) if count else b"\x90"
        stream += literal
    return bytes(stream)


def _member(stream: bytes, fallback_name: str) -> Member:
    header = HEADER.parse(stream)
    data_start = header.size + CRC_SIZE
    rsrc_start = data_start + header.data_size + CRC_SIZE
    data, data_problems = _fork("data", stream, data_start, header.data_size)
    rsrc, rsrc_problems = _fork("resource", stream, rsrc_start, header.rsrc_size)
    problems = data_problems + rsrc_problems
    if not _is_sound(stream, 0, header.size):
        problems.insert(0, bad_checksum("the BinHex header"))
    name = mac_text(header.name) or fallback_name
    return ready(MacFile(name, data, rsrc, header.type, header.creator), problems)


def _fork(which: str, stream: bytes, start: int, size: int) -> tuple[bytes, list[Problem]]:
    fork = stream[start : start + size]
    problems = check_size(which, len(fork), size)
    if size and not problems and not _is_sound(stream, start, size):
        problems = [bad_checksum(f"the {which} fork")]
    return fork, problems


def _is_sound(stream: bytes, start: int, size: int) -> bool:
    end = start + size
    return crc_hqx(stream[start:end], 0).to_bytes(CRC_SIZE) == stream[end : end + CRC_SIZE]
