"""What has changed in the sources since the last run, by comparing two manifests."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate

from sigmaconv.migration.manifest import FileRecord, Manifest
from sigmaconv.model.codes import Code
from sigmaconv.model.problems import Problem, warning
from sigmaconv.model.text import counted

NEWS: tuple[Code, ...] = ("source_changed", "source_gone", "set_aside")
"""The codes of what one run tells about the run before it."""


def changes(last: Manifest, now: Manifest) -> Iterator[Problem]:
    """A warning for each file that has changed or gone, whether it is Sigma's or not."""
    records = {record.source: record for record in now.files}
    # What lies in a container that is gone, or is the same, needs no word of its own.
    settled: set[str] = set()
    for old in last.files:
        new = records.get(old.source)
        is_changed = new is not None and _content(old) != _content(new)
        if not is_changed:
            settled.add(old.source)
        if old.size is None or not settled.isdisjoint(parents(old.source)):
            continue
        if new is None:
            yield warning("source_gone", f"{old.source}: it is gone since the last run")
        elif is_changed:
            yield warning("source_changed", f"{old.source}: {_difference(old, new)}")


def says_the_same(last: Manifest, now: Manifest) -> bool:
    """Whether they differ at most in their time and their news."""
    return _without_news(replace(last, time=now.time)) == _without_news(now)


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
    return replace(manifest, problems=lasting(manifest.problems), files=tuple(files))
