"""Saying what each thing on a walk is, and accounting for every byte of it.

A container says which bytes it used, and a format how many. The walk opens the rest like any
input, and what comes of that is judged here, in one place.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain

from sigmaconv.containers import Entry, Walker
from sigmaconv.containers.limits import gather
from sigmaconv.containers.members import ANOTHER_COPY, cannot_open
from sigmaconv.formats import foreign, mangled, salvage, table
from sigmaconv.formats.common.holes import is_padding
from sigmaconv.formats.common.records import Extent
from sigmaconv.formats.table import Format
from sigmaconv.model.contents import Contents
from sigmaconv.model.macfile import Data, MacFile
from sigmaconv.model.problems import Problem, loss, warning
from sigmaconv.model.text import counted

Identified = tuple[Entry, Format | None]

LARGEST_SCANNED = 64 << 20
"""An unknown file that was not asked for by name is scanned for records up to this size."""
MAX_JOINED = 64
"""After so many Sigma files end to end, the rest is only scanned."""

LOOKED_PAST, UNIDENTIFIED, ALL_ZEROS = UNKNOWN_CODES = "looked_past", "unidentified", "all_zeros"
"""The codes of the warnings on a file that does not seem to be Sigma's, but may be or hide one."""

_NOT_SCANNED = "unknown, and too large to be scanned unasked; `sigmaconv info` on it alone does"
_CARVED = (
    "found by scanning: its name is unknown, it may have been deleted, and if it lay in pieces, "
    "its text may hold parts of other files"
)
_JOINED = "lay unlisted in another file, or was joined to it, and so has no name of its own"


def identify(
    entry: Entry, walker: Walker, *, named: bool = False, joined: int = 0
) -> Iterator[Identified]:
    """`entry` with its format, and then whatever else its bytes hold.

    It is told by its content, then by its type code, and last by scanning. A file that the user
    `named` may be our JSON too, and is scanned whatever its size.
    """
    file = entry.file
    if entry.role in ("remains", "free") or (entry.role == "unread" and joined > MAX_JOINED):
        yield entry, None
        yield from _carve(entry)
    elif entry.role not in ("file", "unread"):
        yield entry, None
    elif format := mangled.format_of(file):
        yield entry, format
    elif isinstance(entry.claim, Format):
        yield from _with_rest(entry, entry.claim, walker, joined)
    elif format := (table.as_our_json(file) if named else None) or table.by_type_code(file):
        yield from _with_rest(entry, format, walker, joined)
    else:
        yield from _not_sigmas(entry, named)


def _with_rest(entry: Entry, format: Format, walker: Walker, joined: int) -> Iterator[Identified]:
    """A Sigma file, and then the files that follow its end."""
    data, start = entry.file.data, entry.offset or 0
    end = format.size(entry.file)
    parts = walker.rest(entry, end) if end < len(data) else ()
    rest = chain.from_iterable(identify(part, walker, joined=joined + 1) for part in parts)
    first = next((found for found in rest if _is_another_file(found, format)), None)
    stop = (first[0].offset or 0) - start if first else len(data)
    if first:
        own = replace(entry.file, data=gather([memoryview(data)[:stop]]))
        format = table.by_certain_signs(own) or format
    problems = [warning("joined", _JOINED)] if entry.role == "unread" else []
    problems += _after_the_end(data, end, stop, format)
    if first:
        format = format._replace(read=partial(_read_start, format.read, stop))
    yield _noting(entry, *problems), format
    if first:
        yield first
        yield from rest


def _is_another_file(found: Identified, owner: Format) -> bool:
    """Bare records after a collection are not, for they may be its own dead ones."""
    entry, format = found
    if format is None:
        return entry.role != "unread"
    return owner.dead_records is None or format.records is not owner.dead_records


