"""The rows of an explained file as a table, 100 columns wide."""

from collections.abc import Iterable, Iterator
from itertools import zip_longest
from textwrap import wrap

from sigmaconv.model.rows import Row
from sigmaconv.model.text import counted, printable

COLUMNS = "offset", "bytes", "field", "meaning"
_BYTES, _FIELD, _MEANING = 23, 26, 38  # Their widths.
_LINE = f"{{:>8}}  {{:<{_BYTES}}}  {{:<{_FIELD}}} {{}}"


def cells(row: Row) -> tuple[str, str, str, str]:
    """Return what a row has in each of the `COLUMNS`."""
    stored = f"({counted(row.size, 'byte')})" if row.data is None else row.data.hex(" ")
    return (
        str(row.offset) if row.size else "",
        row.bits or stored,
        row.field,
        printable(row.meaning),
    )


def lines(rows: Iterable[Row]) -> Iterator[str]:
    """Yield the table. A field is indented by the names that it shares with the one above."""
    yield _LINE.format(*COLUMNS)
    above, game = list[str](), None
    for row in rows:
        if row.game != game:
            yield from ["", f"game {row.game}"] if row.game else [""]
            above, game = [], row.game
        offset, stored, field, meaning = cells(row)
        names = field.split(".")
        depth = max(n for n in range(len(names)) if names[:n] == above[:n])
        field, above = "  " * depth + ".".join(names[depth:]), names
        said, digits = wrap(meaning, _MEANING), wrap(stored, _BYTES)
        if 0 < len(said) < len(digits):  # A text's words say what its bytes would.
            digits[len(said) - 1 :] = [digits[len(said) - 1][:-2] + ".."]
        columns = zip_longest([offset], digits, wrap(field, _FIELD), said, fillvalue="")
        yield from (_LINE.format(*each).rstrip() for each in columns)
        yield from wrap(row.fault, 100, initial_indent="      !!  ", subsequent_indent=" " * 10)
