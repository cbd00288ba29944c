"""Finding the Sigma files in whatever was given: a file, an archive, a disk image or a folder."""

import io
import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import BinaryIO

from sigmaconv.containers import DiskEntry, Entry, Walker
from sigmaconv.containers.walker import Skip
from sigmaconv.formats import foreign, table
from sigmaconv.model.checked import Origin
from sigmaconv.model.errors import OptionError
from sigmaconv.model.formats import TYPE_CODES
from sigmaconv.model.macfile import MacFile
from sigmaconv.model.problems import (
    Problem,
    SearchProgress,
    in_file,
    loss,
    losses,
    sentence,
    warning,
    without_code,
)
from sigmaconv.model.text import counted, encodable
from sigmaconv.pipeline.finding import forks
from sigmaconv.pipeline.finding.identify import identify
from sigmaconv.pipeline.finding.inputs import as_path, origins_of
from sigmaconv.pipeline.finding.match import Identified, Match
from sigmaconv.pipeline.finding.wording import UNIDENTIFIED_CODES

_STANDARD_INPUT = "<stdin>"  # Python's name for it.
_PROBLEMS_IN_AN_ERROR = 3
_TELLING = *UNIDENTIFIED_CODES, "archive"
_PGN = warning("pgn_file", "is PGN, which sigmaconv neither reads nor copies; keep it too")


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
    _match: Match = field(repr=False, compare=False)
    _is_nameless: bool = field(default=False, repr=False, compare=False)
    _origins: tuple[Origin, ...] = field(default=(), repr=False, compare=False)
    _codec: str | None = field(default=None, repr=False, compare=False)
    """That of its text, if it was given for this file, now or in an archive."""


Input = str | os.PathLike[str] | bytes | bytearray | memoryview | BinaryIO | SigmaFile


@dataclass(frozen=True)
class Findings:
    """What one input holds."""

    name: str
    """What to call the input in a message; empty for one that has no name."""
    files: list[SigmaFile]
    problems: list[Problem]
    """Those of everything else in the input, where more Sigma files could be hiding."""
    why_empty: Problem | None = None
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


def identify_all(
    source: Path | DiskEntry | MacFile,
    *,
    include_deleted: bool,
    named: bool = False,
    hasty: bool = False,
    toward: Iterable[tuple[str, ...]] | None = None,
    skip: Skip | None = None,
    on_listed: SearchProgress | None = None,
) -> Iterator[Identified]:
    """Yield everything in `source`, each with a match if it is Sigma's.

    Containers are opened first; `identify` then tries a file's content, its type code, and last
    a search of its bytes. A file that the user `named` may be our JSON too, and is searched
    whatever its size. With `toward`, only what lies on the way to those paths is unpacked.
    `identify` explains `hasty`.
    """
    path_prefixes = None if toward is None else {p[: n + 1] for p in toward for n in range(len(p))}
    walker = Walker(
        _claim, forks.adopt, include_deleted, path_prefixes, TYPE_CODES, skip, on_listed
    )
    is_nameless = isinstance(source, MacFile) and source.name == _STANDARD_INPUT
    for entry in walker.walk(source, is_nameless):
        yield from identify(entry, walker, named=named and len(entry.path) == 1, hasty=hasty)


def _claim(file: MacFile) -> str | None:
    """Name the format that the content shows. The walker asks before it tries likely containers."""
    reader = table.by_content(file)
    return reader.format.name if reader else None


def identify_input(
    source: Input,
    *,
    include_deleted: bool,
    skip: Skip | None = None,
    on_listed: SearchProgress | None = None,
) -> tuple[str, Iterator[Identified]]:
    """Return the name of what a user gave, and everything in it."""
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
    return name, identify_all(
        target, include_deleted=include_deleted, named=named, skip=skip, on_listed=on_listed
    )


