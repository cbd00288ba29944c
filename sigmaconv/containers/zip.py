"""zip. Its directory is at the end, so a cut-off archive is listed from its members' headers."""

import io
import struct
import zipfile
import zlib
from collections.abc import Iterator
from datetime import datetime
from functools import partial
from itertools import islice
from typing import NamedTuple

from construct import Bytes, Const, ConstructError, Int16ul, Int32ul, Padding, Struct, this

from sigmaconv.containers.fields import date_of, decode_name, split_path
from sigmaconv.containers.limits import Budget, gather
from sigmaconv.containers.members import (
    Listing,
    Member,
    UnopenedError,
    Unpacked,
    bad_checksum,
    check_size,
    files_missing,
    needs_password,
)
from sigmaconv.containers.spans import Span, subtract
from sigmaconv.containers.streams import Inflater
from sigmaconv.model.macfile import Data, MacFile

MAGIC = b"PK\3\4"
HEADER = Struct(
    Const(MAGIC),
    Padding(2),
    "flags" / Int16ul,
    "method" / Int16ul,
    "time" / Int16ul,
    "date" / Int16ul,
    "crc" / Int32ul,
    "packed_size" / Int32ul,
    "size" / Int32ul,
    "name_size" / Int16ul,
    "extra_size" / Int16ul,
    "name" / Bytes(this.name_size),
)
HEADER_SIZE = 30
END_MAGIC = b"PK\5\6"
END = Struct(
    Const(END_MAGIC),
    Padding(6),
    "count" / Int16ul,
    "directory_size" / Int32ul,
    "directory_start" / Int32ul,
    "comment_size" / Int16ul,
)
SPLIT_MARK = b"PK00"  # In front of an archive that was to be split, but fitted on one disk.
DESCRIPTOR_MAGIC = b"PK\7\x08"
DESCRIPTOR_SIZE, LONGEST_DESCRIPTOR = 16, 24
ENCRYPTED, SIZES_FOLLOW, UTF8 = 1, 8, 0x800
MADE_ON_DOS = 0


class Record(NamedTuple):
    """A member, as the directory or its own header describes it."""

    name: str
    offset: int
    size: int
    crc: int | None
    end: int = 0
    """Where its packed data ends, if it was found by its header."""


def unpack(file: MacFile, budget: Budget) -> Listing:
    problems = []
    records, used = _from_directory(file.data, budget) or (None, None)
    if records is None:
        records = list(islice(_from_headers(file.data, budget), budget.members + 1))
        problems = [files_missing("the zip's directory")]
    elif used:
        spare = list(_spare_members(file.data, used, budget))
        records, used = records + spare, used + [(each.offset, each.end) for each in spare]
    files = [record for record in records if record.size or not record.name.endswith("/")]
    return Listing([_member(file.data, record) for record in files], problems, used=used)


def _from_directory(data: Data, budget: Budget) -> tuple[list[Record], list[Span]] | None:
    """The members, and the bytes that they and the directory take."""
    directories = list(_directories(data))
    # A program in front, or 64-bit sizes, put the numbers out; then it is the last record.
    at = directories[-1][1] if directories else data.rfind(END_MAGIC, max(len(data) - 70_000, 0))
    try:
        end = END.parse(data[at : at + END.sizeof()])
        size = at + END.sizeof() + end.comment_size
        # zipfile looks for the directory from the end, so it must not see what follows.
        own = data if size >= len(data) else gather([memoryview(data)[:size]])
        archive = zipfile.ZipFile(io.BytesIO(own) if isinstance(own, bytes) else own)  # type: ignore[arg-type]
    except Exception:  # zipfile raises errors of many unrelated types on damage.
        return None
    infos = archive.infolist()
    budget.check_members(len(infos))
    if end["count"] not in (len(infos) & 0xFFFF, 0xFFFF):
        return None
    if any(data[info.header_offset : info.header_offset + 4] != MAGIC for info in infos):
        return None
    records = [Record(_name(info), info.header_offset, info.file_size, info.CRC) for info in infos]
    used = [_span(data, info) for info in infos] + [(archive.start_dir, size)]
    used += [(start, stop + END.sizeof()) for start, stop in directories]
    return records, [*used, (0, len(SPLIT_MARK))] if data[:4] == SPLIT_MARK else used


def _spare_members(data: Data, used: list[Span], budget: Budget) -> Iterator[Record]:
    """Yield the members that a program left between the others when it replaced or removed them."""
    for start, end in subtract([(min(used)[0], max(used)[1])], used):
        at = start
        while data[at : at + len(MAGIC)] == MAGIC and at < end:
            record = next(_from_headers(data, budget, at), None)
            if not record or record.offset != at or record.end > end:
                break
            yield record._replace(name=f"(from byte {start})/{record.name}")
            budget.spend_members(1)
            at = record.end


