"""The table of formats, and telling a file by it.

A new format is a reader, one row, and a place in `SIGMA_FORMATS`.
"""

from collections.abc import Callable
from typing import NamedTuple

from sigmaconv.formats import salvage
from sigmaconv.formats.common.records import RecordFormat
from sigmaconv.formats.json import games as json_games
from sigmaconv.formats.json import library as json_library
from sigmaconv.formats.json.syntax import is_json
from sigmaconv.formats.openings import hashed, tree
from sigmaconv.formats.v2 import game as v2
from sigmaconv.formats.v4 import files as v4
from sigmaconv.formats.v5 import files as v5
from sigmaconv.model.contents import Contents
from sigmaconv.model.macfile import MacFile

Test = Callable[[MacFile], bool]


class Format(NamedTuple):
    """One kind of file: its names, its reader, and the tests that tell it by its content."""

    name: str
    description: str
    type_codes: tuple[str, ...]
    """For a file too damaged to be told by its content."""
    read: Callable[[MacFile, bool], Contents]
    """Takes the file, and whether to include its deleted games."""
    certain: Test | None = None
    """A magic number or exact sizes."""
    likely: Test | None = None
    """A start that makes sense, such as legal moves, whatever follows it."""
    damaged: Test | None = None
    """The last resort, which may scan the whole file."""
    is_library: bool = False
    size: Callable[[MacFile], int] = lambda file: len(file.data)
    """How many bytes, from the start, the reader accounts for."""
    ends_softly: bool = False
    """Damage can look like its end, so bytes after that may have been a part of it."""
    records: RecordFormat | None = None
    """The records that it consists of, if it is nothing but records."""
    dead_records: RecordFormat | None = None
    """The records that it may have left after its end."""


# fmt: off
GC5 = Format("gc5", "Sigma Chess 5 or 6 collection", ("∑GC5",), v5.read_collection,
             certain=v5.is_collection, damaged=v5.is_damaged_collection,
             size=v5.collection_size, dead_records=v5.RECORD_FORMAT)
GM5 = Format("gm5", "Sigma Chess 5 or 6 game", ("∑GM5",), v5.read_game,
             certain=v5.is_game, likely=v5.starts_with_game, damaged=v5.is_damaged_game,
             size=v5.game_size, ends_softly=True, records=v5.RECORD_FORMAT)
GCX = Format("gcx", "Sigma Chess version 4 collection", ("∑GCX",), v4.read_collection,
             certain=v4.is_collection, size=v4.collection_size,
             records=v4.RECORD_FORMAT, dead_records=v4.RECORD_FORMAT)
GMX = Format("gmx", "Sigma Chess 3 or 4 game", ("∑GMX",), v4.read_game,
             certain=v4.is_record, size=v4.game_size, records=v4.RECORD_FORMAT)
GAM = Format("gam", "Sigma Chess 2 game", ("∑GAM", "XLGM", "CHGM"), v2.read_game,
             likely=v2.is_game, size=v2.game_size, ends_softly=True)
LB6 = Format("lb6", "Sigma Chess 6 opening library", ("∑LB6",), hashed.LB6.read,
             certain=hashed.LB6.is_whole, likely=hashed.LB6.has_header,
             size=hashed.LB6.size, is_library=True)
LB5 = Format("lb5", "Sigma Chess 5 opening library", ("∑LB5",), hashed.LB5.read,
             certain=hashed.LB5.is_whole, likely=hashed.LB5.has_header,
             size=hashed.LB5.size, is_library=True)
LBX = Format("lbx", "Sigma Chess 4 opening library", ("∑LBX", "∑LIB"), tree.read_tree,
             likely=tree.is_tree, size=tree.tree_size, ends_softly=True, is_library=True)

# Records that have lost their collection.
V5_RECORDS = Format("gc5", GC5.description, (), salvage.read_v5_records,
                    damaged=salvage.has_v5_records, records=v5.RECORD_FORMAT)
V4_RECORDS = Format("gcx", GCX.description, (), salvage.read_v4_records,
                    damaged=salvage.has_v4_records, records=v4.RECORD_FORMAT)

JSON = Format("json", "sigmaconv JSON file", (), json_games.read_json, likely=is_json)
LIBRARY_JSON = Format("json", JSON.description, (), json_library.read_library_json,
                      likely=json_library.is_library_json, is_library=True)
# fmt: on

# Within each kind of test, the first match wins.
SIGMA_FORMATS = (GC5, GCX, GMX, LB6, LB5, V5_RECORDS, V4_RECORDS, GM5, LBX, GAM)
OUR_FORMATS = (LIBRARY_JSON, JSON)


def by_certain_signs(file: MacFile) -> Format | None:
    return next((each for each in SIGMA_FORMATS if each.certain and each.certain(file)), None)


def by_content(file: MacFile) -> Format | None:
    """It is asked before the wrappers that have no magic number, such as MacBinary."""
    return by_certain_signs(file) or _by_likely_signs(file, SIGMA_FORMATS)


def as_our_json(file: MacFile) -> Format | None:
    return _by_likely_signs(file, OUR_FORMATS)


def by_type_code(file: MacFile) -> Format | None:
    return next((each for each in SIGMA_FORMATS if file.type in each.type_codes), None)


def _by_likely_signs(file: MacFile, formats: tuple[Format, ...]) -> Format | None:
    return next((each for each in formats if each.likely and each.likely(file)), None)


def by_scanning(file: MacFile) -> Format | None:
    return next((each for each in SIGMA_FORMATS if each.damaged and each.damaged(file)), None)
