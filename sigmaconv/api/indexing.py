"""From a list, an array or a pandas Series to positions in a collection."""

import operator
from collections.abc import Iterable
from typing import Any

from sigmaconv.model.errors import NoSuchIndexError
from sigmaconv.model.text import counted

_TRUTH_VALUES = ("bool", "NAType")  # NumPy's is named as Python's. pandas' NA counts as false.


def position(index: Any, length: int) -> int:
    """`index`, which may count from the end, as a position from 0."""
    if not -length <= operator.index(index) < length:
        raise NoSuchIndexError(f"no index {index} among {counted(length, 'game')}")
    return operator.index(index) % length


def positions(picks: Iterable[object], length: int) -> list[int]:
    """Those that `picks` lists or, if it is a mask, marks as true."""
    values = list(picks)
    if not values or any(type(value).__name__ not in _TRUTH_VALUES for value in values):
        return [position(value, length) for value in values]
    if len(values) != length:
        said = f"a mask of {counted(len(values), 'value')} does not fit {counted(length, 'game')}"
        raise NoSuchIndexError(f"{said}; for the rows of a smaller table, give its `index`")
    # A table may have been sorted: the index of its column says which game each row is.
    labels: list[Any] = list(picks.keys() if hasattr(picks, "keys") else range(length))
    if set(labels) != set(range(length)):
        raise NoSuchIndexError("the mask's index is not that of this collection's table of games")
    marks = zip(labels, values, strict=True)
    return sorted(int(label) for label, mark in marks if type(mark).__name__ == "bool" and mark)


def positions_in_table(table: Any, numbers: list[int]) -> list[int]:
    """Return those of the games in some rows of either table. `numbers` are the collection's."""
    column = "game" if "position" in table else "number"
    rows = table.drop_duplicates("position").set_index("position") if column == "game" else table
    if column not in rows:  # Without it, an index that was reset would pick the wrong games.
        raise NoSuchIndexError("to pick games, a table needs `number`, or `game` and `position`")
    known = dict(enumerate(numbers))
    if list(rows[column]) != [known.get(label) for label in rows.index]:
        raise NoSuchIndexError("the table is not of this collection, or its index was changed")
    return list(map(int, rows.index))
