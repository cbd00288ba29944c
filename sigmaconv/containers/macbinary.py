"""MacBinary I, II and III: a header, then the forks, each padded to 128 bytes."""

from binascii import crc_hqx
from typing import Any

from construct import Byte, Bytes, Int16ub, Int32ub, Padding, Struct

from sigmaconv.containers.fields import MAC_DATE, TYPE_CODE, is_legible, mac_text
from sigmaconv.containers.limits import Budget, gather
from sigmaconv.containers.members import Listing, bad_checksum, check_size, ready
from sigmaconv.model.macfile import MacFile

BLOCK = 128
HEADER = Struct(
    Padding(1),
    "name_size" / Byte,
    "name" / Bytes(63),
    "type" / TYPE_CODE,
    "creator" / TYPE_CODE,
    Padding(9),  # Finder flags, the icon's place, the lock.
    "zero" / Byte,
    "data_size" / Int32ub,
    "rsrc_size" / Int32ub,
    "created" / MAC_DATE,
    "modified" / MAC_DATE,
    "comment_size" / Int16ub,
    Padding(1),  # From here on, version I has zeros, or leftover memory.
    "signature" / Bytes(4),  # Version III.
    Padding(14),
    "second_header_size" / Int16ub,
    "versions" / Bytes(2),  # Of the writer, and the least that can read it.
    "crc" / Int16ub,  # Of all before it.
    Padding(2),
)
LATER_VERSIONS = (b"\x81\x81", b"\x82\x81", b"\x82\x82")


def unpack(file: MacFile, budget: Budget) -> Listing | None:
    header = HEADER.parse(file.data[:BLOCK])
    name = mac_text(header.name[: header.name_size])
    verified = header.crc == crc_hqx(file.data[:124], 0)
    has_crc = header.signature == b"mBIN" or header.versions in LATER_VERSIONS
    if not (has_crc and verified) and not _is_plausible(header, name, len(file.data)):
        return None
    start = BLOCK + (_padded(header.second_header_size) if has_crc and verified else 0)
    forks = memoryview(file.data)[start:]
    data = gather([forks[: header.data_size]])
    rsrc = bytes(forks[_padded(header.data_size) :][: header.rsrc_size])
    problems = check_size("data", len(data), header.data_size)
    problems += check_size("resource", len(rsrc), header.rsrc_size)
    if has_crc and not verified:
        problems.append(bad_checksum("the MacBinary header"))
    inner = MacFile(name, data, rsrc, header.type, header.creator, header.created, header.modified)
    sizes = header.data_size, header.rsrc_size, header.comment_size
    return Listing([ready(inner, problems)], used=[(0, start + sum(map(_padded, sizes)))])


def _is_plausible(header: Any, name: str, file_size: int) -> bool:
    """Version I has no signature: its sizes must fit or, if it is cut off, all else must."""
    if header.signature == b"mBIN":
        return True
    if header.zero or not is_legible(name.removesuffix("\r")):  # A folder's icon is "Icon\r".
        return False
    size = BLOCK + _padded(header.data_size) + _padded(header.rsrc_size)
    if _padded(file_size) in (size, size + _padded(header.comment_size)):
        return True
    versions_fit = header.versions in (b"\0\0", *LATER_VERSIONS)
    sizes_fit = BLOCK < size < 1 << 28
    return versions_fit and sizes_fit and is_legible(header.type) and is_legible(header.creator)


def _padded(size: int) -> int:
    return size + -size % BLOCK
