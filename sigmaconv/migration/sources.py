"""The sources of a run among those of the last: their names, and what `--add` carries over."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from sigmaconv.migration.changes import NEWS
from sigmaconv.migration.holdings import Holdings
from sigmaconv.migration.journal import Journal
from sigmaconv.migration.manifest import (
    FileRecord,
    FileStatus,
    Manifest,
    OutputFile,
    SourceRecord,
    files_by_source,
    forks_in,
)
from sigmaconv.migration.names import unnumbered, without_earlier
from sigmaconv.migration.plan import Item
from sigmaconv.migration.summary import games_of, is_saved
from sigmaconv.migration.survey import as_text
from sigmaconv.model.problems import loss, without_code

_ORPHANED = loss("unreadable", "the copy that was converted is gone; name this source again")


class Sources:
    """The sources that a run was given and, if it adds, those that it keeps unread.

    Making it gives each of the `items` a `source` that no other file has.
    """

    def __init__(
        self,
        paths: Sequence[Path],
        items: Sequence[Item],
        last: Manifest | None,
        add: bool,
        journal: Journal,
    ) -> None:
        self._paths, self._journal, self._add = paths, journal, add
        self._former = {record.source: record for record in last.files} if last else {}
        self._earlier = list(files_by_source(last)) if last and add else []
        self._items: list[list[Item]] = [[] for _ in paths]
        for item in items:
            self._items[item.source].append(item)
        self._again = self._named_again()
        """The number of each earlier source, by that of the path that names it again."""
        unread = set(range(len(self._earlier))) - set(self._again.values())
        self.kept = [record for number in sorted(unread) for record in self._earlier[number][1]]
        self._names = self._tell_apart()

    def completed(self, run: Manifest) -> Manifest:
        """Return the manifest of the whole folder, given that of this `run` alone."""
        known = {forks_in(record) for record in self._former.values() if is_saved(record)}
        sources = [(replace(source, added=None), files) for source, files in self._earlier]
        records = iter(run.files)
        for number, (path, items) in enumerate(zip(run.sources, self._items, strict=True)):
            files = tuple(next(records) for _ in items)
            new = (record for record in files if forks_in(record) not in known)
            source = SourceRecord(
                path=path,
                name=self._names[number],
                files=len(files),
                time=run.time,
                version=run.version,
                options=run.options,
                added=sum(_gain(self._former.get(record.source), record) for record in new),
            )
            if number in self._again:
                sources[self._again[number]] = source, files
            else:
                sources.append((source, files))
        every = [record for _, files in sources for record in files]
        return replace(
            run,
            sources=tuple(source.path for source, _ in sources),
            files=tuple(self._with_outputs_found(every) if self.kept else every),
            add=self._add,
            by_source=tuple(source for source, _ in sources),
        )

    def remember_locations(self) -> None:
        for name, path in zip(self._names, self._paths, strict=True):
            self._journal.remember(f"location of {name}", _location(path))

    def _named_again(self) -> dict[int, int]:
        """A source is the same if it lies where it lay, or has moved with the current folder."""
        by_location, by_path = defaultdict[str, list[int]](list), defaultdict[str, list[int]](list)
        for number, (source, _) in enumerate(self._earlier):
            by_path[_location(Path(source.path))].append(number)
            by_location[self._location_of(source)].append(number)
        again: dict[int, int] = {}
        for number, location in enumerate(map(_location, self._paths)):
            moved = (n for n in by_path[location] if self._is_alike(n, self._items[number]))
            for earlier in by_location[location] or moved:
                if again.setdefault(earlier, number) == number:
                    break
        return {number: earlier for earlier, number in again.items()}

    def _location_of(self, source: SourceRecord) -> str:
        """Where it lay; empty if that is unknown."""
        if recalled := self._journal.recall(f"location of {source.name}"):
            return str(recalled)
        path = Path(source.path)  # Before 1.2.0, only its outputs tell.
        return _location(path) if path.is_absolute() or path.absolute() in self._places_read else ""

    @cached_property
    def _places_read(self) -> set[Path]:
        files = {Path(made_from.path) for _, made_from in self._journal.provenances()}
        return {place for file in files for place in (file, *file.parents)}

    def _is_alike(self, earlier: int, items: Iterable[Item]) -> bool:
        """Whether `items` have every file of an earlier source, and most of them unchanged."""
        now = dict(_inner(item.record) for item in items)
        before = dict(map(_inner, self._earlier[earlier][1]))
        return before.keys() <= now.keys() and 2 * len(before.items() & now.items()) > len(before)

    def _tell_apart(self) -> list[str]:
        """Number the later of two sources, or two files, of one name. Returns the sources'."""
        tops = Counter(source.name for source, _ in self._earlier)
        tops |= Counter(name for name in unnumbered(tops) if name in tops)  # After (2) comes (3).
        wholes = Counter(record.source for record in self.kept)
        names = {number: self._earlier[old][0].name for number, old in self._again.items()}
        for item in (item for items in self._items for item in items):
            top, slash, rest = item.record.source.partition("/")
            if item.source not in names:
                names[item.source] = _unique(top, tops)
            # A sidecar of a file that was named lies beside it, and so has a name of its own.
            is_inside = item.surveyed.names[0] == item.entry.names[0]
            source = _unique((names[item.source] if is_inside else top) + slash + rest, wholes)
            if source != item.record.source:
                item.record = replace(item.record, source=source)
        return [
            names.get(number) or _unique(as_text(path.resolve().name), tops)
            for number, path in enumerate(self._paths)
        ]

    def _with_outputs_found(self, files: Sequence[FileRecord]) -> Iterator[FileRecord]:
        """Find the outputs of kept files. A duplicate takes those of a file that is no more."""
        originals = {record.duplicate_of for record in files}
        standing = [r for r in files if not r.duplicate_of and r.source in originals]
        used = {forks_in(r): r.source for r in [*standing, *filter(is_saved, files)]}
        checksums = self._journal.checksums()
        places = {OutputFile(without_earlier(path), checksums[path]): path for path in checksums}
        for record in files:
            if record.duplicate_of and (source := used.get(forks_in(record))):
                yield replace(record, duplicate_of=source)
            elif record.duplicate_of in self._former:
                used[forks_in(record)] = record.source
                yield _heir(record, self._former[record.duplicate_of], places)
            else:
                outputs = tuple(_where_now(each, checksums, places) for each in record.outputs)
                yield record if outputs == record.outputs else replace(record, outputs=outputs)


