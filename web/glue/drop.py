"""All that was dropped so far, what it holds, and how the user wants it read."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import NamedTuple

from glue.scripts import first_codec
from glue.words import (
    PGN_PASSED_OVER,
    Note,
    Tell,
    as_place,
    as_sentence,
    failure,
    notes_on,
    notes_on_migrations,
    nothing_found,
)
from sigmaconv import FileInfo, Problem, SigmaError, SigmaFile
from sigmaconv.api.client import (
    CopyGroup,
    MacFile,
    by_catalogue,
    copy_groups,
    counted,
    describe,
    findings_in,
    is_pgn,
    losses,
    printable,
    with_code,
    without_code,
    without_damaged_copies,
    without_sidecars,
)


@dataclass(frozen=True)
class Item:
    """A file or a folder, as it was dropped. Its `name` may be used again, but never its `id`."""

    id: int
    name: str


@dataclass
class Reading:
    """The choices that change what the page shows."""

    include_deleted: bool
    scripts: dict[str, str]
    """Codecs by the digest of a file, so that a choice holds for its identical copies too."""
    removed: list[str]
    """The keys of Sigma files."""


@dataclass(frozen=True)
class Shown:
    """A Sigma file as its card showed it, which is how a request names it."""

    key: str
    path: str
    digest: str


@dataclass
class Summary:
    """A Sigma file, as read in one script."""

    info: FileInfo
    fingerprints: list[bytes]


@dataclass(eq=False)
class Found:
    """A Sigma file, with its summary in each script in which it was read so far."""

    key: str
    file: SigmaFile
    summaries: dict[str, Summary] = field(default_factory=dict)

    @cached_property
    def digest(self) -> str:
        return sha256(self.file.data).hexdigest()

    @cached_property
    def first_codec(self) -> str:
        return first_codec(self.file)


class Distinct(NamedTuple):
    """The Sigma files to read, and what became of their damaged copies."""

    files: dict[str, Found]
    """By key."""
    groups: list[CopyGroup]
    problems: list[Problem]
    """Those of the copies that were passed over."""


@dataclass
class Search:
    """What one item holds."""

    found: list[Found] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    """On what could not be opened, or may hide something."""
    pgn: list[Note] = field(default_factory=list)
    others: list[str] = field(default_factory=list)
    """The paths of the files that are neither Sigma's nor PGN."""

    def pass_over(self, path: str, file: MacFile) -> None:
        if is_pgn(file):
            self.pgn.append(
                Note(printable(path), PGN_PASSED_OVER, False, [as_sentence(describe(file))])
            )
        else:
            self.others.append(printable(path))


@dataclass
class Drop:
    searches: dict[int, Search]
    """By the id of their item. A sidecar has none, as it is read with its owner."""
    reading: Reading

    @cached_property
    def distinct(self) -> Distinct:
        """The Sigma files that the user has not removed."""
        found = (each for search in self.searches.values() for each in search.found)
        return _distinct(tuple(each for each in found if each.key not in self.reading.removed))

    def still_there(self, shown: Shown) -> Found:
        """Return the file of a card. A new worker, as after Cancel, has had to find it again."""
        found = self.distinct.files.get(shown.key)
        if not found or found.digest != shown.digest:
            raise SigmaError(
                f"“{as_place(shown.path)}” was moved or changed after you dropped it. "
                "Remove it here, and drop it again"
            )
        return found

    def codec_of(self, found: Found) -> str:
        return self.reading.scripts.get(found.digest) or found.first_codec


_searches: dict[tuple[Item, bool, frozenset[Item]], Search] = {}


def open_drop(items: tuple[Item, ...], reading: Reading, tell: Tell) -> Drop:
    """Look into each item, as the command does if it is given them all by name.

    An item is searched again only if an option or a sidecar has changed.
    """
    sidecars, seen = _sidecars(items), count(1)
    wanted = {
        (item, reading.include_deleted, frozenset() if Path(item.name).is_dir() else sidecars): item
        for item in items
        if item not in sidecars
    }
    for outdated in _searches.keys() - wanted.keys():
        del _searches[outdated]
    for key, item in wanted.items():
        if key not in _searches:
            _searches[key] = _search(item, reading.include_deleted, seen, tell)
    return Drop({item.id: _searches[key] for key, item in wanted.items()}, reading)


@lru_cache(maxsize=1)
def _distinct(found: tuple[Found, ...]) -> Distinct:
    by_path, given = {each.file.path: each for each in found}, [each.file for each in found]
    files, problems = without_damaged_copies(given)
    pairs = ((by_path[file.path], file) for file in files)
    kept = (old if old.file is file else Found(old.key, file) for old, file in pairs)
    return Distinct({each.key: each for each in kept}, copy_groups(given), problems)


@lru_cache(maxsize=1)
def _sidecars(items: tuple[Item, ...]) -> frozenset[Item]:
    owners = set(without_sidecars(item.name for item in items))
    return frozenset(item for item in items if item.name not in owners)


def _search(item: Item, include_deleted: bool, seen: Iterator[int], tell: Tell) -> Search:
    def progress(files: int, path: str) -> None:
        if files:  # Else the folder is only being listed, which takes no time here.
            tell(f"{counted(next(seen), 'file')} seen · {as_place(path)}", None)

    search = Search()
    try:
        findings = findings_in(
            by_catalogue(item.name, include_deleted=include_deleted),
            include_deleted=include_deleted,
            progress=progress,
            on_other_file=search.pass_over,
        )
    except Exception as error:  # It costs this item, and no other.
        return Search(notes=[Note(printable(item.name), failure(error), is_loss=True)])
    search.found = [Found(f"{item.id}/{file.path}", file) for file in _told_apart(findings.files)]
    if not search.pgn:  # A catalogue names its PGN files, but does not hand them over.
        listed = with_code(findings.problems, "pgn_file")
        search.pgn = [Note(printable(each.file), PGN_PASSED_OVER, False) for each in listed]
    search.notes = notes_on_migrations(findings.problems)
    if not findings.why_empty or losses(findings.problems) or search.notes:
        rest = without_code(findings.problems, "pgn_file", "archive", "not_listed")
        search.notes += notes_on(rest)
    elif search.others or not search.pgn:
        search.notes = [nothing_found(item.name, findings.why_empty)]
    return search


def _told_apart(files: Sequence[SigmaFile]) -> Iterator[SigmaFile]:
    """Yield each with a path of its own, since an archive can hold one name twice."""
    times = Counter[str]()
    for file in files:
        times[file.path] += 1
        folder, slash, name = file.path.rpartition("/")
        copy = times[file.path]
        yield replace(file, path=f"{folder}{slash}({copy})/{name}") if copy > 1 else file
