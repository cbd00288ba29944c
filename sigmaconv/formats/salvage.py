"""The last resort: collections and loose records in bytes that are no file of Sigma's."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from sigmaconv.formats.common import game_map
from sigmaconv.formats.common.fields import offset_of
from sigmaconv.formats.common.records import Records
from sigmaconv.formats.v4.record import RECORDS as V4_RECORDS
from sigmaconv.formats.v5 import files
from sigmaconv.formats.v5.files import RECORD_FORMAT as V5_RECORDS
from sigmaconv.formats.v5.schema import HEADER
from sigmaconv.model.contents import Contents
from sigmaconv.model.macfile import Data, MacFile

SEVERAL_RECORDS = 2
"""What scanning must find in a file that shows no other sign of being Sigma's."""

_MAP_START_FIELD = HEADER.map_start.build(files.MAP_START)
_MAP_START_OFFSET = offset_of(HEADER, "map_start")


def has_v5_records(file: MacFile, at_least: int = SEVERAL_RECORDS) -> bool:
    found = islice(V5_RECORDS.scan(file.data, 0, len(file.data)), at_least)
    return len(list(found)) == at_least


def has_v4_records(file: MacFile) -> bool:
    """One will do, for it has a magic number."""
    return any(V4_RECORDS.scan(file.data, 0, len(file.data)))


def read_v5_records(file: MacFile, include_deleted: bool) -> Contents:
    return _scanned("gc5", Records(V5_RECORDS, file.data))


def read_v4_records(file: MacFile, include_deleted: bool) -> Contents:
    return _scanned("gcx", Records(V4_RECORDS, file.data))


def _scanned(format: str, records: Records) -> Contents:
    problem = game_map.scan_instead(records, "the header and the map are missing")
    return Contents(format, records, problems=[problem])


def has_another_collection(file: MacFile) -> bool:
    """Whether one starts past the end that this one's header gives, as in joined files."""
    header = files.parse_header(file.data)
    return bool(header and files.in_order(header) and any(_headers(file.data, header.file_size)))


def carve(file: MacFile) -> tuple[list[MacFile], MacFile]:
    """The version 5 collections that lie in `file`, and the rest of it."""
    data = file.data
    headers = list(_headers(data))
    if not headers:
        return [], file
    collections, rest, done = [], [], 0
    limits = [start for start, _ in headers[1:]] + [len(data)]
    for (start, size), limit in zip(headers, limits, strict=True):
        rest.append(data[done:start])
        done = min(start + size, limit)
        collections.append(MacFile(f"collection at {start}", data[start:done]))
    return collections, replace(file, data=b"".join([*rest, data[done:]]))


def _headers(data: Data, first: int = 0) -> Iterator[tuple[int, int]]:
    """Where each starts, and the size that it claims for its file."""
    at = data.find(_MAP_START_FIELD, first + _MAP_START_OFFSET)
    while at >= 0:
        start = at - _MAP_START_OFFSET
        is_marked = data[start : start + len(files.MAGIC)] == files.MAGIC
        header = files.parse_header(data, start) if is_marked else None
        if header and files.in_order(header):
            yield start, header.file_size
            at += _MAP_START_OFFSET
        at = data.find(_MAP_START_FIELD, at + 1)
