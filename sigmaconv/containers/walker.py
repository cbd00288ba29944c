"""The walk: depth first through folders and containers, with an entry for everything seen."""

from collections.abc import Callable, Iterator, Sequence, Set
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from construct import ConstructError

from sigmaconv.advice import system_reason
from sigmaconv.containers import folders, kinds, sidecars
from sigmaconv.containers.entry import Entry
from sigmaconv.containers.folders import DiskEntry
from sigmaconv.containers.limits import Budget, check_depth, gather
from sigmaconv.containers.members import Listing, Member, UnopenedError, bad_copy
from sigmaconv.containers.sidecars import Names
from sigmaconv.containers.spans import Span, content_starts, subtract
from sigmaconv.model.aliases import is_alias
from sigmaconv.model.macfile import MacFile
from sigmaconv.model.problems import Problem, SearchProgress, loss, losses, warning

_FAILURES = (UnopenedError, ConstructError, OSError, MemoryError)
_ALIAS = warning("link", "is a Finder alias, with no content of its own; not followed")
_PACKED_ARCHIVE = warning(
    "archive", "holds an archive that sigmaconv made, which was passed over; unpack it to read it"
)

Namesakes = Callable[[], Sequence[Entry]]
"""Reads the files of a folder or a container that bear one name, a sidecar's marks aside."""
Skip = Callable[[Names], bool]


class Walker(NamedTuple):
    """How to walk.

    Attributes:
        claim: Names a file's format, if the caller knows it by its content; its entry keeps the
            answer. A claimed file is taken for a container only by a magic number at its start.
        adopt: May join a file with a fork among its namesakes, before it is looked at.
        free_space: Whether to yield the free space of disks.
        only: If given, members whose paths are not in it stay packed.
        type_codes: Those of the files that the caller looks for.
        skip: Says which paths to pass over, with all that is in them.
        on_listed: Is told of each file while a folder is listed, before any is read.
    """

    claim: Callable[[MacFile], str | None]
    adopt: Callable[[Entry, Namesakes], Entry] = lambda entry, _: entry
    free_space: bool = False
    only: Set[Names] | None = None
    type_codes: Set[str] = frozenset()
    skip: Skip | None = None
    on_listed: SearchProgress | None = None

    def walk(
        self, source: Path | DiskEntry | MacFile, is_nameless: bool = False
    ) -> Iterator[Entry]:
        """An entry for each file in `source`, and for each container, before its members.

        Only a source that cannot be read at all raises, with its `OSError`.
        """
        if isinstance(source, Path):
            for listed in folders.list_files(source, progress=self.on_listed):
                yield from self.walk(listed)
            return
        if isinstance(source, MacFile):
            entries = [Entry("file", source, (source.name,), is_nameless=is_nameless)]
        elif self.skip and self.skip(source.names):
            return
        else:
            namesakes = partial(_namesakes_on_disk, source)
            entries = [self.adopt(entry, namesakes) for entry in _from_disk(source)]
        for entry in entries:
            yield from self._visit(entry, Budget(len(entry.file.data)), depth=0)

    def rest(self, entry: Entry, start: int) -> Iterator[Entry]:
        """The walk through the bytes of a plain file that its reader did not use."""
        assert entry.budget
        return self._unread(entry, (start, len(entry.file.data)), entry.budget, len(entry.wrappers))

    def _visit(self, entry: Entry, budget: Budget, depth: int) -> Iterator[Entry]:
        return self._unfold(*self._look_at(entry, budget, depth), budget, depth)

    def _look_at(self, entry: Entry, budget: Budget, depth: int) -> tuple[Entry, Listing | None]:
        """The entry with its claim, and its listing if it is a container."""
        if entry.role not in ("file", "unread"):
            return entry, None
        if is_alias(entry.file):
            return entry.with_problems(_ALIAS), None
        if kinds.is_band(entry.path):
            return replace(entry, role="remains"), None
        listing = _open(kinds.CERTAIN, entry.file, budget, depth)
        claim = None if listing else self.claim(entry.file)
        if not (listing or claim):
            listing = _open(kinds.LIKELY, entry.file, budget, depth)
        return replace(entry, claim=claim, budget=budget), listing

    def _unfold(
        self, entry: Entry, listing: Listing | None, budget: Budget, depth: int
    ) -> Iterator[Entry]:
        """The entry; for a container, its members too, and what lies before and after them."""
        if listing is None:
            yield entry
            return
        members = list(filter(self._is_wanted, listing.members))
        for archive in sorted(folders.archives_among(each.path for each in members), reverse=True):
            members = [each for each in members if each.path[: len(archive)] != archive]
            entry = entry.with_problems(_PACKED_ARCHIVE)
        failed = losses(listing.problems) and not any(each.role == "file" for each in members)
        volumes = {each.volume for each in members} - {None}
        entry = replace(entry, kind=listing.kind)
        yield replace(
            entry.with_problems(*listing.problems),
            role="unopened" if failed else listing.role,
            volume=volumes.pop() if len(volumes) == 1 else entry.volume,
        )
        for inner in self._members(members, entry, budget):
            yield from self._visit(inner, budget, depth + 1)
        if listing.used is not None:
            for span in subtract([(0, len(entry.file.data))], listing.used):
                yield from self._unread(entry, span, budget, depth + 1)

    def _is_wanted(self, member: Member) -> bool:
        if member.only_for_type is not None:
            return member.only_for_type in self.type_codes
        return self.free_space or member.role != "free"

    def _members(self, members: list[Member], container: Entry, budget: Budget) -> Iterator[Entry]:
        paths = [member.path for member in members]
        groups = list(sidecars.group(paths))
        by_name = cache(lambda: sidecars.namesakes(paths, groups))

        def fetch(indexes: list[int], budget: Budget) -> list[Entry]:
            owner, *others = (_fetch(members[index], container, budget) for index in indexes)
            return sidecars.join(owner, others)

        def namesakes(name: str) -> list[Entry]:
            spare = Budget(0)  # They are paid for when their own turn comes.
            alike = by_name().get(sidecars.bare_name(name), [])
            return [entry for indexes in alike for entry in fetch(indexes, spare)]

        for indexes in groups:
            if self.skip and self.skip((*container.path, *paths[indexes[0]])):
                continue
            wanted = ((*container.path, *paths[index]) for index in indexes)
            if self.only is None or not self.only.isdisjoint(wanted):
                for entry in fetch(indexes, budget):
                    yield self.adopt(entry, partial(namesakes, paths[indexes[0]][-1]))

    def _unread(self, whole: Entry, span: Span, budget: Budget, depth: int) -> Iterator[Entry]:
        """Walk through bytes that nobody has read, like any input, unless they are padding."""
        unknown = []
        for start in content_starts(whole.file.data, span):
            part, listing = self._look_at(_part(whole, (start, span[1]), budget), budget, depth)
            if listing or part.claim:
                return self._unfold(part, listing, budget, depth)
            unknown.append(part)
        return iter(unknown[:1])


