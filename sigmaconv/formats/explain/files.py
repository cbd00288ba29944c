"""The rows of a whole file: its parts in order, and a row for each gap between them."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain

from sigmaconv.formats import table
from sigmaconv.formats.common.holes import CONTROLS, FILLER
from sigmaconv.formats.common.records import Records
from sigmaconv.formats.explain.meanings import in_words, of_game
from sigmaconv.formats.explain.records import RecordRows, up_to_loss
from sigmaconv.formats.explain.walk import walk
from sigmaconv.formats.openings import hashed, tree
from sigmaconv.formats.openings import schema as library
from sigmaconv.formats.v2 import schema as v2
from sigmaconv.formats.v2.game import moves_end
from sigmaconv.formats.v4 import files as v4_files
from sigmaconv.formats.v4 import schema as v4
from sigmaconv.formats.v5 import files as v5_files
from sigmaconv.formats.v5 import schema as v5
from sigmaconv.model.contents import Contents
from sigmaconv.model.macfile import Data, MacFile
from sigmaconv.model.rows import Row, Scope

MANY_GAMES, FIRST_GAMES, FIRST_LIBRARY_ROWS = 50, 10, 1000


def forks(
    file: MacFile, reader: table.Reader, contents: Contents, scope: Scope
) -> tuple[Iterable[Row], list[Row]]:
    """Return the rows of the data fork and of the map resource, with nothing hidden yet."""
    data, records = file.data, contents.source
    rows = list(_header(data)) if reader is table.GC5 else []
    if not isinstance(records, Records):
        rows = rows or list(_without_junk(_of_one_schema(file, reader, contents)))
        shown = rows[:FIRST_LIBRARY_ROWS] if contents.library and not scope.show_all else rows
        return _tiled(shown, data, len(shown) == len(rows)), []
    games, resource = RecordRows(contents, records, scope), list[Row]()
    if scope.game:
        return games.of_games([scope.game - 1]), []
    count = len(records) if scope.show_all or games.listed <= MANY_GAMES else FIRST_GAMES
    if games.is_v5:
        rows += games.of_map(data, v5_files.MAP_START, count)
    elif records.dead_from is not None:
        fork, start = v4_files.map_resource(file.rsrc), v4.MAP_HEADER.sizeof()
        resource += _without_junk(in_words(walk(v4.MAP_HEADER, fork, 0, start, "header")))
        resource += games.of_map(fork, start, count)
    known = chain(rows, games.of_games(range(min(count, len(records)))))
    return _tiled(known, data, count >= len(records), games.spare_end), resource


def _header(data: Data) -> Iterator[Row]:
    """Yield the rows of a version 5 header. What has overwritten a part of it is leftover."""
    header = v5_files.parse_header(data[: v5_files.MAP_START].ljust(v5_files.MAP_START, b"\0"))
    has_numbers = header.map_start == v5_files.MAP_START or header.file_size == len(data)
    is_own = {"text": v5_files.has_version(header), "field": has_numbers}
    for row in _without_junk(in_words(walk(v5.HEADER, data, 0, v5_files.MAP_START, "header"))):
        yield row if is_own.get(row.kind) or not row.offset else replace(row, kind="leftover")


def _of_one_schema(file: MacFile, reader: table.Reader, contents: Contents) -> Iterable[Row]:
    """Return the rows of a version 2 game or a library; none if it could not be read at all."""
    data = file.data
    for game in contents.games():
        rows = of_game(walk(v2.game(data[:1]), data, 0, moves_end(data)), game)
        return (replace(row, game=1) for row in up_to_loss(rows, game.problems))
    if not contents.library:
        return []
    if reader is table.LBX:
        moves = tree.legal_start(tree.stored_moves(data))
        rows = in_words(walk(library.TREE, data, 0, reader.size(file)), moves)
        return up_to_loss(rows, contents.problems)
    layout = hashed.LB6 if reader is table.LB6 else hashed.LB5
    rows = walk(layout.header + library.tables(layout.position), data, 0, reader.size(file))
    return up_to_loss(in_words(rows), contents.problems, layout.header_size)


def _without_junk(rows: Iterable[Row]) -> Iterator[Row]:
    """Mark each text with junk in it as leftover: it has run into the memory that follows it."""
    for row in rows:
        text = row.data if row.kind == "text" and row.data else b""
        yield replace(row, kind="leftover") if CONTROLS.search(text) or FILLER.search(text) else row


def _tiled(rows: Iterable[Row], data: Data, is_whole: bool, spare_end: int = 0) -> Iterator[Row]:
    """Yield `rows`, and rows for all other bytes."""
    at = 0
    for row in chain(rows, [Row(len(data), 0, "")]):
        if at < row.offset and not is_whole:
            yield Row(at, row.offset - at, "not shown", "skipped")
        elif at < row.offset:
            middle = min(max(at, spare_end), row.offset)
            gaps = ("spare room", at, middle), ("unexplained", middle, row.offset)
            yield from (Row(a, b - a, name, "leftover", data[a:b]) for name, a, b in gaps if a < b)
        if row.field:
            yield row
        at = row.end
