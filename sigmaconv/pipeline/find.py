"""Finding the Sigma files in whatever was given: a file, an archive, a disk image or a folder."""

import io
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import BinaryIO

from sigmaconv import containers
from sigmaconv.containers import DiskEntry, Entry
from sigmaconv.formats import foreign, mangled, salvage, table
from sigmaconv.formats.table import Format
from sigmaconv.model.contents import Origin
from sigmaconv.model.errors import FormatError, OptionError
from sigmaconv.model.macfile import MacFile
from sigmaconv.model.problems import Problem, in_file, loss, losses, warning
from sigmaconv.model.text import counted, encodable
from sigmaconv.pipeline.inputs import as_path, origins_of

LARGEST_SCANNED = 64 << 20
"""An unknown file that was not asked for by name is scanned for records up to this size."""

LOOKED_PAST = "looked_past"
"""The code of the warning on a file that is not Sigma's, but could hide one."""

_NOT_SCANNED = "unknown, and too large to be scanned unasked; `sigmaconv info` on it alone does"
_CARVED = (
    "found by scanning: its name is unknown, it may have been deleted, and if it lay in pieces, "
    "its text may hold parts of other files"
)


@dataclass(frozen=True, slots=True, kw_only=True)
class SigmaFile(MacFile):
    """A Sigma file as `find` yields it: unwrapped, and ready for `read` or `read_library`.

    Attributes:
        path: The way to it through folders and containers, with `/` between them.
        format: Such as `"gc5"`; docs/format.md lists them.
        name, type, creator, created, modified: What the Mac's Finder knew; None if unknown.
        data, rsrc: Its two forks.
        wrappers: The kinds of container around it, outermost first.
        volume: The name of the disk that it lay on, or None.
        deleted: Whether it lay in the free space of a disk.
        problems: Those of its wrappers.
    """

    path: str
    format: str
    wrappers: tuple[str, ...] = ()
    volume: str | None = None
    deleted: bool = False
    problems: tuple[Problem, ...] = ()
    _format: Format = field(repr=False, compare=False)
    _origins: tuple[Origin, ...] = field(default=(), repr=False, compare=False)


Input = str | os.PathLike[str] | bytes | bytearray | memoryview | BinaryIO | SigmaFile
Identified = tuple[Entry, Format | None]


@dataclass(frozen=True)
class Findings:
    name: str
    """What to call the input in a message; empty for one that has no name."""
    files: list[SigmaFile]
    problems: list[Problem]
    """Those of everything else in the input, where more Sigma files could be hiding."""


def scan(
    source: Path | DiskEntry | MacFile,
    *,
    include_deleted: bool,
    named: bool = False,
    toward: Iterable[tuple[str, ...]] | None = None,
) -> Iterator[Identified]:
    """Everything in `source`, with its format if it is Sigma's.

    A file that the user `named` may be our JSON too, and is scanned whatever its size. With
    `toward`, only what lies on the way to those paths is unpacked.
    """
    only = None if toward is None else {p[: n + 1] for p in toward for n in range(len(p))}
    for entry in containers.walk(source, claimed=_is_sigmas, free_space=include_deleted, only=only):
        is_named = named and len(entry.path) == 1
        if entry.role in ("remains", "free"):
            yield from _salvaged(entry)
        elif entry.role != "file":
            yield entry, None
        elif format := _format_of(entry.file, json_too=is_named):
            if format is table.GC5 and salvage.has_another_collection(entry.file):
                yield from _salvaged(entry)
            else:
                yield entry, format
        elif foreign.signature(entry.file):
            yield entry, None
        elif not is_named and len(entry.file.data) > LARGEST_SCANNED:
            yield _looked_past(entry, _NOT_SCANNED), None
        else:
            yield from _salvaged(entry)


def _is_sigmas(file: MacFile) -> bool:
    return table.by_certain_signs(file) is not None


def _format_of(file: MacFile, *, json_too: bool) -> Format | None:
    return mangled.format_of(file) or table.identify(file, json_too=json_too)


