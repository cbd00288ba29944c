"""Deciding what each thing on a walk is, so that every byte of it is accounted for.

A container says which bytes it used, and a reader how many. The walk opens the rest like any
input, and what comes of that is judged here. `carve` cuts out what lies unlisted in other data,
and `wording` has what we say of each outcome.

`Entry` lists the roles; `unread` means left over by a container or a reader. The order of the
tests is: mangled as text, content, our JSON, type code, scan.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from sigmaconv.containers import Entry, Walker
from sigmaconv.formats import encoded, foreign, mangled, salvage, table
from sigmaconv.formats.foreign import Foreign
from sigmaconv.formats.table import Reader
from sigmaconv.model.aliases import is_alias
from sigmaconv.model.macfile import MacFile
from sigmaconv.pipeline.finding import wording
from sigmaconv.pipeline.finding.carve import carve, carve_in_order
from sigmaconv.pipeline.finding.match import Identified, Match, start_of

LARGEST_SCANNED = 64 << 20
"""An unknown file that was not asked for by name is scanned for records up to this size."""
MAX_JOINED = 64
"""After so many Sigma files joined to a first, the rest is only scanned."""

_ZEROS = bytes(2048)
_TEXT_WRAPPERS = ("mail",), ("uuencode",), ("BinHex",)


def identify(
    entry: Entry, walker: Walker, *, named: bool = False, joined: int = 0, hasty: bool = False
) -> Iterator[Identified]:
    """Yield `entry` with its match, and then whatever else its bytes hold.

    A file that the user `named` may be our JSON too, and is scanned whatever its size. `joined`
    counts the Sigma files that lie before it, end to end. If `hasty`, no moves are replayed to
    tell whether a file that looks sound is mangled: the caller will see, and can have it `doubted`.
    """
    is_trusted = hasty and entry.claim and mangled.only_moves_can_tell(entry.file)
    if entry.role in ("container", "unopened", "sidecar") or is_alias(entry.file):
        yield Identified(entry)
    elif entry.role in ("remains", "free") or joined > MAX_JOINED:
        yield Identified(entry)
        yield from carve(entry)
    elif name := foreign.placeholder_for(entry.file):
        yield Identified(wording.on_placeholder(entry, name))
    elif not is_trusted and (reader := mangled.reader_of(entry.file)):
        yield Identified(entry, Match(reader, is_mangled=True))
    elif reader := _reader_of(entry, named):
        yield from _with_what_follows(entry, reader, walker, joined)
    else:
        yield from _foreign_or_damaged(entry, named)


def doubted(found: Identified) -> Identified:
    """Return a file that was identified in haste with the match that it would else have had."""
    reader = mangled.reader_of(found.entry.file)
    return Identified(found.entry, Match(reader, is_mangled=True)) if reader else found


def _reader_of(entry: Entry, named: bool) -> Reader | None:
    """Tell a file by its content, which is in its `claim` already, or else by its type code."""
    if entry.claim:
        return table.by_name(entry.claim)
    return (table.as_our_json(entry.file) if named else None) or table.by_type_code(entry.file)


def _with_what_follows(
    entry: Entry, reader: Reader, walker: Walker, joined: int
) -> Iterator[Identified]:
    """Yield a Sigma file, and then the files that follow its end."""
    end, size = reader.size(entry.file), len(entry.file.data)
    parts = walker.rest(entry, end) if end < size else ()
    rest = chain.from_iterable(identify(part, walker, joined=joined + 1) for part in parts)
    # What is skipped on the way to the next file is reported as trailing bytes.
    following = next((found for found in rest if _is_another_file(found, reader)), None)
    if following is None:
        yield Identified(wording.on_sigma_file(entry, reader, end, size), Match(reader))
        return
    next_start = (following.entry.offset or 0) - (entry.offset or 0)
    # Cut off there, the file may show exact sizes, so it is told again.
    reader = table.by_certain_signs(start_of(entry.file, next_start)) or reader
    remarked = wording.on_sigma_file(entry, reader, end, next_start)
    yield Identified(remarked, Match(reader, size=next_start))
    yield following
    yield from rest


def _is_another_file(found: Identified, owner: Reader) -> bool:
    """Return whether `found` is a file of its own. Bare records may be the owner's dead ones."""
    if found.match is None:
        return found.entry.role != "unread"
    return owner.dead_records is None or found.match.reader.records is not owner.dead_records


def _foreign_or_damaged(entry: Entry, named: bool) -> Iterator[Identified]:
    """Judge what does not start as a Sigma file does: it may hold some, or be a damaged one."""
    looks, is_file = foreign.classify(entry.file), entry.role == "file"
    if _is_text_of_mail(entry, looks) and (encoding := encoded.first_run(entry.file.data)):
        yield Identified(wording.on_undecoded(entry, encoding))
    elif is_file and not named and len(entry.file.data) > LARGEST_SCANNED:
        yield Identified(wording.on_too_large(entry, looks))
    elif is_file and looks.nature in ("media", "wiped"):
        yield Identified(wording.on_foreign(entry, looks))
    elif looks.nature == "container":  # What scanning finds in it may not be all.
        yield Identified(wording.on_foreign(entry, looks))
        yield from carve_in_order(entry)
    else:
        yield from _scanned(entry, looks)


def _is_text_of_mail(entry: Entry, looks: Foreign) -> bool:
    """Return whether encoded lines in it should have given a file. Source code may hold any."""
    if looks.nature in ("media", "container") or entry.file.data[:4096].count(0) > 1:
        return False
    return entry.wrappers[-1:] in _TEXT_WRAPPERS or foreign.is_mail(entry.file)


def _scanned(entry: Entry, looks: Foreign) -> Iterator[Identified]:
    """Yield one damaged Sigma file, or the several that lie in `entry`, or else only `entry`."""
    file = _without_trailing_zeros(entry.file)
    if salvage.collections(file.data):
        yield from _carved_up(entry, looks)
    elif reader := table.by_scanning(file, is_foreign=looks.nature in ("text", "other")):
        if reader is table.V5_RECORDS and salvage.has_v4_records(file):
            yield from _carved_up(entry, looks)
        else:
            yield Identified(entry, Match(reader))
    elif entry.role == "unread":  # Here a lone version 5 record counts; in a file it is too little.
        yield from _carved_up(entry, looks)
    else:
        yield Identified(wording.on_foreign(entry, looks))


def _without_trailing_zeros(file: MacFile) -> MacFile:
    """Return `file` without most of the zeros that end it, if they are the larger part of it."""
    end, size = len(file.data), len(_ZEROS)
    while end > size and file.data[end - size : end] == _ZEROS:
        end -= size
    return start_of(file, end + size) if end + size < len(file.data) // 2 else file


def _carved_up(entry: Entry, looks: Foreign) -> Iterator[Identified]:
    carved = carve_in_order(entry)
    if not carved:
        yield Identified(wording.on_foreign(entry, looks))
    elif entry.role == "file":
        yield Identified(replace(entry, role="container"))
    yield from carved