def findings_in(
    source: Input | Findings,
    *,
    include_deleted: bool,
    progress: SearchProgress | None = None,
    on_other_file: Callable[[str, MacFile], None] | None = None,
    skip: Skip | None = None,
) -> Findings:
    """Return the Sigma files in one input, which may be none, and the problems of the rest.

    `on_other_file` is given each file that is passed over, and its path.
    """
    if isinstance(source, SigmaFile):
        return Findings(source.path, [source], [])
    if isinstance(source, Findings):
        return _without_skipped(source, skip or (lambda names: False))
    on_listed = progress and (lambda _, path: progress(0, encodable(path)))
    name, seen = identify_input(
        source, include_deleted=include_deleted, skip=skip, on_listed=on_listed
    )
    files: list[SigmaFile] = []
    others = _Others()
    problems: list[Problem] = []
    for entry, match in seen:
        if progress and entry.role == "file":
            progress(len(files) + others.files + 1, path_of(name, entry.path))
        if match:
            files.append(sigma_file(entry, match, name, origins_of(source)))
        else:
            others.add(entry)
            if on_other_file and entry.role == "file":
                on_other_file(path_of(name, entry.path), entry.file)
            problems += (in_input(name, entry.placed(each)) for each in _worth_telling(entry))
    told_with_files = {problem for file in files for problem in file.problems}
    problems = [problem for problem in problems if problem not in told_with_files]
    return Findings(name, files, problems, None if files else _why_empty(name, others, problems))


def _without_skipped(found: Findings, skip: Skip) -> Findings:
    """Return what is left of an archive's findings, whose paths all start with its name."""
    top = Path(found.name).resolve().name

    def is_wanted(path: str) -> bool:
        return not skip((top, *path.removeprefix(path_of(found.name, ())).split("/")[1:]))

    files = [file for file in found.files if is_wanted(file.path)]
    problems = [problem for problem in found.problems if is_wanted(problem.file)]
    said = "; ".join(map(sentence, losses(problems))) or f"{found.name}: no Sigma Chess file in it"
    return Findings(found.name, files, problems, None if files else loss("unreadable", said))


def sigma_file(
    entry: Entry, match: Match, input_name: str, origins: tuple[Origin, ...] = ()
) -> SigmaFile:
    return SigmaFile(
        **{each.name: getattr(entry.file, each.name) for each in fields(MacFile)},
        path=path_of(input_name, entry.path),
        format=match.format.name,
        wrappers=entry.wrappers,
        volume=entry.volume,
        deleted=entry.role == "free",
        problems=tuple(in_input(input_name, problem) for problem in entry.problems),
        _match=match,
        _is_nameless=entry.is_nameless,
        _origins=origins,
    )


def path_of(input_name: str, path: tuple[str, ...]) -> str:
    """Return an entry's path as users see it, starting with the input as they named it."""
    return encodable("/".join(filter(None, [input_name.rstrip("/"), *path[1:]])))


def in_input(input_name: str, problem: Problem) -> Problem:
    """Return an entry's problem with its path as users see it."""
    return in_file(path_of(input_name, ()), problem)


def _worth_telling(entry: Entry) -> Iterable[Problem]:
    """Return the problems of what is not Sigma's, but for those that can hide nothing."""
    if entry.role == "sidecar":  # Its owner has them.
        return ()
    if entry.role == "file":
        own = entry.own_problems
        telling = [p for p in own if p.severity == "loss" or p.code in _TELLING]
        return [*telling, _PGN] if foreign.is_pgn(entry.file) else telling
    return entry.own_problems


def _why_empty(name: str, others: _Others, problems: list[Problem]) -> Problem:
    """Say what an input is: a foreign file, things that stayed shut, or a holder of other files."""
    outermost = others.first if others.first and len(others.first.path) == 1 else None
    sole_file = others.first_file if others.files == 1 else None
    if outermost and outermost.role == "file":
        said = foreign.describe(outermost.file)
        problems = losses(problems)
    elif problems and not others.files:
        name = said = ""  # Each of them names its file.
    else:
        kinds = " in ".join(reversed(sole_file.wrappers)) if sole_file else ""
        what = (kinds or outermost.kind or outermost.role) if outermost else "folder"
        said = f"no Sigma Chess file in this {what}, among {counted(others.files, 'file')}"
        if sole_file:
            said += f" ({sole_file.file.name}: {foreign.describe(sole_file.file)})"
            problems = without_code(problems, *UNIDENTIFIED_CODES, "pgn_file")
    messages = map(sentence, problems[:_PROBLEMS_IN_AN_ERROR])
    return in_input(name, loss("unreadable", "; ".join(filter(None, [said, *messages]))))
