"""The B-trees of HFS and HFS+, read leaf by leaf: a broken link costs nothing and cannot loop."""

import struct
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from construct import Byte, Int16ub, Int32ub, Padding, Struct

from sigmaconv.containers.disks.sectors import Sectors
from sigmaconv.containers.disks.volume import SECTOR, bits

NODE = Struct(
    "next" / Int32ub,
    "previous" / Int32ub,
    "kind" / Byte,
    "height" / Byte,
    "count" / Int16ub,
    Padding(2),
)
FIRST_RECORD = NODE.sizeof()
HEADER_NODE, MAP_NODE, LEAF_NODE = 1, 2, 0xFF
HEADER_RECORD = Struct(
    "depth" / Int16ub,
    "root" / Int32ub,
    "record_count" / Int32ub,
    "first_leaf" / Int32ub,
    "last_leaf" / Int32ub,
    "node_size" / Int16ub,
)
NODE_SIZES = [SECTOR << n for n in range(7)]  # HFS has only the first.
BLANK = bytes(SECTOR)


class BTree:
    """The records in a tree's file.

    Attributes:
        stated_count: How many records its header says there are; None if that is lost.
        has_blank_sector: Whether any that were read lay on a sector of zeros. A node of HFS+ has
            many sectors, so such a record may have lost only its end.
    """

    def __init__(self, file: Sectors) -> None:
        self._file = file
        header = self._header()
        self._node_size: int = header.node_size if header else max(NODE_SIZES, key=self._fit)
        self._in_use = self._node_map() if header else ""
        self.stated_count: int | None = header.record_count if header else None
        self.has_blank_sector = False

    def records(self) -> Iterator[bytes]:
        leaves = {n: self._links(n) for n in self._leaves(self._node_size)}
        for number in leaves:
            # A node that was freed may still hold the records of deleted files.
            mapped = number < len(self._in_use)
            if self._in_use[number] == "1" if mapped else _is_linked(number, leaves):
                node = self._node(number)
                records = _records(node)
                sectors = range(0, FIRST_RECORD + sum(map(len, records)), SECTOR)
                self.has_blank_sector |= any(node.startswith(BLANK, at) for at in sectors)
                yield from records

    def _node(self, number: int) -> bytes:
        return self._file.padded(number * self._node_size, self._node_size)

    def _links(self, number: int) -> tuple[int, int]:
        head = NODE.parse(self._file.read(number * self._node_size, FIRST_RECORD))
        return head.previous, head.next

    def _leaves(self, size: int) -> list[int]:
        kinds = (self._file.read(n * size + 8, 1)[0] for n in range(self._file.size // size))
        return [number for number, kind in enumerate(kinds) if kind == LEAF_NODE]

    def _fit(self, size: int) -> int:
        """How many leaves of this size would end as all nodes do: with their first offset."""
        ends = (self._file.read((n + 1) * size - 2, 2) for n in self._leaves(size))
        return sum(int.from_bytes(end) == FIRST_RECORD for end in ends)

    def _header(self) -> Any:
        start = self._file.padded(0, SECTOR)
        header = HEADER_RECORD.parse(start[FIRST_RECORD:])
        if NODE.parse(start).kind != HEADER_NODE or header.node_size not in NODE_SIZES:
            return None
        return header if len(_records(self._file.padded(0, header.node_size))) == 3 else None

    def _node_map(self) -> str:
        """Return a "1" for each node in use, from the header's last record and the map nodes."""
        maps = {0: _records(self._node(0))[-1]}
        _, number = self._links(0)
        while number not in maps:
            node = self._node(number)
            head, records = NODE.parse(node), _records(node)
            if head.kind != MAP_NODE or not records:
                break
            maps[number], number = records[0], head.next
        return bits(b"".join(maps.values()))


def _records(node: bytes) -> list[bytes]:
    """Cut out the records of a node. Their offsets run backwards from its end."""
    count = NODE.parse(node).count
    if count > len(node) // 8:
        return []
    offsets = struct.unpack(f">{count + 1}H", node[-2 * (count + 1) :])[::-1]
    records, reached = [], FIRST_RECORD
    for start, end in pairwise(offsets):
        if reached <= start < end <= len(node):
            records.append(node[start:end])
            reached = end
    return records


def _is_linked(number: int, leaves: dict[int, tuple[int, int]]) -> bool:
    """Return whether the neighbours that can be read still point back to this leaf."""
    before, after = (leaves.get(neighbour) for neighbour in leaves[number])
    return (not before or before[1] == number) and (not after or after[0] == number)
