"""Wrappers and disk images for tests, written without the schemas that read them."""

import base64
import io
import itertools
import random
import string
import struct
import tarfile
import zipfile
from binascii import crc_hqx
from datetime import datetime

import machfs

from sigmaconv.model.macfile import MacFile

CREATED, MODIFIED = datetime(1998, 4, 28, 22, 42, 24), datetime(2001, 10, 9, 12)
BANNER = b"(This file must be converted with BinHex 4.0)"


def noise(size, seed=0):
    return random.Random(seed).randbytes(size)


def mac_file(name="Café Games", data=None, rsrc=None):
    """By default with runs, and with the byte that BinHex marks them by."""
    data = b"GAME" + noise(900) + b"\x90" * 5 + bytes(300) + b"\x90!" if data is None else data
    rsrc = b"\0\0\1\0" + noise(300, seed=1) if rsrc is None else rsrc
    return MacFile(name, data, rsrc, "∑GCX", "∑CHS", CREATED, MODIFIED)


def roman(text):
    return text.encode("mac_roman")


def codes(file):
    return roman(file.type or "\0" * 4) + roman(file.creator or "\0" * 4)


def seconds(date, year=1904):
    return int((date - datetime(year, 1, 1)).total_seconds()) if date else 0


def padded(data, block):
    return data + bytes(-len(data) % block)


def changed(data, offset, new=None):
    """`data` with `new` at `offset`, or with one bit flipped there."""
    new = new or bytes([data[offset] ^ 1])
    return data[:offset] + new + data[offset + len(new) :]


def macbinary(file, version=2):
    sizes = len(file.data), len(file.rsrc)
    dates = seconds(file.created), seconds(file.modified)
    header = struct.pack(">x64p8s10x4I", roman(file.name), codes(file), *sizes, *dates)
    if version > 1:
        signature = b"mBIN" if version == 3 else b""
        header += struct.pack(">3x4s16x2B", signature, 127 + version, 129)
        header += crc_hqx(header, 0).to_bytes(2)
    return b"".join(padded(part, 128) for part in (header, file.data, file.rsrc))


def binhex(file, newline=b"\n", banner=BANNER):
    name = roman(file.name)
    header = bytes([len(name)]) + name
    header += struct.pack(">x8s2xII", codes(file), len(file.data), len(file.rsrc))
    stream = b"".join(p + crc_hqx(p, 0).to_bytes(2) for p in (header, file.data, file.rsrc))
    packed = bytearray()
    for byte, run in itertools.groupby(stream):
        literal, count = b"\x90\0" if byte == 0x90 else bytes([byte]), len(list(run))
        for step in [255] * (count // 255) + [count % 255]:
            packed += literal + bytes([0x90, step]) if step > 2 else literal * step
    table = bytes.maketrans(
        (string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/").encode(),
        b"!\"#$%&'()*+,-012345689@ABCDEFGHIJKLMNPQRSTUVXYZ[`abcdefhijklmpqr",
    )
    text = b":" + base64.b64encode(packed).rstrip(b"=").translate(table) + b":"
    return newline.join([banner, *(text[at : at + 64] for at in range(0, len(text), 64)), b""])


def applesingle(file, order=">", version=2, double=False):
    parts = {3: file.name.encode(), 9: codes(file) + bytes(24)}
    if version == 1:
        parts[7] = struct.pack(">II8x", seconds(file.created), seconds(file.modified))
    else:
        parts[8] = struct.pack(">ii8x", seconds(file.created, 2000), seconds(file.modified, 2000))
    parts |= {2: file.rsrc} if double else {2: file.rsrc, 1: file.data}
    home = b"Macintosh".ljust(16) if version == 1 else b""
    magic = 0x51607 if double else 0x51600
    header = struct.pack(f"{order}II16sH", magic, version << 16, home, len(parts))
    offset = len(header) + 12 * len(parts)
    for number, part in parts.items():
        header += struct.pack(f"{order}III", number, offset, len(part))
        offset += len(part)
    return header + b"".join(parts.values())


def appledouble(file):
    return applesingle(file, double=True)


class _Unseekable(io.BytesIO):
    def seek(self, *_):
        raise OSError


def zip_of(members, method=zipfile.ZIP_DEFLATED, streamed=False):
    """A `streamed` zip has each member's sizes after its data, as the Finder's do."""
    stream = _Unseekable() if streamed else io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name, MODIFIED.timetuple()[:6]), data, method)
    return stream.getvalue()


def tar_of(members, format=tarfile.GNU_FORMAT):
    """A member given as text is a symbolic link to that path."""
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w", format=format) as archive:
        for name, data in members.items():
            info = tarfile.TarInfo(name)
            if isinstance(data, str):
                info.type, info.linkname, data = tarfile.SYMTYPE, data, b""
            info.size, info.mtime = len(data), int(MODIFIED.timestamp())
            archive.addfile(info, io.BytesIO(data))
    return stream.getvalue()


