"""The kinds of container, and how each is recognised.

The tests here are quick looks at a few bytes. A kind's module is imported only when its test
passes; its `unpack` may still return None, for a file that only looked the part.
"""

import re
from collections.abc import Callable
from functools import reduce
from importlib import import_module
from typing import NamedTuple

from sigmaconv.containers.applesingle import DOUBLE_MAGIC, SINGLE_MAGIC
from sigmaconv.containers.limits import Budget
from sigmaconv.containers.members import Listing, cannot_open
from sigmaconv.model.macfile import MacFile

Test = Callable[[MacFile], bool]

# What stands before a mail's header: a few binary bytes of Outlook's, or the size of an .emlx.
MAIL_START = re.compile(rb"(?s)(?:\d+\s+)?(?=From |[!-9;-~]+:)|.{0,99}\0(?=[A-Z][\w-]+: )")
_MIME = re.compile(rb"(?i)content-t(?:ype|ransfer-)")
UU_BEGIN = re.compile(rb"begin [0-7]{3}")
BINHEX_BANNER = re.compile(rb"\(This file must be converted")
BINHEX_START = re.compile(rb":(?<![^\r\n]:)[!-r]{63}[\r\n]")


class Kind(NamedTuple):
    name: str
    test: Test
    module: str | None = None
    """None for an archive that is only named."""
    function: str = "unpack"

    def unpack(self, file: MacFile, budget: Budget) -> Listing | None:
        if not self.module:
            what = f"an archive made by {self.name}"
            return Listing(problems=[cannot_open(what, "unpack it first, with unar for one")])
        module = import_module(f"{__package__}.{self.module}")
        listing: Listing | None = getattr(module, self.function)(file, budget)
        return listing


def _at(offset: int, *magics: bytes) -> Test:
    return lambda file: file.data[offset : offset + 32].startswith(magics)


def _either(*tests: Test) -> Test:
    return reduce(lambda first, second: lambda file: first(file) or second(file), tests)


def _both(first: Test, second: Test) -> Test:
    return lambda file: first(file) and second(file)


def _macbinary(file: MacFile) -> bool:
    return len(file.data) >= 128 and file.data[0] == 0 and 1 <= file.data[1] <= 63


def _in_text(file: MacFile, pattern: re.Pattern[bytes], start: int = 0) -> bool:
    """Search only text, so that a video costs nothing. One NUL may be damage."""
    first_nul = file.data.find(b"\0", start, 4096)
    end = file.data.find(b"\0", first_nul + 1, 4096) if first_nul >= 0 else -1
    return pattern.search(file.data, start, len(file.data) if end < 0 else end) is not None


def _binhex(file: MacFile) -> bool:
    """Tell BinHex by its banner, or by its first line."""
    return _in_text(file, BINHEX_BANNER) or _in_text(file, BINHEX_START)


def _mail(file: MacFile) -> bool:
    """Tell a mail that uses MIME. BinHex and uuencode are found in any text."""
    start = MAIL_START.match(file.data[:200])
    return start is not None and _in_text(file, _MIME, start.end())


def _program(file: MacFile) -> bool:
    named = file.name.lower().endswith(".sea") or file.creator in ("aust", "EXTR")
    return named or file.data[:2] == b"MZ"


def is_tar(file: MacFile) -> bool:
    """Tell a tar by its magic number or, as the oldest have none, its first header's checksum."""
    header = file.data[:512]
    stated = header[148:156].strip(b" \0").lstrip(b"0")
    return header[257:262] == b"ustar" or (
        stated.isdigit()
        and stated == b"%o" % (sum(header[:148]) + 8 * ord(" ") + sum(header[156:]))
    )


def _disk_copy_6(file: MacFile) -> bool:
    """Tell it by its map, the resource `bcem`. One of type `dimg` is a plain disk image."""
    mapped = file.type not in ("dimg", "APPL") and b"bcem" in file.rsrc[-4096:]
    return mapped or file.type == "rohd" or (file.type, file.creator) == ("APPL", "oneb")


def _dmg(file: MacFile) -> bool:
    """Tell it by its trailer, before any padding; or, if that is lost, its first chunk or name."""
    packed = _ZLIB(file) or _BZIP2(file) or _XZ(file)
    return packed or b"koly\0\0\0\4" in file.data[-2048:] or file.name.lower().endswith(".dmg")


def _cue_sheet(file: MacFile) -> bool:
    return len(file.data) < 1 << 16 and b" BINARY" in file.data[:4096]


