"""Libraries of versions 5 and 6: positions by hash, whose lines are found by trying every move."""

from __future__ import annotations

from collections import deque
from dataclasses import replace
from itertools import pairwise
from typing import Any

import chess
from construct import Struct

from sigmaconv.formats.common.fields import parse
from sigmaconv.formats.common.holes import FILL_BYTES, is_padding, mend_field, unless_filler
from sigmaconv.formats.openings import schema as library
from sigmaconv.formats.openings.graph import Graph, Vertex
from sigmaconv.formats.openings.zobrist import hash_after, hash_of
from sigmaconv.model import formats
from sigmaconv.model.contents import Contents
from sigmaconv.model.errors import FormatError
from sigmaconv.model.library import VERDICT_NAGS, Library, Unreached
from sigmaconv.model.macfile import Data, MacFile
from sigmaconv.model.problems import Problem, loss, warning
from sigmaconv.model.text import counted

MAX_POSITIONS_PER_ENTRY = 4
"""Castling, en passant and false hits make one entry fit several positions, but not many."""

_WIPED_HASHES = {byte * 0x01010101 for byte in FILL_BYTES}
_COUNTS_SIZE = library.COUNTS.sizeof()
_SPARE_NOTES = 16  # Real counts can overstate the notes by a few.

Entries = dict[tuple[bool, int], Unreached]
"""By the side to move and the hash."""


class _Layout:
    """One version's header and row of a position, and how to tell and read its files."""

    def __init__(self, format: formats.Format, header: Struct, position: Struct) -> None:
        self.format, self.header, self.position = format.name, header, position
        self.header_size = header.sizeof()

    def header_of(self, data: Data) -> Any:
        """The numbers that end the header; None unless the size fits the counts."""
        numbers = data[self.header_size - _COUNTS_SIZE : self.header_size]
        # Every file is asked. A library is far smaller than 256 MB, and no table is longer.
        header = parse(library.COUNTS, numbers) if max(numbers[::4], default=16) < 16 else None
        if header is None:
            return None
        excess = self.size_by_counts(header) - header.file_size
        spare_notes, odd_bytes = divmod(excess, library.NOTE.sizeof())
        fits = not odd_bytes and 0 <= spare_notes <= min(_SPARE_NOTES, sum(header.notes))
        return header if fits else None

    def size_by_counts(self, header: Any) -> int:
        positions: int = sum(header.positions) * self.position.sizeof()
        notes: int = sum(header.notes) * library.NOTE.sizeof()
        return self.header_size + positions + notes

    def is_whole(self, file: MacFile) -> bool:
        header = self.header_of(file.data)
        rest = len(file.data) - header.file_size if header else -1
        return 0 <= rest < 1 << 16 and is_padding(file.data, header.file_size)

    def has_header(self, file: MacFile) -> bool:
        """Whether it starts as a library does, though it is cut off or other bytes follow it."""
        header = self.header_of(file.data)
        if header is None:
            return False
        return (any if header.file_size <= len(file.data) else all)(header.positions)

    def size(self, file: MacFile) -> int:
        header = self.header_of(file.data)
        return int(header.file_size) if header else len(file.data)

    def read(self, file: MacFile, letters: bytes) -> Contents:
        header = parse(self.header, file.data[: self.header_size])
        if header is None or not (header.file_size or any(header.positions)):
            raise FormatError("an opening library by its type code, but its header is destroyed")
        letters = unless_filler(letters, file.data)
        entries, problems = _read_tables(file.data, self, header, letters)
        graph, reached = _walk(entries, problems)
        unreached = tuple(entry for key, entry in entries.items() if key not in reached)
        description, lost = mend_field(header.get("description", ""), letters)
        if lost:
            problems.append(loss("damaged_header", "part of its description is lost", 0))
        found = Library(graph.positions(), unreached, description, self.format, tuple(problems))
        return Contents.of_library(found)