def _reflected_crc(data, polynomial, crc=0):
    for byte in data:
        crc ^= byte
        for _ in range(8):
            crc = crc >> 1 ^ (polynomial if crc & 1 else 0)
    return crc


def stuffit(*files, method=0):
    """StuffIt 1.5.1, uncompressed; method 128 marks the forks as encrypted."""
    body = b""
    for file in files:
        forks = file.rsrc, file.data
        header = struct.pack(">BB64p8s2x", method, method, roman(file.name), codes(file))
        header += struct.pack(">II", seconds(file.created), seconds(file.modified))
        header += struct.pack(">4I", *map(len, forks * 2))
        header += struct.pack(">HH6x", *(_reflected_crc(fork, 0xA001) for fork in forks))
        body += header + _reflected_crc(header, 0xA001).to_bytes(2) + b"".join(forks)
    return struct.pack(">4sHI4sB7x", b"SIT!", len(files), 22 + len(body), b"rLau", 1) + body


def compact_pro(file):
    """Uncompressed, so the forks must not hold 0x81, which starts a run."""
    forks, name = file.rsrc + file.data, roman(file.name)
    entries = struct.pack(">HBB", 1, 0, len(name)) + name + struct.pack(">BI8s", 1, 8, codes(file))
    entries += struct.pack(">II2x", seconds(file.created), seconds(file.modified))
    entries += struct.pack(">I2x", _reflected_crc(forks, 0xEDB88320, 0xFFFFFFFF))
    entries += struct.pack(">4I", *map(len, (file.rsrc, file.data) * 2))
    crc = _reflected_crc(entries, 0xEDB88320, 0xFFFFFFFF)
    return struct.pack(">BB2xI", 1, 1, 8 + len(forks)) + forks + crc.to_bytes(4) + entries


def hfs(*files, name="Old Disk", folder="Chess", size=800 << 10):
    """A floppy, written by machfs, with the files in one folder."""
    volume = machfs.Volume()
    volume.name = name
    volume[folder] = machfs.Folder()
    for file in files:
        made = volume[folder][file.name] = machfs.File()
        made.data, made.rsrc = file.data, file.rsrc
        made.type, made.creator = codes(file)[:4], codes(file)[4:]
        made.crdate, made.mddate = seconds(file.created), seconds(file.modified)
    return bytes(volume.write(size, desktopdb=False, bootable=False))


def disk_copy(image):
    checksum = 0
    for (word,) in struct.iter_unpack(">H", image):
        checksum += word
        checksum = (checksum >> 1 & 0x7FFFFFFF) | (checksum & 1) << 31
    return struct.pack(">64p4I4B", b"Disk", len(image), 0, checksum, 0, 1, 0x22, 1, 0) + image


def partitioned(*volumes, unit=512):
    """A hard disk; each volume is its bytes, or its partition type and its bytes."""
    parts = [each if isinstance(each, tuple) else (b"Apple_HFS", each) for each in volumes]
    rows, start = [(1, 15, b"Apple_partition_map")], 16
    for kind, data in parts:
        rows.append((start, len(data) // unit, kind))
        start += len(data) // unit
    blocks = [struct.pack(">2sHI", b"ER", unit, start)]
    blocks += [struct.pack(">2s2x3I32x32s", b"PM", len(rows), *row) for row in rows]
    table = b"".join(padded(block, unit) for block in blocks).ljust(16 * unit, b"\0")
    return table + b"".join(data for _, data in parts)


def raw_cd(image, mode=1, checked=()):
    """Sectors of 2,352 bytes; those whose numbers are in `checked` get their checksum."""
    sectors = []
    for number in range(len(image) // 2048):
        head = b"\0" + b"\xff" * 10 + bytes([0, 0, 2, 0, mode])
        body = bytes(8 if mode == 2 else 0) + image[number * 2048 : (number + 1) * 2048]
        covered = body if mode == 2 else head + body
        checksum = _reflected_crc(covered, 0xD8018001) if number in checked else 0
        sectors.append(padded(head + body + checksum.to_bytes(4, "little"), 2352))
    return b"".join(sectors)


def hfs_plus(live, deleted):
    """Sixteen blocks of 4,096 bytes: the header, the bitmap, one of `live`, one of `deleted`."""
    header = struct.pack(">2sH36x3I76x2I", b"H+", 4, 4096, 16, 13, 1, 1)
    blocks = [bytes(1024) + header, b"\xe0", live, deleted]
    return b"".join(padded(block, 4096) for block in blocks).ljust(16 * 4096, b"\0")


def mfs(live, deleted):
    """Four blocks of 1,024 bytes, of which the first is in use."""
    header = struct.pack(">2s16xHI4xH4xH28x", b"\xd2\xd7", 4, 1024, 4, 3) + b"\0\x10"
    return b"".join(padded(part, 1024) for part in (b"\0", header, live, deleted, bytes(2048)))
