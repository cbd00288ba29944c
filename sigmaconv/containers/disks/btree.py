"""The B*-trees of HFS, read leaf by leaf, so that a broken link costs nothing and cannot loop."""

from itertools import pairwise
from typing import Any, NamedTuple

from construct import Array, Byte, Int16ub, Int32ub, Padding, Struct

from sigmaconv.containers.disks.volume import bits

NODE_SIZE = 512
NODE = Struct(
    "next" / Int32ub,
    "previous" / Int32ub,
    "kind" / Byte,
    "height" / Byte,
    "count" / Int16ub,
    Padding(2),
)
HEADER_NODE, MAP_NODE, LEAF_NODE = 1, 2, 0xFF
HEADER_RECORD = Struct(
    "depth" / Int16ub,
    "root" / Int32ub,
    "record_count" / Int32ub,
    "first_leaf" / Int32ub,
    "last_leaf" / Int32ub,
    "node_size" / Int16ub,
)
MAX_RECORDS = 64


class Tree(NamedTuple):
    records: list[bytes]
    stated_count: int | None
    """How many records its header says there are; None if that is lost."""


def read(tree: bytes) -> Tree:
    nodes = [tree[at : at + NODE_SIZE] for at in range(0, len(tree) - NODE_SIZE + 1, NODE_SIZE)]
    leaves = {n: NODE.parse(node) for n, node in enumerate(nodes) if node[8] == LEAF_NODE}
    header = _header(nodes)
    in_use = _node_map(nodes) if header else ""
    # A node that was freed may still hold the records of deleted files.
    live = [n for n in leaves if (in_use[n] == "1" if n < len(in_use) else _is_linked(n, leaves))]
    records = [record for number in live for record in _records(nodes[number])]
    return Tree(records, header.record_count if header else None)


def _records(node: bytes) -> list[bytes]:
    """Their offsets run backwards from the end of the node."""
    count = NODE.parse(node).count
    if count > MAX_RECORDS:
        return []
    offsets = Array(count + 1, Int16ub).parse(node[-2 * (count + 1) :])[::-1]
    spans = pairwise(offsets)
    return [node[start:end] for start, end in spans if NODE.sizeof() <= start < end <= NODE_SIZE]


def _header(nodes: list[bytes]) -> Any:
    if not nodes or NODE.parse(nodes[0]).kind != HEADER_NODE or len(_records(nodes[0])) != 3:
        return None
    header = HEADER_RECORD.parse(nodes[0][NODE.sizeof() :])
    return header if header.node_size == NODE_SIZE else None


def _node_map(nodes: list[bytes]) -> str:
    """A mark for each node in use: the header's last record, continued in map nodes."""
    maps = {0: _records(nodes[0])[-1]}
    number = NODE.parse(nodes[0]).next
    while number not in maps and number < len(nodes):
        node, records = NODE.parse(nodes[number]), _records(nodes[number])
        if node.kind != MAP_NODE or not records:
            break
        maps[number], number = records[0], node.next
    return bits(b"".join(maps.values()))


def _is_linked(number: int, leaves: dict[int, Any]) -> bool:
    """Without the map: whether the neighbours that can be read still point back to this leaf."""
    before, after = leaves.get(leaves[number].previous), leaves.get(leaves[number].next)
    return (not before or before.next == number) and (not after or after.previous == number)
