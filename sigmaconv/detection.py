"""Telling Sigma's files by their content. A new format is one row here."""

from collections.abc import Callable
from typing import NamedTuple

from sigmaconv import jsontext
from sigmaconv.macfile import MacFile
from sigmaconv.openings import hashed, tree
from sigmaconv.openings.json import read_library_json
from sigmaconv.openings.model import Library
from sigmaconv.readers import mangled, salvage, v2
from sigmaconv.readers.json import read_json
from sigmaconv.readers.records import Contents
from sigmaconv.readers.v4 import files as v4
from sigmaconv.readers.v5 import collection, game

Test = Callable[[MacFile], bool]


class GameFormat(NamedTuple):
    name: str
    read: Callable[[MacFile, bool], Contents]
    """Given the file, and whether to include deleted games."""


class LibraryFormat(NamedTuple):
    name: str
    read: Callable[[MacFile], Library]


Format = GameFormat | LibraryFormat

DESCRIPTIONS = {
    "gc5": "Sigma Chess 5 or 6 collection",
    "gm5": "Sigma Chess 5 or 6 game",
    "gcx": "Sigma Chess version 4 collection",
    "gmx": "Sigma Chess 3 or 4 game",
    "gam": "Sigma Chess 2 game",
    "lb6": "Sigma Chess 6 opening library",
    "lb5": "Sigma Chess 5 opening library",
    "lbx": "Sigma Chess 4 opening library",
    "json": "sigmaconv JSON file",
    "jsonl": "sigmaconv JSON Lines file",
}

GC5 = GameFormat("gc5", collection.read_collection)
GM5 = GameFormat("gm5", game.read_game)
GCX = GameFormat("gcx", v4.read_collection)
GMX = GameFormat("gmx", v4.read_game)
GAM = GameFormat("gam", v2.read_game)
LB6 = LibraryFormat("lb6", hashed.LB6.read)
LB5 = LibraryFormat("lb5", hashed.LB5.read)
LBX = LibraryFormat("lbx", tree.read_tree)
V5_RECORDS = GameFormat("gc5", salvage.read_v5_records)
V4_RECORDS = GameFormat("gcx", salvage.read_v4_records)

# Many of these start with a zero byte, and so does MacBinary: the order matters.
CERTAIN: list[tuple[Test, Format]] = [
    (collection.is_collection, GC5),
    (v4.is_collection, GCX),
    (v4.is_record, GMX),
    (game.is_game, GM5),
    (hashed.LB6.is_whole, LB6),
    (hashed.LB5.is_whole, LB5),
]
"""By a magic number or by exact sizes. These come before the wrappers that have no magic."""

LIKELY: list[tuple[Test, Format]] = [(tree.is_tree, LBX), (v2.is_game, GAM)]

TYPE_CODES: dict[str | None, Format] = {
    "∑GC5": GC5,
    "∑GM5": GM5,
    "∑GCX": GCX,
    "∑GMX": GMX,
    "∑LB6": LB6,
    "∑LB5": LB5,
    **dict.fromkeys(["∑LBX", "∑LIB"], LBX),
    **dict.fromkeys(["∑GAM", "XLGM", "CHGM"], GAM),
}
"""For a file too damaged to be told by its content."""

DAMAGED: list[tuple[Test, Format]] = [
    (collection.is_damaged_collection, GC5),
    (hashed.LB6.is_damaged, LB6),
    (hashed.LB5.is_damaged, LB5),
    (salvage.has_v5_records, V5_RECORDS),
    (salvage.has_v4_records, V4_RECORDS),
    (game.is_damaged_game, GM5),
]
"""The last resort, which may scan the whole file."""


def is_certain(file: MacFile) -> bool:
    return _first(CERTAIN, file) is not None


def identify(file: MacFile, *, json_too: bool) -> Format | None:
    if name := mangled.format_of(file):
        return GameFormat(name, mangled.read_mangled)
    by_type = TYPE_CODES.get(file.type) if file.data else None
    return _first(CERTAIN + LIKELY, file) or by_type or (_json(file) if json_too else None)


def identify_damaged(file: MacFile) -> Format | None:
    return _first(DAMAGED, file)


def _json(file: MacFile) -> Format | None:
    start = jsontext.opening(file.data)
    if not start.startswith("{") or start.startswith("{\\rtf"):
        return None
    if jsontext.has_key(file.data, "positions"):
        return LibraryFormat("json", read_library_json)
    return GameFormat("json", read_json)


def _first(table: list[tuple[Test, Format]], file: MacFile) -> Format | None:
    return next((format for test, format in table if test(file)), None)
