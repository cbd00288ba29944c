"""The archives that `unar` unpacks, and what it does not notice: where each should end."""

import re
import zlib
from contextlib import suppress

from construct import (  # isort: skip
    Byte, Bytes, ConstructError, IfThenElse, Int16ub, Int32ub, Int32ul, Int64ul, Padding, Struct,
    Tell, this,
)  # fmt: skip

from sigmaconv.containers import unar
from sigmaconv.containers.fields import inner_name
from sigmaconv.containers.limits import Budget, gather
from sigmaconv.containers.members import Listing, cannot_open, ready
from sigmaconv.model.macfile import Data, MacFile
from sigmaconv.model.problems import losses

STUFFIT_HEADER_SIZE = 22
STUFFIT_MEMBER = Struct(
    "methods" / Bytes(2), Padding(90), "packed_sizes" / Int32ub[2], Padding(10), "crc" / Int16ub
)
COMPACT_PRO_DIRECTORY = Struct(
    "crc" / Int32ub,
    "count" / Int16ub,
    "comment_size" / Byte,
    Padding(this.comment_size),
    Struct(
        "name_size" / Byte,  # Its top bit marks a folder.
        Padding(this.name_size & 0x7F),
        IfThenElse(this.name_size & 0x80, Padding(2), Padding(45)),
    )[this.count],
    "size" / Tell,
)
SEVEN_ZIP_HEADER = Struct(Bytes(8), "crc" / Int32ul, "offset" / Int64ul, "size" / Int64ul, Bytes(4))
RAR_4_END = bytes.fromhex("c43d7b00400700")
RAR_5_END = bytes.fromhex("1d77565103050400")

# Each with as much of its header as is fixed, for a program may hold the bare magic number.
EMBEDDED = re.compile(
    rb"StuffIt \(c\)1997-.{62}\r\n\x1a\x00\x05|SIT!.{6}rLau"
    rb"|Rar!\x1a\x07(?:\x00..\x73|\x01\x00.{5}\x01)"
    rb"|7z\xbc\xaf\x27\x1c\x00[\x02-\x04](?!\x00{4}).{9}\x00{3}.{4}\x00{4}"
    rb"|-lh[0-7]-.{12}\x20[\x00-\x02]",
    re.DOTALL,
)
MAX_PROGRAM = 1 << 20


def stuffit(file: MacFile, budget: Budget) -> Listing:
    """unar stops at the size in the header, which in the early versions has no checksum."""
    is_early = file.data[10:14] == b"rLau"
    end = int.from_bytes(file.data[6:10] if is_early else file.data[84:88])
    hides_members = is_early and _end_of_members(file.data) > end
    return unar.unpack(file, budget, lambda _: None if hides_members else end)


def _end_of_members(data: Data) -> int:
    at, size = STUFFIT_HEADER_SIZE, STUFFIT_MEMBER.sizeof()
    while len(raw := data[at : at + size]) == size and any(raw):
        member = STUFFIT_MEMBER.parse(raw)
        if member.crc != _crc_16(raw[:-2]):
            break
        is_folder = any(method & 0x20 for method in member.methods)
        at += size + (0 if is_folder else sum(member.packed_sizes))
    return at


def stuffit_x(file: MacFile, budget: Budget) -> Listing:
    """unar knows only some of its methods, and fails on the others as it would on damage."""
    listing = unar.unpack(file, budget)
    sound = [member for member in listing.members if not losses(member.read()[1])]
    if len(sound) == len(listing.members) and not listing.problems:
        return listing
    advice = "unar supports only some kinds, so unpack it with StuffIt Expander"
    what = "part of this StuffIt X archive" if sound else "this StuffIt X archive"
    return Listing(sound, [cannot_open(what, advice)])


def compact_pro(file: MacFile, budget: Budget) -> Listing | None:
    """It has no magic number, but its header points to a directory that has a checksum."""
    start = int.from_bytes(file.data[4:8])
    count = int.from_bytes(file.data[start + 4 : start + 6])
    raw = file.data[start : start + 80 * count + 262]
    with suppress(ConstructError):
        directory = COMPACT_PRO_DIRECTORY.parse(raw)
        if zlib.crc32(raw[4 : directory.size]) ^ 0xFFFFFFFF == directory.crc:
            return unar.unpack(file, budget, lambda _: start + directory.size)
    fits = start >= 8 and 0 < count * 4 <= len(file.data) - start <= count * 80 + 1400
    named = file.type == "PACT" or file.name.lower().endswith(".cpt")
    return unar.unpack(file, budget) if fits or named else None


def seven_zip(file: MacFile, budget: Budget) -> Listing:
    header = SEVEN_ZIP_HEADER.parse(file.data[: SEVEN_ZIP_HEADER.sizeof()])
    end = SEVEN_ZIP_HEADER.sizeof() + header.offset + header.size
    return unar.unpack(file, budget, lambda _: end)


def rar(file: MacFile, budget: Budget) -> Listing:
    def end(rows: list[unar.ListedFork]) -> int | None:
        mark = RAR_5_END if file.data[6:7] == b"\1" else RAR_4_END
        packed_size = sum(row.get("XADCompressedSize", 0) for row in rows)
        if (at := file.data.find(mark, min(packed_size, len(file.data)))) >= 0:
            return at + len(mark)
        return len(file.data) if mark == RAR_4_END else None  # The first versions wrote none.

    return unar.unpack(file, budget, end)


def lha(file: MacFile, budget: Budget) -> Listing:
    def end(rows: list[unar.ListedFork]) -> int | None:
        """A zero follows the last member."""
        at: int = max(row.get("XADDataOffset", 0) + row.get("XADDataLength", 0) for row in rows)
        return at + 1 if file.data[at : at + 1] == b"\0" else None

    return unar.unpack(file, budget, end)


def self_extracting(file: MacFile, budget: Budget) -> Listing | None:
    """A program, and then an archive. On a Mac the program is usually in the other fork."""
    if not (found := EMBEDDED.search(file.data, 1, MAX_PROGRAM)):
        return None
    start = found.start() - (2 if found[0].startswith(b"-lh") else 0)
    budget.spend_bytes(len(file.data) - start)
    return Listing([ready(MacFile(inner_name(file.name), gather([memoryview(file.data)[start:]])))])


def _crc_16(data: bytes) -> int:
    crc = 0
    for byte in data:
        crc ^= byte
        for _ in range(8):
            crc = crc >> 1 ^ (0xA001 if crc & 1 else 0)
    return crc
