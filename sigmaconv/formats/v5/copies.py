"""Telling which version 5 collections are copies of each other, and mending one from several.

Copies have the same header, the same map as far as it survives, and the same games wherever both
are whole. So they have one layout: a record lies at the same place in each.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from sigmaconv.formats.common import game_map
from sigmaconv.formats.common.holes import (
    FILL_BYTES,
    FILLER,
    LETTERS_IN_ANY_SCRIPT,
    SHORTEST_RUN,
    fill_runs,
)
from sigmaconv.formats.common.records import BATCH_GAMES, Extent, RawRecord, Records
from sigmaconv.formats.v5 import schema as v5
from sigmaconv.formats.v5.files import MAP_START, RECORD_FORMAT, parse_header, read_collection
from sigmaconv.formats.v5.record import decode_records, sizes_add_up
from sigmaconv.model.macfile import Data, MacFile

_ENTRY = v5.MAP_ENTRY.sizeof()
_LAST_BYTE_OF_SIZE = 5  # In a map entry.
_HOLE = re.compile(fill_runs(SHORTEST_RUN) + rb"|-=\[BAD")

_Mapped = tuple[Data, dict[int, Extent]]


class _Wholeness(dict[bytes, bool]):
    """Whether a record is whole, by its bytes, so that each is decoded once for all copies."""

    def learn(self, records: Iterable[bytes]) -> None:
        new = {record: False for record in records if record not in self}
        self.update(new)
        letters = LETTERS_IN_ANY_SCRIPT  # Taking a short gap for text only withholds proof.
        likely = list(filter(sizes_add_up, new))
        for start in range(0, len(likely), BATCH_GAMES):
            batch = likely[start : start + BATCH_GAMES]
            raws = [RawRecord(1, 0, len(each), each, letters=letters) for each in batch]
            for record, game in zip(batch, decode_records(raws), strict=True):
                self[record] = game.status == "ok"

    def __missing__(self, record: bytes) -> bool:
        self.learn([record])
        return self[record]


class _Copy(NamedTuple):
    """What survives of one file's map, by the index of each game."""

    number: int
    data: Data
    entries: dict[int, Extent]
    doubtful: dict[int, Extent]
    """The entries at the edge of a hole, which may have changed them."""
    whole_games: int


class Copies:
    """Files that all agree with each other. The first is the one with the most whole games."""

    def __init__(self, first: _Copy, count: int, is_whole: _Wholeness) -> None:
        self.members = [first]
        self.has_whole_file = first.whole_games == count
        self._count, self._is_whole = count, is_whole
        self._entries = dict(first.entries)
        records = ((index, _record(first.data, at)) for index, at in first.entries.items())
        self._games = {index: record for index, record in records if is_whole[record]}

    def admit(self, copy: _Copy) -> bool:
        """Add `copy` if it agrees with every member, and return whether it does."""
        if any(self._entries.get(index, at) != at for index, at in copy.entries.items()):
            return False
        new = {index: at for index, at in copy.entries.items() if index not in self._entries}
        # One file's map also shows games in the others, which must be the same too.
        found = [(index, _record(copy.data, at)) for index, at in (self._entries | new).items()]
        found += [(i, _record(each.data, at)) for i, at in new.items() for each in self.members]
        self._is_whole.learn(record for _, record in found)
        whole = [(index, record) for index, record in found if self._is_whole[record]]
        games = dict(whole) | self._games
        if any(games[index] != record for index, record in whole):
            return False
        # With no whole game to compare, they could be strangers whose games have the same sizes.
        shares_a_game = any(index in self._games for index, _ in whole)
        if not (shares_a_game or _differ_only_in_holes(copy.data, self.members[0].data)):
            return False
        self.members.append(copy)
        self._entries |= new
        self._games = games
        return True

    def mended(self) -> bytes:
        """Return one file with the merged map, and the best version of each record."""
        data = bytearray(max((each.data for each in self.members), key=len))
        doubtful = dict.fromkeys(entry for each in self.members for entry in each.doubtful.items())
        ranked = sorted(doubtful, key=lambda e: self._worth(self._best_version(e[1], len(data))))
        entries = dict(ranked) | self._entries  # Of those for one game, the last counts.
        for position, record in self._unlisted(entries):
            data[position : position + len(record)] = record
        # Whole games are written last, since a wrong entry may point into one.
        for index in sorted(entries, key=self._games.__contains__):
            at, start = entries[index], MAP_START + index * _ENTRY
            record = self._games.get(index) or self._best_version(at, len(data))
            data[at.position : at.position + len(record)] = record
            data[start : start + _ENTRY] = v5.MAP_ENTRY.build(at._asdict())
        return bytes(data)

    def _unlisted(self, entries: dict[int, Extent]) -> list[tuple[int, bytes]]:
        """Return the records that no map lists, such as deleted games, with the best last."""
        found = []
        for member in self.members:
            records = Records(RECORD_FORMAT, member.data)
            records.add(entries.values())
            unlisted = game_map.unlisted(records, MAP_START + self._count * _ENTRY)
            found += [(at.position, member.data[at.position : at.end]) for at in unlisted]
        self._is_whole.learn(record for _, record in found)
        return sorted(found, key=lambda each: self._worth(each[1]))

    def _best_version(self, at: Extent, file_size: int) -> bytes:
        """Return the bytes at `at` from the member that has most of them."""
        size = min(at.end, file_size) - at.position
        versions = []
        for record in dict.fromkeys(each.data[at.position : at.end] for each in self.members):
            if len(record) >= size:
                versions.append(record)
            elif record:
                # What is cut off becomes a hole, of a filler that does not spell legal moves.
                filled = (record.ljust(size, bytes([fill])) for fill in FILL_BYTES)
                versions += [each for each in filled if not self._is_whole[each]][:1]
        return max(versions, key=self._worth)

    def _worth(self, record: bytes) -> tuple[bool, int]:
        return self._is_whole[record], len(FILLER.sub(b"", record))


