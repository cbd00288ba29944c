"""The rows of a map and its records, as far as they are surely those of live games.

A wrong count, size or position makes a walk take other bytes for fields. Those may be a deleted
game, leftover memory, or text that was to be hidden.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import accumulate
from typing import Any

from sigmaconv.formats.common.holes import CONTROLS
from sigmaconv.formats.common.records import Records
from sigmaconv.formats.explain import meanings
from sigmaconv.formats.explain.walk import walk
from sigmaconv.formats.v4 import schema as v4
from sigmaconv.formats.v4.record import LONGEST_RECORD
from sigmaconv.formats.v5 import files as v5_files
from sigmaconv.formats.v5 import schema as v5
from sigmaconv.model.contents import Contents
from sigmaconv.model.game import Game
from sigmaconv.model.macfile import Data
from sigmaconv.model.problems import Problem, losses, with_code
from sigmaconv.model.rows import Row, Scope


def up_to_loss(rows: Iterable[Row], problems: Iterable[Problem], least: int = 0) -> Iterator[Row]:
    """Yield the rows before `least`, and on to the first loss, whose own row must be no words."""
    doubt = min((each.offset or 0 for each in losses(problems)), default=None)
    for row in rows:
        if doubt is not None and row.end > max(doubt, least):
            is_number = row.kind == "field" and (row.size <= 2 or CONTROLS.search(row.data or b""))
            yield from [row] if is_number and row.offset <= doubt else []
            return
        yield row


class RecordRows:
    """Makes the rows of one file's map and records."""

    def __init__(self, contents: Contents, records: Records, scope: Scope) -> None:
        self.contents, self.records, self.scope = contents, records, scope
        self.is_v5 = records.format is v5_files.RECORD_FORMAT
        self.live = self.listed = len(records) - len(records.deleted)
        self.ends = {*records.positions[: self.listed], len(records.data)}
        """Where a live record may end: a second witness to its place and size."""
        self.spare_end = 0
        if self.is_v5 and records.dead_from:
            header = v5_files.parse_header(records.data)
            self.listed = (records.dead_from - v5_files.MAP_START) // v5.MAP_ENTRY.sizeof()
            self.spare_end = header.map_end
            self.ends.add(header.records_end)
            # A count that is too high takes in deleted games, which the bytes in use do not.
            totals = enumerate(accumulate(records.sizes[: self.listed]), start=1)
            otherwise = self.listed if self.listed == header.game_count else 0
            self.live = next((n for n, total in totals if total == header.game_bytes), otherwise)

    def of_map(self, data: Data, start: int, count: int) -> Iterator[Row]:
        """Yield the first entries. One that the reader did not take may be a dead record."""
        entry: Any = v5.MAP_ENTRY if self.is_v5 else v4.MAP_ENTRY
        for index in range(min(count, self.listed) if self.records.dead_from is not None else 0):
            at = start + index * entry.sizeof()
            is_bad = index in self.records.recovered or not self.records.sizes[index]
            fault = "expected the place and size of a record" if is_bad else ""
            rows = list(
                meanings.in_words(walk(entry, data, at, at + entry.sizeof(), f"map[{index}]"))
            )
            if index >= self.live or is_bad or rows[0].value != self.records.positions[index]:
                rows = [replace(row, kind="leftover") for row in rows]
            yield from (replace(row, fault=fault) if row.offset == at else row for row in rows)

    def of_games(self, indices: Iterable[int]) -> Iterator[Row]:
        """Yield some records, in the order of the file, but none that starts within another."""
        positions, at = self.records.positions, 0
        order = sorted(indices, key=positions.__getitem__)
        next_starts = [*(positions[index] for index in order[1:]), None]
        for game, next_start in zip(self.contents.only(order).games(), next_starts, strict=False):
            if at <= positions[game.number - 1] < len(self.records.data):
                for row in self._of_game(game, next_start):
                    yield replace(row, game=game.number)
                    at = row.end

    def _of_game(self, game: Game, next_start: int | None) -> list[Row]:
        data, raw = self.records.data, self.records.raw(game.number - 1)
        start, end = raw.position, raw.position + raw.size
        may_be_cut = not self.is_v5 or with_code(self.contents.problems, "truncated")
        is_alone = self.contents.format.holds == "game"
        ends_well = is_alone or end in self.ends or (end > len(data) and may_be_cut)
        uncut = raw.data.ljust(min(raw.size, LONGEST_RECORD), b"\0")
        if not (adds_up := self.records.format.adds_up(uncut)):
            end = min(end, next_start or end)
        is_live = raw.number <= self.live and not (raw.deleted or raw.recovered)
        is_all_its_own = adds_up and (ends_well or not losses(game.problems))
        rows, rest = [], "dead record" if raw.deleted else "doubtful record"
        if self.scope.include_deleted or (is_live and (adds_up or ends_well)):
            schema = v5.RECORD if self.is_v5 else v4.RECORD
            rows, rest = list(meanings.of_game(walk(schema, data, start, end), game)), "unexplained"
        if self.scope.no_text or not is_all_its_own:
            rows = list(up_to_loss(rows, game.problems))
        if with_code(game.problems, "stray_glyphs"):
            rows = [replace(r, kind="leftover") if r.field.endswith(".glyph") else r for r in rows]
        at = rows[-1].end if rows else start
        kind: Any = "unexplained" if rows and is_all_its_own else "leftover"
        return [*rows, Row(at, len(left), rest, kind, left)] if (left := data[at:end]) else rows
