"""The table of readers, and telling a file by it.

A new format is its facts in `model/formats.py`, a reader, one row, and a place in `SIGMA_READERS`.
"""

from collections.abc import Callable
from functools import partial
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
from sigmaconv.formats.v5.scan import has_tagged_record
from sigmaconv.model import formats
from sigmaconv.model.contents import Contents
from sigmaconv.model.macfile import MacFile

Test = Callable[[MacFile], bool]


class Reader(NamedTuple):
    """How to read one format, and the tests that tell a file of it by its content."""

    format: formats.Format
    read: Callable[[MacFile, bytes], Contents]
    """It is also given the fill bytes that are letters in the file's script."""
    certain: Test | None = None
    """A magic number or exact sizes."""
    likely: Test | None = None
    """A start that makes sense, such as legal moves, whatever follows it."""
    damaged: Test | None = None
    """The last resort, which may scan the whole file."""
    size: Callable[[MacFile], int] = lambda file: len(file.data)
    """How many bytes, from the start, the reader accounts for."""
    end_is_uncertain: bool = False
    """Damage can look like its end, so bytes after that may have been a part of it."""
    records: RecordFormat | None = None
    """The records that it consists of, if it is nothing but records."""
    dead_records: RecordFormat | None = None
    """The records that it may have left after its end."""


# fmt: off
GC5 = Reader(formats.GC5, v5.read_collection,
             certain=v5.is_collection, damaged=v5.is_damaged_collection,
             size=v5.collection_size, dead_records=v5.RECORD_FORMAT)
GM5 = Reader(formats.GM5, v5.read_game,
             certain=v5.is_game, likely=v5.starts_with_game, damaged=v5.is_damaged_game,
             size=v5.game_size, end_is_uncertain=True, records=v5.RECORD_FORMAT)
GCX = Reader(formats.GCX, v4.read_collection, certain=v4.is_collection,
             size=v4.collection_size, records=v4.RECORD_FORMAT, dead_records=v4.RECORD_FORMAT)
GMX = Reader(formats.GMX, v4.read_game, certain=v4.is_record,
             size=v4.game_size, records=v4.RECORD_FORMAT)
GAM = Reader(formats.GAM, v2.read_game, likely=v2.is_game,
             size=v2.game_size, end_is_uncertain=True)
LB6 = Reader(formats.LB6, hashed.LB6.read,
             certain=hashed.LB6.is_whole, likely=hashed.LB6.has_header, size=hashed.LB6.size)
LB5 = Reader(formats.LB5, hashed.LB5.read,
             certain=hashed.LB5.is_whole, likely=hashed.LB5.has_header, size=hashed.LB5.size)
LBX = Reader(formats.LBX, tree.read_tree, likely=tree.is_tree,
             size=tree.tree_size, end_is_uncertain=True)

# Records that have lost their collection.
V5_RECORDS = Reader(formats.GC5, partial(salvage.read_records, formats.GC5, v5.RECORD_FORMAT),
                    damaged=salvage.has_v5_records, records=v5.RECORD_FORMAT)
V4_RECORDS = Reader(formats.GCX, partial(salvage.read_records, formats.GCX, v4.RECORD_FORMAT),
                    damaged=salvage.has_v4_records, records=v4.RECORD_FORMAT)

JSON = Reader(formats.JSON, lambda file, _: json_games.read_json(file), likely=is_json)
LIBRARY_JSON = Reader(formats.LIBRARY_JSON, lambda file, _: json_library.read_library_json(file),
                      likely=json_library.is_library_json)
# fmt: on

# Within each kind of test, the first match wins.
SIGMA_READERS = (GC5, GCX, GMX, LB6, LB5, V5_RECORDS, V4_RECORDS, GM5, LBX, GAM)
OUR_READERS = (LIBRARY_JSON, JSON)


def by_certain_signs(file: MacFile) -> Reader | None:
    return next((each for each in SIGMA_READERS if each.certain and each.certain(file)), None)


def by_content(file: MacFile) -> Reader | None:
    """Return the reader whose certain or likely signs `file` shows."""
    return by_certain_signs(file) or _by_likely_signs(file, SIGMA_READERS)


def as_our_json(file: MacFile) -> Reader | None:
    return _by_likely_signs(file, OUR_READERS)


def by_type_code(file: MacFile) -> Reader | None:
    """Return the reader for a file that is too damaged to be told by its content."""
    return next((each for each in SIGMA_READERS if file.type in each.format.type_codes), None)


def by_scanning(file: MacFile, *, is_foreign: bool = False) -> Reader | None:
    """Return the reader of a damaged file. In one that `is_foreign`, some record must have tags."""
    may_hold_records = not is_foreign or has_tagged_record(file.data)
    readers = (each for each in SIGMA_READERS if each is not V5_RECORDS or may_hold_records)
    return next((each for each in readers if each.damaged and each.damaged(file)), None)


def by_name(format: str) -> Reader:
    """Return the reader of whole files of a format of Sigma's."""
    return next(each for each in SIGMA_READERS if each.format.name == format)


def _by_likely_signs(file: MacFile, readers: tuple[Reader, ...]) -> Reader | None:
    return next((each for each in readers if each.likely and each.likely(file)), None)