def copies_among(sets_of_files: Sequence[Sequence[Data]]) -> list[list[Copies]]:
    """Sort each set of collections that share a header into copies; `number` is the index in it.

    All are decoded together, since a small batch is replayed far more slowly.
    """
    mapped, is_whole = list(map(_with_maps, sets_of_files)), _Wholeness()
    pairs = (pair for _, of_set in mapped for pair in of_set)
    is_whole.learn(_record(data, at) for data, entries in pairs for at in entries.values())
    return [_sorted_into_copies(count, of_set, is_whole) for count, of_set in mapped]


def seems_whole(data: Data) -> bool:
    """Return whether a collection shows no sign of a cut or a hole, without replaying its moves."""
    contents = read_collection(MacFile("", data))
    listed = contents.source
    assert isinstance(listed, Records)
    records = (listed.raw(index).data for index in range(len(listed)))
    is_sound = (sizes_add_up(record) and not _HOLE.search(record) for record in records)
    return not contents.problems and all(is_sound)


def _with_maps(files: Sequence[Data]) -> tuple[int, list[_Mapped]]:
    """Return the number of games, and each file with its map."""
    count, longest = max(map(_game_count, files)), max(map(len, files))
    return count, [(data, dict(_plausible_entries(data, count, longest))) for data in files]


def _sorted_into_copies(count: int, pairs: list[_Mapped], is_whole: _Wholeness) -> list[Copies]:
    """Return the sets of copies. Each whole file starts one of its own."""
    copies = [_examine(number, *pair, is_whole) for number, pair in enumerate(pairs)]
    sets: list[Copies] = []
    for copy in sorted(copies, key=lambda each: (-each.whole_games, -len(each.data))):
        if copy.whole_games == count or not any(each.admit(copy) for each in sets):
            sets.append(Copies(copy, count, is_whole))
    return sets


def _game_count(data: Data) -> int:
    """Return the header's count, or the reader's if it finds the map to be longer."""
    records = read_collection(MacFile("", data)).source
    listed = len(records) if isinstance(records, Records) and not records.recovered else 0
    count: int = parse_header(data).game_count
    return max(count, listed)


def _plausible_entries(data: Data, count: int, longest: int) -> Iterator[tuple[int, Extent]]:
    """Yield the entries that point among the records, and repeat no other."""
    start, end = MAP_START + count * _ENTRY, max(len(data), parse_header(data).file_size)
    columns, seen = game_map.columns(v5.MAP_ENTRY, data, MAP_START, count), set()
    budget = 2 * longest + (1 << 17)  # Entries that claim more overlap, and multiply the work.
    for index, at in enumerate(map(Extent, *columns)):
        if start <= at.position < end and at.size >= game_map.SMALLEST_RECORD and at not in seen:
            seen.add(at)
            budget -= at.size if at.position < longest else 0
            if budget < 0:
                return
            yield index, at


def _examine(number: int, data: Data, entries: dict[int, Extent], is_whole: _Wholeness) -> _Copy:
    damaged = [index for index, at in entries.items() if not is_whole[_record(data, at)]]
    doubtful = {index: entries[index] for index in damaged if _touches_hole(data, index)}
    surviving = {index: at for index, at in entries.items() if index not in doubtful}
    return _Copy(number, data, surviving, doubtful, len(entries) - len(damaged))


def _touches_hole(data: Data, index: int) -> bool:
    """Return whether filler runs into this entry's position, or out of its size."""
    entry = MAP_START + index * _ENTRY
    starts = entry + 1 - SHORTEST_RUN, entry + _LAST_BYTE_OF_SIZE
    return any(FILLER.fullmatch(data[start : start + SHORTEST_RUN]) for start in starts)


def _record(data: Data, at: Extent) -> bytes:
    """Return the record at `at`, or nothing if it is cut off."""
    return data[at.position : at.end] if at.end <= len(data) else b""


def _differ_only_in_holes(one: Data, other: Data) -> bool:
    size = min(len(one), len(other))
    zeroed = (FILLER.sub(lambda run: bytes(len(run[0])), each[:size]) for each in (one, other))
    return all(a == b or not (a and b) for a, b in zip(*zeroed, strict=True))