def is_band(path: tuple[str, ...]) -> bool:
    """Return whether this is a slice of a sparse bundle, which alone would seem a damaged disk."""
    return len(path) > 2 and path[-2] == "bands" and path[-3].lower().endswith("bundle")


_ZLIB = _at(0, b"x\x01", b"x\x5e", b"x\x9c", b"x\xda")
_BZIP2 = _both(_at(0, b"BZh"), _at(4, b"1AY&SY"))
_XZ = _at(0, b"\xfd7zXZ\0")
_STUFFIT = _both(_at(0, b"SIT!", b"ST"), _at(10, b"rLau"))
is_disk = _either(
    _at(1024, b"BD", b"H+\0\4", b"HX\0\5", b"\xd2\xd7"),
    lambda file: file.data[-1024:-1020].startswith((b"BD", b"H+\0\4", b"HX\0\5")),  # The spare.
    _at(0, b"ER\2\0", b"ER\x08\0"),
    _at(510, b"\x55\xaa"),
    _at(512, b"PM\0\0", b"TS", b"EFI PART"),
    _at(16 * 2048 + 1, b"CD001"),
    _at(17 * 2048 + 1, b"CD001"),
)

CERTAIN = (
    Kind("AppleSingle", _at(0, *SINGLE_MAGIC), "applesingle"),
    Kind("AppleDouble", _at(0, *DOUBLE_MAGIC), "applesingle"),
    Kind("zip", _at(0, b"PK\3\4", b"PK\5\6", b"PK00PK\3\4"), "zip"),
    Kind("gzip", _at(0, b"\x1f\x8b\x08"), "gzip"),
    Kind("StuffIt", _either(_STUFFIT, _at(0, b"SIT!\0", b"StuffIt (c)1997")), "packers", "stuffit"),
    Kind("StuffIt X", _at(0, b"StuffIt!"), "packers", "stuffit_x"),
    Kind("raw CD", _at(0, b"\0" + b"\xff" * 10 + b"\0"), "disks.rawcd"),
    Kind("encrypted .dmg", _at(0, b"encrcdsa"), "unsupported", "encrypted_dmg"),
    Kind("sparse image", _at(0, b"sprs\0\0\0\3"), "unsupported", "sparse_image"),
)
"""Kinds with a magic number at the very start: no other file is mistaken for them."""

LIKELY = (
    Kind("tar", is_tar, "tar"),
    Kind("MacBinary", _macbinary, "macbinary"),
    Kind("DiskDoubler", _at(0, b"\xab\xcd\0\x54", b"DDAR\0", b"DDA2\0"), "unar"),
    Kind("PackIt", _at(0, b"PMag", b"PMa4")),
    Kind("7-Zip", _at(0, b"7z\xbc\xaf\x27\x1c"), "packers", "seven_zip"),
    Kind("RAR", _at(0, b"Rar!\x1a\x07"), "packers", "rar"),
    Kind("LHA", _both(_at(2, b"-lh", b"-lz"), _at(6, b"-")), "packers", "lha"),
    Kind("compress", _at(0, b"\x1f\x9d\x90")),
    Kind("mail", _mail, "mail"),
    Kind("uuencode", lambda file: _in_text(file, UU_BEGIN), "uuencode"),
    Kind("BinHex", _binhex, "binhex"),
    Kind(".dmg", _dmg, "disks.dmg"),
    Kind(
        "encrypted .dmg", lambda file: file.data[-8:] == b"cdsaencr", "unsupported", "encrypted_dmg"
    ),
    Kind("bzip2", _BZIP2, "streams"),
    Kind("xz", _XZ, "streams"),
    Kind("Disk Copy 6", _disk_copy_6, "unsupported", "disk_copy_6"),
    Kind("Disk Copy 4.2", _at(82, b"\1\0"), "disks.diskcopy"),
    Kind("disk image", is_disk, "disks.image"),
    Kind("APFS", _at(32, b"NXSB"), "unsupported", "apfs"),
    Kind("cue sheet", _cue_sheet, "disks.cue"),
    Kind("DART", _at(0, b"\0", b"\1", b"\2"), "unsupported", "dart"),
    Kind("Compact Pro", _at(0, b"\1\1"), "packers", "compact_pro"),
    # With a damaged start, or a program to unpack them in front.
    Kind("zip", lambda file: file.data[-22:-18] == b"PK\5\6", "zip"),
    Kind("StuffIt", lambda file: file.type in ("SIT!", "SITD", "SIT5"), "unar"),
    Kind("self-extracting archive", _program, "packers", "self_extracting"),
)
"""Kinds with weaker marks, tried in this order on files that nobody has claimed."""