def _gain(old: FileRecord | None, new: FileRecord) -> int:
    """How many more games a file has given than before it changed."""
    return max(games_of(new).saved - (games_of(old).saved if old else 0), 0)


def _where_now(
    output: OutputFile, checksums: Mapping[str, str], places: Mapping[OutputFile, str]
) -> OutputFile:
    """Return `output` as it is after an interrupted run may have set it aside, or rewritten it."""
    if checksums.get(output.path, output.sha256) == output.sha256:
        return output
    path = places.get(output, output.path)
    return OutputFile(path, checksums[path])


def _heir(copy: FileRecord, old: FileRecord, places: Mapping[OutputFile, str]) -> FileRecord:
    """Return `copy` with the outputs of `old`, which lie where they lay or under `earlier/`."""
    moved = (replace(each, path=without_earlier(each.path)) for each in old.outputs)
    outputs = [OutputFile(places[each], each.sha256) for each in moved if each in places]
    heir = replace(
        copy,
        status=old.status,
        duplicate_of=None,
        outputs=tuple(outputs),
        problems=tuple(dict.fromkeys(without_code([*copy.problems, *old.problems], *NEWS))),
        **{name: getattr(old, name) for name in Holdings._fields},
    )
    if len(outputs) < len(old.outputs):
        status: FileStatus = "partial" if outputs else "failed"
        return replace(heir, status=status, problems=(*heir.problems, _ORPHANED))
    return heir


def _location(path: Path) -> str:
    return os.path.normcase(os.path.abspath(path))  # noqa: PTH100


def _inner(record: FileRecord) -> tuple[str, str]:
    """Its path within its source, and its content."""
    return record.source.partition("/")[2], forks_in(record)


def _unique(name: str, uses: Counter[str]) -> str:
    uses[name] += 1
    return name if uses[name] == 1 else _unique(f"{name} ({uses[name]})", uses)