def _salvaged(entry: Entry) -> Iterator[Identified]:
    collections, rest = salvage.carve(entry.file)
    if entry.role == "file" and not collections:
        format = table.identify_damaged(entry.file)
        yield entry if format else _looked_past(entry, foreign.hiding_place(entry.file)), format
        return
    yield replace(entry, role="container") if entry.role == "file" else entry, None
    found: list[tuple[MacFile, Format]] = [(file, table.GC5) for file in collections]
    if salvage.has_v5_records(rest, at_least=1):
        found.append((MacFile("loose games", rest.data), table.V5_RECORDS))
    if salvage.has_v4_records(rest):
        found.append((MacFile("loose version 4 games", rest.data), table.V4_RECORDS))
    carved = loss("carved", _CARVED)
    problems = entry.problems if entry.role == "free" else (*entry.problems, carved)
    for file, format in found:
        yield replace(entry, file=file, path=(*entry.path, file.name), problems=problems), format


def _looked_past(entry: Entry, why: str | None) -> Entry:
    return replace(entry, problems=(*entry.problems, warning(LOOKED_PAST, why))) if why else entry


def sigma_file(
    entry: Entry, format: Format, path: str, origins: tuple[Origin, ...] = ()
) -> SigmaFile:
    return SigmaFile(
        **{each.name: getattr(entry.file, each.name) for each in fields(MacFile)},
        path=path,
        format=format.name,
        wrappers=entry.wrappers,
        volume=entry.volume,
        deleted=entry.role == "free",
        problems=entry.problems,
        _format=format,
        _origins=origins,
    )


def search(source: Input, *, include_deleted: bool) -> Findings:
    """The Sigma files in one input. If there is none, a `FormatError` says what it is instead."""
    if isinstance(source, SigmaFile):
        return Findings(source.path, [source], [])
    name, seen = open_input(source, include_deleted=include_deleted)
    files, problems, others = [], [], []
    # A container's losses recur, as the same objects, in its members.
    told: dict[int, Problem] = {}
    for entry, format in seen:
        path = path_of(name, entry)
        if format:
            files.append(sigma_file(entry, format, path, origins_of(source)))
        else:
            others.append(
                replace(entry, file=replace(entry.file, data=entry.file.data[:4096], rsrc=b""))
            )
            fresh = [p for p in entry.problems if id(p) not in told]
            told |= {id(p): p for p in fresh}
            problems += [(p, path) for p in fresh if entry.role != "file" or _matters(p)]
    inherited = {id(problem) for file in files for problem in file.problems}
    elsewhere = [in_file(path, p) for p, path in problems if id(p) not in inherited]
    if not files:
        raise FormatError(_nothing_found(name, others, elsewhere))
    return Findings(name, files, elsewhere)


def _matters(problem: Problem) -> bool:
    """Whether a problem of a file that is not Sigma's is worth telling."""
    return problem.severity == "loss" or problem.code == LOOKED_PAST


def open_input(source: Input, *, include_deleted: bool) -> tuple[str, Iterable[Identified]]:
    target: Path | MacFile
    if isinstance(source, str | os.PathLike):
        name, target = os.fspath(source), as_path(source)
    elif isinstance(source, bytes | bytearray | memoryview):
        name, target = "", MacFile("", bytes(source))
    elif hasattr(source, "read") and not isinstance(source, io.TextIOBase):
        name = found if isinstance(found := getattr(source, "name", ""), str) else ""
        target = MacFile(Path(name).name, source.read())
    else:
        kind = type(source).__name__
        raise OptionError(f"give a path, bytes or a file opened with 'rb', not a {kind}")
    named = not (isinstance(target, Path) and target.is_dir())
    return name, scan(target, include_deleted=include_deleted, named=named)


def path_of(name: str, entry: Entry) -> str:
    return encodable("/".join(filter(None, [name.rstrip("/"), *entry.path[1:]])))


def _nothing_found(name: str, entries: list[Entry], problems: list[Problem]) -> str:
    plain = [entry for entry in entries if entry.role == "file"]
    top = entries[0] if entries and len(entries[0].path) == 1 else None
    if top and top.role == "file":
        said, problems = foreign.describe(top.file), losses(problems)
    elif problems and not plain:
        return "; ".join(problem.message for problem in problems[:3])
    else:
        kinds = " in ".join(reversed(plain[0].wrappers)) if len(plain) == 1 else ""
        what = (kinds or top.kind or top.role) if top else "folder"
        said = f"no Sigma Chess file in this {what}, among {counted(len(plain), 'file')}"
        if len(plain) == 1:
            said += f" ({plain[0].file.name}: {foreign.describe(plain[0].file)})"
    return "; ".join([f"{name}: {said}" if name else said, *(p.message for p in problems[:3])])
