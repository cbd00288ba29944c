"""Finding the Sigma files in whatever was given: a file, an archive, a disk image or a folder."""

import io
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import BinaryIO

from sigmaconv.containers import DiskEntry, Entry, Walker
from sigmaconv.formats import foreign, table
from sigmaconv.formats.table import Format
from sigmaconv.model.contents import Origin
from sigmaconv.model.errors import FormatError, OptionError
from sigmaconv.model.macfile import MacFile
from sigmaconv.model.problems import Problem, in_file, losses
from sigmaconv.model.text import counted, encodable
from sigmaconv.pipeline.finding import forks
from sigmaconv.pipeline.finding.identify import LOOKED_PAST as LOOKED_PAST
from sigmaconv.pipeline.finding.identify import UNKNOWN_CODES as UNKNOWN_CODES
from sigmaconv.pipeline.finding.identify import Identified, identify
from sigmaconv.pipeline.finding.inputs import as_path, origins_of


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


@dataclass(frozen=True)
class Findings:
    name: str
    """What to call the input in a message; empty for one that has no name."""
    files: list[SigmaFile]
    problems: list[Problem]
    """Those of everything else in the input, where more Sigma files could be hiding."""
    why_empty: str = ""
    """If there is no Sigma file, what the input is instead."""


@dataclass
class _Others:
    """As much of what is not Sigma's as a message needs."""

    first: Entry | None = None
    first_file: Entry | None = None
    files: int = 0

    def add(self, entry: Entry) -> None:
        self.first = self.first or entry
        if entry.role == "file":
            self.first_file = self.first_file or entry
            self.files += 1


def scan(
    source: Path | DiskEntry | MacFile,
    *,
    include_deleted: bool,
    named: bool = False,
    toward: Iterable[tuple[str, ...]] | None = None,
) -> Iterator[Identified]:
    """Everything in `source`, with its format if it is Sigma's.

    Containers are opened first; `identify` then tries a file's content, its type code, and last
    a search of its bytes. A file that the user `named` may be our JSON too, and is searched
    whatever its size. With `toward`, only what lies on the way to those paths is unpacked.
    """
    path_prefixes = None if toward is None else {p[: n + 1] for p in toward for n in range(len(p))}
    walker = Walker(table.by_content, forks.adopt, include_deleted, path_prefixes)
    for entry in walker.walk(source):
        yield from identify(entry, walker, named=named and len(entry.path) == 1)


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
    found = look_into(source, include_deleted=include_deleted)
    if not found.files:
        raise FormatError(found.why_empty)
    return found


def look_into(source: Input, *, include_deleted: bool) -> Findings:
    """As `search`, but it is no error to find nothing."""
    if isinstance(source, SigmaFile):
        return Findings(source.path, [source], [])
    name, seen = open_input(source, include_deleted=include_deleted)
    files, problems, others = [], [], _Others()
    # A container's losses recur, as the same objects, in its members.
    told: dict[int, Problem] = {}
    for entry, format in seen:
        path = path_of(name, entry)
        if format:
            files.append(sigma_file(entry, format, path, origins_of(source)))
        else:
            others.add(entry)
            fresh = [p for p in entry.problems if id(p) not in told]
            told |= {id(p): p for p in fresh}
            problems += [(p, path) for p in fresh if entry.role != "file" or _matters(p)]
    inherited = {id(problem) for file in files for problem in file.problems}
    elsewhere = [in_file(path, p) for p, path in problems if id(p) not in inherited]
    why_empty = "" if files else _nothing_found(name, others, elsewhere)
    return Findings(name, files, elsewhere, why_empty)


def _matters(problem: Problem) -> bool:
    """Whether a problem of a file that is not Sigma's is worth telling."""
    return problem.severity == "loss" or problem.code in UNKNOWN_CODES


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


def _nothing_found(name: str, others: _Others, problems: list[Problem]) -> str:
    top = others.first if others.first and len(others.first.path) == 1 else None
    only = others.first_file if others.files == 1 else None
    if top and top.role == "file":
        said, problems = foreign.describe(top.file), losses(problems)
    elif problems and not others.files:
        return "; ".join(problem.message for problem in problems[:3])
    else:
        kinds = " in ".join(reversed(only.wrappers)) if only else ""
        what = (kinds or top.kind or top.role) if top else "folder"
        said = f"no Sigma Chess file in this {what}, among {counted(others.files, 'file')}"
        if only:
            said += f" ({only.file.name}: {foreign.describe(only.file)})"
            problems = [p for p in problems if p.code not in UNKNOWN_CODES]
    return "; ".join([f"{name}: {said}" if name else said, *(p.message for p in problems[:3])])
