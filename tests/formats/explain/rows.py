"""What the tests of `explain` ask of its rows."""

from itertools import accumulate, groupby


def assert_tiles(rows, data):
    """Each byte has one row, in order, and a row that shows bytes shows its own."""
    assert [*(row.offset for row in rows), len(data)] == list(
        accumulate((row.size for row in rows), initial=0)
    )
    assert all(row.data in (None, data[row.offset : row.end]) for row in rows)


def shown(rows):
    """All that the rows and their problems give away: runs of bytes, and words."""
    every = [*rows.resource, *rows]
    runs = groupby(every, key=lambda row: row.data is None)
    stored = b"|".join(b"".join(row.data or b"" for row in run) for _, run in runs)
    said = [f"{row.value} {row.meaning} {row.fault}" for row in every] + [repr(rows.problems)]
    return stored + "\n".join(said).encode("mac_roman", "replace")


def values(rows, name, game=None):
    return [row.value for row in rows if row.field.endswith(name) and game in (None, row.game)]


def sans(rows, game=None):
    """The moves, whose meaning starts with their number."""
    moves = (row for row in rows if row.kind == "field" and ". " in row.meaning[:8])
    return [row.value for row in moves if game in (None, row.game)]


def faults(rows):
    return [(row.offset, row.fault) for row in rows if row.fault]