def _open(table: Sequence[kinds.Kind], file: MacFile, budget: Budget, depth: int) -> Listing | None:
    for kind in table:
        if not kind.test(file):
            continue
        try:
            if listing := kind.unpack(file, budget):
                check_depth(depth)
                budget.spend_members(len(listing.members))
                return listing._replace(kind=listing.kind or kind.name)
        except _FAILURES as error:
            return Listing(problems=[_as_problem(error)], kind=kind.name)
    return None


def _fetch(member: Member, container: Entry, budget: Budget) -> Entry:
    role = member.role
    try:
        budget.spend_bytes(member.size)
        file, problems = member.read()
    except _FAILURES as error:
        role, file, problems = "unopened", MacFile(member.path[-1], b""), [_as_problem(error)]
    layers = dict.fromkeys([container.kind, member.file_system])
    return Entry(
        role,
        file,
        (*container.path, *member.path),
        (*container.wrappers, *filter(None, layers)),
        volume=member.volume or container.volume,
        inherited=tuple(losses(container.problems)),
        own_problems=tuple(problems),
        # A wrapper that stores no name passes its own on.
        is_nameless=member.is_nameless
        or (container.is_nameless and file.name == container.file.name),
    )


def _part(whole: Entry, span: Span, budget: Budget) -> Entry:
    """Some of the bytes of `whole`. Parts of a part stand beside it, to keep paths short."""
    start, end = span
    offset = start + (whole.offset or 0)
    name = f"(from byte {offset})"

    def read() -> tuple[MacFile, list[Problem]]:
        budget.spend_members(1)
        return MacFile(name, gather([memoryview(whole.file.data)[start:end]])), []

    member = Member((name,), read, end - start, "unread", is_nameless=True)
    part = _fetch(member, replace(whole, kind=None), budget)
    folder = whole.path if whole.offset is None else whole.path[:-1]
    return replace(part, path=(*folder, name), offset=offset)


def _from_disk(listed: DiskEntry) -> list[Entry]:
    """A file, joined with its sidecars, and then those."""
    return sidecars.join(_read(listed), [_read(each) for each in listed.sidecars])


def _namesakes_on_disk(listed: DiskEntry) -> list[Entry]:
    return [entry for each in listed.namesakes for entry in _from_disk(each)]


def _read(listed: DiskEntry) -> Entry:
    try:
        file, problems = folders.read(listed)
    except _FAILURES as error:
        if listed.given:
            raise
        empty = MacFile(listed.names[-1], b"")
        return Entry("unopened", empty, listed.names, own_problems=(_as_problem(error),))
    return Entry("file", file, listed.names, own_problems=tuple(problems))


def _as_problem(error: Exception) -> Problem:
    if isinstance(error, UnopenedError):
        return error.problem
    if isinstance(error, ConstructError):
        return bad_copy("damaged_container", "its header is cut off or damaged")
    reason = system_reason(error) if isinstance(error, OSError) else "out of memory"
    return loss("unreadable", f"cannot be read: {reason}")
