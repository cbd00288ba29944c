"""What has changed in the sources since the last run, by comparing two manifests."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate

from sigmaconv.migration.manifest import FileRecord, Manifest, files_by_source
from sigmaconv.model.codes import Code
from sigmaconv.model.problems import Problem, warning
from sigmaconv.model.text import counted

NEWS: tuple[Code, ...] = ("source_changed", "source_gone", "not_named", "fewer_games", "set_aside")
"""The codes of what one run tells about the run before it."""

_NOT_NAMED = "it was not named, and so has left the manifest; to keep it, name it with --add"
_DELETED = "its outputs have lost the deleted games; to keep them, give --include-deleted again"
_HINT = " (if it was only taken away, name it again later, with --add)"


def changes(last: Manifest, now: Manifest) -> Iterator[Problem]:
    """A warning for each source that was not named, and each file that has changed or gone."""
    records = {record.source: record for record in now.files}
    names = {source.name for source in now.by_source}
    for source, files in files_by_source(last):
        if source.name in names or any(record.source in records for record in files):
            yield from _changes_in(files, records, hint="")
            if now.add and source.options.include_deleted and not now.options.include_deleted:
                yield from _fewer_games(files, records)
        elif not os.path.lexists(source.path):
            yield from _changes_in(files, records, hint=_HINT)
        else:
            yield warning("not_named", f"{source.path}: {_NOT_NAMED}")


def _changes_in(
    files: Sequence[FileRecord], records: Mapping[str, FileRecord], hint: str
) -> Iterator[Problem]:
    # What lies in a container that is gone, or is the same, needs no word of its own.
    settled: set[str] = set()
    for old in files:
        new = records.get(old.source)
        is_changed = new is not None and _content(old) != _content(new)
        if not is_changed:
            settled.add(old.source)
        if old.size is None or not settled.isdisjoint(parents(old.source)):
            continue
        if new is None:
            yield warning("source_gone", f"{old.source}: it is gone since the last run{hint}")
        elif is_changed:
            yield warning("source_changed", f"{old.source}: {_difference(old, new)}")


def _fewer_games(
    files: Sequence[FileRecord], records: Mapping[str, FileRecord]
) -> Iterator[Problem]:
    for old in files:
        new = records.get(old.source, old)
        if _content(old) == _content(new) and (old.games or 0) > (new.games or 0):
            yield warning("fewer_games", f"{old.source}: {_DELETED}")


def says_the_same(last: Manifest, now: Manifest) -> bool:
    """Whether they differ at most in their times and their news."""
    return last.sources == now.sources and (
        _without_news(last) == _without_news(with_times_of(last, now))
    )


def with_times_of(last: Manifest, now: Manifest) -> Manifest:
    """Return `now` with the times of `last`, which has the same sources."""
    pairs = zip(last.by_source, now.by_source, strict=True)
    sources = tuple(replace(new, time=old.time) for old, new in pairs)
    return replace(now, time=last.time, by_source=sources)


def parents(source: str) -> Iterator[str]:
    """The folders and containers around it: `a` and `a/b` for `a/b/c`."""
    return accumulate(source.split("/")[:-1], "{}/{}".format)


def _content(record: FileRecord) -> object:
    return record.size, record.sha256 or record.modified, record.rsrc_sha256


def _difference(old: FileRecord, new: FileRecord) -> str:
    if new.size is None:
        return "it could be read in the last run, and now cannot"
    if old.games is not None and old.games != new.games:
        had = f"it had {counted(old.games, 'game')}, and now has {new.games or 0:,}"
        return f"it has changed since the last run: {had}"
    return "it has changed since the last run"


def _without_news(manifest: Manifest) -> Manifest:
    def lasting(problems: tuple[Problem, ...]) -> tuple[Problem, ...]:
        return tuple(problem for problem in problems if problem.code not in NEWS)

    files = (replace(r, problems=lasting(r.problems)) if r.problems else r for r in manifest.files)
    sources = tuple(replace(source, added=None) for source in manifest.by_source)
    problems = lasting(manifest.problems)
    return replace(manifest, problems=problems, files=tuple(files), by_source=sources)