def _directories(data: Data) -> Iterator[Span]:
    """Yield each directory of the first zip in `data`, up to the record that ends it.

    A program that adds members may leave the old directory before them.
    """
    at = -1
    while (at := data.find(END_MAGIC, at + 1)) >= 0 and at + END.sizeof() <= len(data):
        end = END.parse(data[at : at + END.sizeof()])
        if end.directory_start + end.directory_size == at:
            yield end.directory_start, at


def _span(data: Data, info: zipfile.ZipInfo) -> Span:
    """A member's header, its packed data, and any sizes that follow."""
    start = info.header_offset
    name_and_extra = data[start + HEADER_SIZE - 4 : start + HEADER_SIZE].ljust(4, b"\0")
    end = start + HEADER_SIZE + sum(struct.unpack("<HH", name_and_extra)) + info.compress_size
    if not info.flag_bits & SIZES_FOLLOW:
        return start, end
    is_usual = data[end + DESCRIPTOR_SIZE : end + DESCRIPTOR_SIZE + len(MAGIC)] == MAGIC
    return start, end + (DESCRIPTOR_SIZE if is_usual else LONGEST_DESCRIPTOR)


def _name(info: zipfile.ZipInfo) -> str:
    """Decode a name. The Finder writes UTF-8 without saying so; classic programs, MacRoman."""
    raw = info.filename.encode("utf-8" if info.flag_bits & UTF8 else "cp437")
    return decode_name(raw, "cp437" if info.create_system == MADE_ON_DOS else "mac_roman")


def _from_headers(data: Data, budget: Budget, end: int = 0) -> Iterator[Record]:
    view = memoryview(data)
    while (offset := data.find(MAGIC, end)) >= 0:
        try:
            header = HEADER.parse(view[offset : offset + HEADER_SIZE + 0xFFFF])
        except ConstructError:
            end = offset + len(MAGIC)
            budget.spend_members(1)
            continue
        start = offset + HEADER_SIZE + header.name_size + header.extra_size
        size, crc, end = header.size, header.crc, start + header.packed_size
        if header.flags & SIZES_FOLLOW:  # As in the Finder's zips.
            size, crc, end = _measure(data, start, header.method, budget)
            end += DESCRIPTOR_SIZE if data[end : end + 4] == DESCRIPTOR_MAGIC else 0
        yield Record(decode_name(header.name, "cp437"), offset, size, crc, end)


def _measure(data: Data, start: int, method: int, budget: Budget) -> tuple[int, int | None, int]:
    """The size, checksum and end of a member whose header does not give them."""
    if method == zipfile.ZIP_DEFLATED:
        stream = Inflater(memoryview(data), start)
        for piece in stream:
            budget.spend_bytes(len(piece))
        size, end = stream.size, stream.end if stream.whole else start
    else:
        end = found if (found := data.find(DESCRIPTOR_MAGIC, start)) >= 0 else len(data)
        size = max(end - start, 0)
    crc = data[end : end + 8].removeprefix(DESCRIPTOR_MAGIC)[:4]
    return size, int.from_bytes(crc, "little") if len(crc) == 4 else None, max(start, end)


def _member(data: Data, record: Record) -> Member:
    """Return the member for a record. A link is a file like any other, which holds a path."""
    path = split_path(record.name)
    return Member(path, partial(_read, memoryview(data), record, path[-1]), record.size)


def _read(view: memoryview, record: Record, name: str) -> Unpacked:
    header = HEADER.parse(view[record.offset :][: HEADER_SIZE + 0xFFFF])
    start = record.offset + HEADER_SIZE + header.name_size + header.extra_size
    if header.flags & ENCRYPTED:
        raise needs_password()
    if header.method == zipfile.ZIP_DEFLATED:
        stream = Inflater(view, start)
        data = gather(_no_more_than(record.size, stream))
        problems = stream.check(record.crc)
    elif header.method == zipfile.ZIP_STORED:
        data = gather([view[start : start + record.size]])
        problems = check_size("data", len(data), record.size)
        if not problems and zlib.crc32(data) != record.crc:
            problems = [bad_checksum("the data")]
    else:
        cause = f"is packed by zip method {header.method}, which cannot be read"
        raise UnopenedError("unsupported_container", f"{cause}; unpack it with unar or 7-Zip")
    return MacFile(name, data, modified=_dos_date(header.date, header.time)), problems


def _no_more_than(size: int, stream: Inflater) -> Iterator[bytes]:
    """Yield the pieces up to the stated size, since only that was held against the limit."""
    for piece in stream:
        if stream.size > size:
            stream.whole = False
            yield piece[: len(piece) - (stream.size - size)]
            stream.size = size
            return
        yield piece


def _dos_date(date: int, time: int) -> datetime | None:
    day = 1980 + (date >> 9), date >> 5 & 15, date & 31
    return date_of(*day, time >> 11, time >> 5 & 63, (time & 31) * 2)