def _after_the_end(data: Data, end: int, stop: int, format: Format) -> list[Problem]:
    """What to say of the bytes between a Sigma file's end and the next file."""
    if is_padding(data, end, stop):
        return []
    what = f"{counted(stop - end, 'byte')} after its end, from byte {end:,}"
    if format.ends_softly:
        message = f"cannot make sense of the {what}, which may have been a part of it"
        return [loss("trailing_bytes", f"{message}; {ANOTHER_COPY}", end)]
    records = format.dead_records.scan(data, end, stop) if format.dead_records else ()
    if count := sum(1 for _ in records):
        if format.records:  # It is only records and states no end, so these are simply its own.
            return []
        games = counted(count, "game")
        what += f", with {games} that it may have deleted; --include-deleted shows them"
    return [warning("trailing_bytes", f"left out the {what}", end)]


def _read_start(
    read: Callable[[MacFile, bool], Contents], size: int, file: MacFile, include_deleted: bool
) -> Contents:
    return read(replace(file, data=gather([memoryview(file.data)[:size]])), include_deleted)


def _not_sigmas(entry: Entry, named: bool) -> Iterator[Identified]:
    """What does not start as a Sigma file does may still hold some, or be a damaged one."""
    file, is_file = entry.file, entry.role == "file"
    nature, description = foreign.identify(file)
    is_too_large = is_file and not named and len(file.data) > LARGEST_SCANNED
    if is_file and (is_too_large or nature in ("media", "wiped")):
        if is_too_large and nature == "unknown":
            yield _noting(entry, warning(LOOKED_PAST, _NOT_SCANNED)), None
        else:
            yield _remarked(entry, nature, description), None
        return
    must_carve = nature == "container" or bool(salvage.collections(file.data))
    format = None if must_carve else table.by_scanning(file)
    if format and not (format is table.V5_RECORDS and salvage.has_v4_records(file)):
        yield entry, format
        return
    # In a file, a lone version 5 record is too little to go by.
    carved = list(_carve(entry)) if must_carve or format or not is_file else []
    if not carved or nature == "container":
        yield _remarked(entry, nature, description), None
    elif is_file:
        yield replace(entry, role="container"), None
    yield from sorted(carved, key=lambda found: found[0].offset or 0)


def _remarked(entry: Entry, nature: foreign.Nature, description: str) -> Entry:
    """`entry`, in which no Sigma file was found, with what there is to say of it."""
    size = counted(len(entry.file.data), "byte")
    if nature == "container":
        problem = cannot_open(description, "unpack it with another program, or try another copy")
        kind = description.removeprefix("an ").removeprefix("a ")
        return _noting(replace(entry, role="unopened", kind=kind), problem)
    if entry.role == "unread":
        message = f"left out {size} from byte {entry.offset:,}, in which no Sigma file was found"
        return _noting(entry, warning("unread_bytes", message, entry.offset))
    if nature == "wiped":
        message = f"its {size} hold {description}, as if they were wiped; {ANOTHER_COPY}"
        return _noting(entry, warning(ALL_ZEROS, message))
    if nature == "unknown":
        message = f"cannot tell what this is; no game was found in its {size}"
        return _noting(entry, warning(UNIDENTIFIED, message))
    return _noting(entry, warning(LOOKED_PAST, description)) if nature == "suspect" else entry


def _carve(entry: Entry) -> Iterator[Identified]:
    """The collections that lie in `entry`, and its loose records of each version."""
    data = entry.file.data
    collections = salvage.collections(data)
    found: list[tuple[str, Format, Iterable[Extent]]] = [
        (f"collection at {extent.position}", table.GC5, [extent]) for extent in collections
    ]
    for name, format in (
        ("loose games", table.V5_RECORDS),
        ("loose version 4 games", table.V4_RECORDS),
    ):
        assert format.records
        found.append((name, format, salvage.loose_records(data, format.records, collections)))
    problems = (
        entry.problems if entry.role == "free" else (*entry.problems, loss("carved", _CARVED))
    )
    for name, format, extents in found:
        remaining = iter(extents)
        if first := next(remaining, None):
            pieces = (memoryview(data)[at : at + size] for at, size in chain([first], remaining))
            offset = None if entry.offset is None else entry.offset + first.position
            file, path = MacFile(name, gather(pieces)), (*entry.path, name)
            yield replace(entry, file=file, path=path, problems=problems, offset=offset), format


def _noting(entry: Entry, *problems: Problem) -> Entry:
    return replace(entry, problems=(*entry.problems, *problems)) if problems else entry
