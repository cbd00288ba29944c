"""The walk: depth first through folders and containers, with an entry for everything seen."""

from collections.abc import Callable, Iterator, Sequence, Set
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from construct import ConstructError

from sigmaconv.containers import folders, kinds, sidecars
from sigmaconv.containers.folders import DiskEntry
from sigmaconv.containers.limits import Budget, check_depth, gather
from sigmaconv.containers.members import ANOTHER_COPY, Entry, Listing, Member, UnopenedError, ready
from sigmaconv.containers.sidecars import Names
from sigmaconv.model.macfile import MacFile
from sigmaconv.model.problems import Problem, loss, losses

_FAILURES = (UnopenedError, ConstructError, OSError, MemoryError)


def walk(
    source: Path | DiskEntry | MacFile,
    *,
    claimed: Callable[[MacFile], bool],
    free_space: bool = False,
    only: Set[Names] | None = None,
) -> Iterator[Entry]:
    """An entry for each file in `source`, and for each container, before its members.

    A file that is `claimed` is not taken for a container, unless it starts with the magic number
    of one. With `only`, members whose paths are not in it stay packed. Only a source that cannot
    be read at all raises, with its `OSError`.
    """
    if isinstance(source, Path):
        for listed in folders.list_files(source):
            yield from walk(listed, claimed=claimed, free_space=free_space, only=only)
        return
    if isinstance(source, MacFile):
        entries = [Entry("file", source, (source.name,))]
    else:
        entries = sidecars.join(_from_disk(source), [_from_disk(each) for each in source.sidecars])
    for entry in entries:
        budget = Budget(len(entry.file.data))
        yield from _Walk(claimed, free_space, only, budget).visit(entry, depth=0)


class _Walk(NamedTuple):
    """The walk through one input file."""

    claimed: Callable[[MacFile], bool]
    free_space: bool
    only: Set[Names] | None
    budget: Budget

    def visit(self, entry: Entry, depth: int) -> Iterator[Entry]:
        listing = self._open(entry.file, depth) if entry.role == "file" else None
        if listing is None:
            yield entry
            return
        members = [each for each in listing.members if self.free_space or each.role != "free"]
        failed = losses(listing.problems) and not any(each.role == "file" for each in members)
        volumes = {each.volume for each in members} - {None}
        entry = replace(entry, kind=listing.kind)
        yield replace(
            entry,
            role="unopened" if failed else listing.role,
            volume=volumes.pop() if len(volumes) == 1 else entry.volume,
            problems=(*entry.problems, *listing.problems),
        )
        for indexes in sidecars.group([member.path for member in members]):
            paths = ((*entry.path, *members[index].path) for index in indexes)
            if self.only is not None and self.only.isdisjoint(paths):
                continue
            owner, *others = (self._fetch(members[index], entry) for index in indexes)
            for inner in sidecars.join(owner, others):
                yield from self.visit(inner, depth + 1)

    def _open(self, file: MacFile, depth: int) -> Listing | None:
        listing = self._open_as(kinds.CERTAIN, file, depth)
        if listing is None and not self.claimed(file):
            listing = self._open_as(kinds.LIKELY, file, depth)
        return listing

    def _open_as(self, table: Sequence[kinds.Kind], file: MacFile, depth: int) -> Listing | None:
        for kind in table:
            if not kind.test(file):
                continue
            try:
                if listing := kind.unpack(file, self.budget):
                    check_depth(depth)
                    end = max(end for _, end in listing.used) if listing.used else listing.end
                    members = [*listing.members, *_joined(file, end, kind)]
                    self.budget.spend_members(len(members))
                    return listing._replace(members=members, kind=listing.kind or kind.name)
            except _FAILURES as error:
                return Listing(problems=[_explain(error)], kind=kind.name)
        return None

    def _fetch(self, member: Member, container: Entry) -> Entry:
        role = member.role
        try:
            self.budget.spend_bytes(member.size)
            file, problems = member.read()
        except _FAILURES as error:
            role, file, problems = "unopened", MacFile(member.path[-1], b""), [_explain(error)]
        layers = dict.fromkeys([container.kind, member.file_system])
        return Entry(
            role,
            file,
            (*container.path, *member.path),
            (*container.wrappers, *filter(None, layers)),
            volume=member.volume or container.volume,
            problems=(*losses(container.problems), *problems),
        )


def _joined(file: MacFile, end: int | None, kind: kinds.Kind) -> list[Member]:
    """What follows a container is padding or leftovers, unless it is another of its kind."""
    rest = MacFile("(joined file)", gather([memoryview(file.data)[end:]] if end else []))
    return [ready(rest)._replace(size=len(rest.data))] if rest.data and kind.test(rest) else []


def _from_disk(listed: DiskEntry) -> Entry:
    try:
        return Entry("file", folders.read(listed), listed.names)
    except _FAILURES as error:
        if listed.given:
            raise
        empty = MacFile(listed.names[-1], b"")
        return Entry("unopened", empty, listed.names, problems=(_explain(error),))


def _explain(error: Exception) -> Problem:
    if isinstance(error, UnopenedError):
        return error.problem
    if isinstance(error, ConstructError):
        return loss("damaged_container", f"its header is cut off or damaged; {ANOTHER_COPY}")
    reason = error.strerror if isinstance(error, OSError) else "out of memory"
    return loss("unreadable", f"cannot be read: {(reason or str(error)).lower()}")