LB6 = _Layout(formats.LB6, library.LB6_HEADER, library.LB6_POSITION)
LB5 = _Layout(formats.LB5, library.LB5_HEADER, library.LB5_POSITION)


def _read_tables(
    data: Data, layout: _Layout, header: Any, letters: bytes
) -> tuple[Entries, list[Problem]]:
    entries: Entries = {}
    at, damaged = layout.header_size, 0
    end = min(len(data), header.file_size) if layout.header_of(data) else len(data)
    schemas = [layout.position] * 2 + [library.NOTE] * 2
    for schema, white, count in zip(
        schemas, [True, False] * 2, header.positions + header.notes, strict=True
    ):
        size = schema.sizeof()
        starts = range(at, min(at + count * size, end - size + 1), size)
        rows = [schema.parse(data[start : start + size]) for start in starts]
        at += count * size
        sound = [row for row in rows if row.hash not in _WIPED_HASHES]
        damaged += len(rows) - len(sound) + sum(a.hash > b.hash for a, b in pairwise(sound))
        for row in sound:
            blank = Unreached("white" if white else "black", row.hash)
            entry = entries.get((white, row.hash), blank)
            entries[white, row.hash], lost = _with_row(entry, row, letters)
            damaged += lost
    return entries, _table_problems(data, layout, header, damaged)


def _with_row(entry: Unreached, row: Any, letters: bytes) -> tuple[Unreached, bool]:
    """The entry with what the row adds, and whether the row is damaged."""
    if "comment" not in row:
        verdict = row.get("verdict", 1) & library.VERDICT_MASK
        return replace(entry, verdict=verdict), verdict > max(VERDICT_NAGS)
    eco, eco_lost = mend_field(row.eco, letters)
    comment, comment_lost = mend_field(row.comment, letters)
    return replace(entry, eco=eco, comment=comment), bool(eco_lost or comment_lost)


def _table_problems(data: Data, layout: _Layout, header: Any, damaged: int) -> list[Problem]:
    problems = []
    if not layout.header_of(data):
        at = layout.header_size - _COUNTS_SIZE
        problems.append(loss("damaged_header", "its size and its counts disagree", at))
    elif len(data) < header.file_size:
        missing = counted(header.file_size - len(data), "byte")
        problems.append(loss("truncated", f"the file is cut off, and lacks {missing}", len(data)))
    elif layout.size_by_counts(header) > header.file_size:
        problems.append(warning("bad_count", "it counts more notes than it holds"))
    if damaged:
        message = f"its tables are wiped or out of order in {counted(damaged, 'entry', 'entries')}"
        problems.append(loss("damaged_entries", message))
    return problems


def _walk(entries: Entries, problems: list[Problem]) -> tuple[Graph, set[tuple[bool, int]]]:
    """Find the lines breadth first, so that each position is first met by its shortest."""
    graph, reached = Graph(), set()
    listed = {key for key, e in entries.items() if e.verdict or e.eco or e.comment}

    def describe(vertex: Vertex, key: tuple[bool, int]) -> None:
        if entry := entries.get(key):
            vertex.verdict, vertex.eco, vertex.comment = entry.verdict, entry.eco, entry.comment
            reached.add(key)

    queue = deque([(graph.start, chess.Board(), hash_of(chess.Board()))])
    describe(graph.start, (chess.WHITE, queue[0][2]))
    while queue:
        if len(graph) > MAX_POSITIONS_PER_ENTRY * len(entries) + 1:
            problems.append(loss("too_many_positions", "its hashes fit too many positions"))
            break
        vertex, board, before = queue.popleft()
        for move in board.generate_pseudo_legal_moves():
            key = not board.turn, hash_after(board, before, move)
            if key in listed and board.is_legal(move):
                after, known = board.copy(stack=False), len(graph)
                child = graph.play(vertex, after, move)
                if len(graph) > known:
                    describe(child, key)
                    queue.append((child, after, key[1]))
    return graph, reached
