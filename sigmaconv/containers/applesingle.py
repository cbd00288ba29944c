"""AppleSingle, and AppleDouble, which is the same without the data fork."""

from datetime import datetime, timedelta
from enum import IntEnum
from typing import Any

from construct import (  # isort: skip
    Bytes, Int16ub, Int16ul, Int32sb, Int32ub, Int32ul, Padding, PrefixedArray, Struct,
)  # fmt: skip

from sigmaconv.containers.fields import (
    MAC_DATE,
    TYPE_CODE,
    decode_name,
    inner_name,
    is_legible,
    type_codes,
)
from sigmaconv.containers.limits import Budget, gather
from sigmaconv.containers.members import Listing, Unpacked, bad_copy, check_size, ready
from sigmaconv.containers.spans import Span
from sigmaconv.model.macfile import Data, MacFile
from sigmaconv.model.problems import warning

SINGLE_MAGIC = (b"\x00\x05\x16\x00", b"\x00\x16\x05\x00")
DOUBLE_MAGIC = (b"\x00\x05\x16\x07", b"\x07\x16\x05\x00")
EPOCH = datetime(2000, 1, 1)
LAST_ID = 15  # Of the parts that Apple defined.
LONGEST_HEADER = 4096  # Room for 339 parts, where real files have a handful.
UNKNOWN_DATE = -(2**31)


class PartId(IntEnum):
    DATA = 1
    RSRC = 2
    NAME = 3
    FILE_INFO = 7  # Version 1 only.
    DATES = 8
    FINDER_INFO = 9


def _header(short: Any, long: Any) -> Any:
    return Struct(
        "magic" / Bytes(4),
        "version" / long,
        "home" / Bytes(16),  # Version 1 names the file system here.
        "parts" / PrefixedArray(short, Struct("id" / long, "offset" / long, "size" / long)),
    )


HEADER = _header(Int16ub, Int32ub)
SWAPPED_HEADER = _header(Int16ul, Int32ul)  # From Apple's own tool on the first Intel Macs.
FINDER_INFO = Struct("type" / TYPE_CODE, "creator" / TYPE_CODE, Padding(24))
MAC_FILE_INFO = Struct("created" / MAC_DATE, "modified" / MAC_DATE)
DATES = Struct(
    "created" / Int32sb,
    "modified" / Int32sb,
    "backed_up" / Int32sb,
    "accessed" / Int32sb,
)


def unpack(file: MacFile, budget: Budget) -> Listing:
    inner, problems = decode(file.data, inner_name(file.name))
    if file.data[:4] in DOUBLE_MAGIC and not inner.data:
        if not (inner.rsrc or problems or is_legible(inner.type)):
            return Listing(role="sidecar")  # It describes a folder.
        alone = "only the resource fork and type are here; put the file itself beside them"
        problems = [*problems, warning("no_data_fork", alone)]
    return Listing([ready(inner, problems)], used=_used(_parse_header(file.data), len(file.data)))


def decode(data: Data, name: str) -> Unpacked:
    """Return the file that `data` holds, called `name` unless it has a name of its own."""
    header = _parse_header(data)
    swapped = header.magic[1] == 0x16
    view = memoryview(data)
    sizes = {part.id: part.size for part in header.parts}
    parts = {part.id: view[part.offset :][: part.size] for part in header.parts}

    def content(part: PartId, size: int | None = None) -> bytes:
        return bytes(parts.get(part, b"")[:size])

    created = modified = None
    if len(content(PartId.DATES, 16)) == 16 and not swapped:  # Swapped files hold no real dates.
        dates = DATES.parse(content(PartId.DATES, 16))
        created, modified = _date(dates.created), _date(dates.modified)
    elif len(content(PartId.FILE_INFO, 8)) == 8 and header.home.startswith(b"Macintosh"):
        dates = MAC_FILE_INFO.parse(content(PartId.FILE_INFO, 8))
        created, modified = dates.created, dates.modified
    file = MacFile(
        decode_name(content(PartId.NAME, 1024).rstrip(b"\0")) or name,
        gather([parts.get(PartId.DATA, b"")]),
        content(PartId.RSRC),
        *type_codes(content(PartId.FINDER_INFO, 8)),
        created,
        modified,
    )
    problems = check_size("data", len(file.data), sizes.get(PartId.DATA, 0))
    problems += check_size("resource", len(file.rsrc), sizes.get(PartId.RSRC, 0))
    if not problems and any(len(parts[part]) < size for part, size in sizes.items()):
        problems = [bad_copy("damaged_container", "its name, type or dates are cut off")]
    if data[:4] in SINGLE_MAGIC and PartId.DATA not in parts and any(view[_end(header) :]):
        problems += [bad_copy("short_fork", "its header has lost the data fork")]
    return file, problems


def apple_double(file: MacFile) -> bytes:
    """The type codes and the resource fork of `file`, to be kept beside its data as `._name`.

    Apple's `copyfile` takes only these two parts, in this order.
    """
    parts = {
        PartId.FINDER_INFO: FINDER_INFO.build({"type": file.type, "creator": file.creator}),
        PartId.RSRC: file.rsrc,
    }
    table = [{"id": part, "offset": 0, "size": len(content)} for part, content in parts.items()]
    header = {"magic": DOUBLE_MAGIC[0], "version": 0x20000, "home": bytes(16), "parts": table}
    offset = len(HEADER.build(header))
    for row in table:
        row["offset"] = offset
        offset += row["size"]
    return b"".join([HEADER.build(header), *parts.values()])


def _parse_header(data: Data) -> Any:
    return (SWAPPED_HEADER if data[1] == 0x16 else HEADER).parse(data[:LONGEST_HEADER])


def _end(header: Any) -> int:
    return max((part.offset + part.size for part in header.parts if part.id <= LAST_ID), default=0)


def _used(header: Any, size: int) -> list[Span]:
    """Return the bytes in use, with any spare room between Apple's parts, and netatalk's parts."""
    ends = [part.offset + part.size for part in header.parts if part.offset + part.size <= size]
    return [(0, max([len(HEADER.build(header)), _end(header), *ends]))]


def _date(seconds: int) -> datetime | None:
    return None if seconds == UNKNOWN_DATE else EPOCH + timedelta(seconds=seconds)
