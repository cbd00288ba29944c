"""Telling Sigma's files by their content. A new format is one row in each table that applies.

Tests and readers are named, not imported, so that a format costs no time until it is tried.
"""

from functools import cache
from importlib import import_module
from operator import attrgetter
from typing import Any, NamedTuple

from sigmaconv.model.macfile import MacFile


class Format(NamedTuple):
    name: str
    reader: str
    """Makes a `Library` of a file, or else `Contents` of a file and `include_deleted`."""
    is_library: bool = False

    def read(self, *arguments: object) -> Any:
        return _named(self.reader)(*arguments)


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

GC5 = Format("gc5", "formats.v5.files:read_collection")
GM5 = Format("gm5", "formats.v5.game:read_game")
GCX = Format("gcx", "formats.v4.files:read_collection")
GMX = Format("gmx", "formats.v4.files:read_game")
GAM = Format("gam", "formats.v2.game:read_game")
LB6 = Format("lb6", "formats.openings.hashed:LB6.read", is_library=True)
LB5 = Format("lb5", "formats.openings.hashed:LB5.read", is_library=True)
LBX = Format("lbx", "formats.openings.tree:read_tree", is_library=True)
V5_RECORDS = Format("gc5", "formats.salvage:read_v5_records")
V4_RECORDS = Format("gcx", "formats.salvage:read_v4_records")

# Many of these start with a zero byte, and so does MacBinary: the order matters.
CERTAIN = {
    "formats.v5.files:is_collection": GC5,
    "formats.v4.files:is_collection": GCX,
    "formats.v4.files:is_record": GMX,
    "formats.v5.game:is_game": GM5,
    "formats.openings.hashed:LB6.is_whole": LB6,
    "formats.openings.hashed:LB5.is_whole": LB5,
}
"""By a magic number or by exact sizes. These come before the wrappers that have no magic."""

LIKELY = {"formats.openings.tree:is_tree": LBX, "formats.v2.game:is_game": GAM}

TYPE_CODES: dict[str | None, Format] = {
    **{f"∑{format.name.upper()}": format for format in (GC5, GM5, GCX, GMX, GAM, LB6, LB5, LBX)},
    "∑LIB": LBX,
    "XLGM": GAM,
    "CHGM": GAM,
}
"""For a file too damaged to be told by its content."""

OUR_JSON = {
    "formats.json.library:is_library_json": Format(
        "json", "formats.json.library:read_library_json", is_library=True
    ),
    "formats.json.syntax:is_json": Format("json", "formats.json.games:read_json"),
}

DAMAGED = {
    "formats.v5.files:is_damaged_collection": GC5,
    "formats.openings.hashed:LB6.is_damaged": LB6,
    "formats.openings.hashed:LB5.is_damaged": LB5,
    "formats.salvage:has_v5_records": V5_RECORDS,
    "formats.salvage:has_v4_records": V4_RECORDS,
    "formats.v5.game:is_damaged_game": GM5,
}
"""The last resort, which may scan the whole file."""


def by_certain_signs(file: MacFile) -> Format | None:
    return _first(CERTAIN, file)


def is_certain(file: MacFile) -> bool:
    return by_certain_signs(file) is not None


def identify(file: MacFile, *, json_too: bool) -> Format | None:
    by_content = _first(CERTAIN | LIKELY | (OUR_JSON if json_too else {}), file)
    return by_content or TYPE_CODES.get(file.type)


def identify_damaged(file: MacFile) -> Format | None:
    return _first(DAMAGED, file)


def _first(table: dict[str, Format], file: MacFile) -> Format | None:
    return next((format for test, format in table.items() if _named(test)(file)), None)


@cache
def _named(name: str) -> Any:
    module, _, attribute = name.partition(":")
    return attrgetter(attribute)(import_module(f"sigmaconv.{module}"))
