"""The output folder: putting files in place without ever losing what was there."""

import os
import shutil
import stat
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from itertools import chain, count
from pathlib import Path

from sigmaconv.migration.journal import NOT_RECALLED, Journal, Provenance
from sigmaconv.migration.manifest import Manifest, OutputFile, read_manifest
from sigmaconv.migration.names import EARLIER, MANIFEST, REPORTS, on_disk
from sigmaconv.migration.survey import unexpected
from sigmaconv.migration.work import DISK_FULL, file_sha256
from sigmaconv.model.problems import Problem, loss, warning
from sigmaconv.pipeline.processes import signals

HIDDEN = ".sigmaconv"

_LOCKED = "is locked, and was left; close any program that has it open, then run again"


class Folder:
    """Paths in it are text, relative to it, with `/` between their parts."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.waiting = path / HIDDEN / "waiting"
        self.journal = Journal(path / HIDDEN / "journal.jsonl")
        self._wanted: set[str] = set()
        self.last_reports = {name: OutputFile(name, None) for name in REPORTS}
        """The file that each report of the last whole run went to."""
        with suppress(*NOT_RECALLED):
            recalled = self.journal.recall("reports")
            self.last_reports = {name: OutputFile(**recalled[name]) for name in REPORTS}

    @contextmanager
    def open_for_writing(self) -> Iterator[None]:
        shutil.rmtree(self.waiting, ignore_errors=True)
        self.waiting.parent.mkdir(parents=True, exist_ok=True)
        try:
            with self.journal.open_for_writing(self.waiting):
                yield
        finally:
            with signals.held():
                shutil.rmtree(self.waiting, ignore_errors=True)

    def last_manifest(self) -> Manifest | None:
        """That of the last whole run, if it is there as we wrote it."""
        name = self.last_reports[MANIFEST].path
        with suppress(OSError, *NOT_RECALLED):
            if not self.refusal(name):
                return read_manifest(self._file(name).read_bytes())
        return None

    def has(self, output: OutputFile) -> bool:
        self._wanted.add(output.path)
        return output.sha256 is not None and self._sha256(output.path) == output.sha256

    def refusal(self, path: str, provenance: Provenance | None = None) -> Problem | None:
        """Why `path` may not be written, unless only what we wrote for this source is there."""
        if not os.path.lexists(self._file(path)):
            return None
        versions, sha256 = self.journal.written.get(path, {}), self._sha256(path)
        if versions and not sha256 and self._is_plain_file(path):
            return loss("not_replaced", f"{path} {_LOCKED}")
        if sha256 not in versions:
            why = "was edited since" if versions else "is not ours"
        elif provenance and set(provenance).isdisjoint(versions[sha256] or ()):
            why = "came from another source of the same name"
        else:
            return None
        return loss("not_replaced", f"{path} {why}, and was left; move it, then run again")

    def install(
        self, output: OutputFile, waiting: Path, provenance: Provenance | None = None
    ) -> Problem | None:
        """Move an output into place. A loss says why it was not; a warning, what made way."""
        new, final = waiting / on_disk(output.path), self._file(output.path)
        is_there, kept = self.has(output), None
        if not is_there and (refusal := self.refusal(output.path, provenance)):
            return refusal
        if not Path(os.path.realpath(final.parent)).is_relative_to(self.path.resolve()):
            return loss("not_replaced", f"{output.path} was not written: a link leads elsewhere")
        self.journal.announce(output, provenance)
        try:
            if not is_there:
                kept = self._set_aside(output.path, provenance)
                final.parent.mkdir(parents=True, exist_ok=True)
                new.replace(final)
            elif provenance and final.stat().st_mtime != (modified := new.stat().st_mtime):
                os.utime(final, (modified, modified))
        except OSError as error:
            if error.errno in DISK_FULL:
                raise
            if isinstance(error, PermissionError) and final.exists():
                return loss("not_replaced", f"{output.path} {_LOCKED}")
            return unexpected(error)
        self.journal.confirm(output, provenance)
        return kept

    def remove_report(self, path: str) -> None:
        """Remove a report that a newer one of another name replaces, unless it was edited."""
        if not self.refusal(path):
            with suppress(OSError):
                self._file(path).unlink()

    def left_over(self, reports: Iterable[str]) -> Sequence[str]:
        """What earlier runs wrote, and is still there, though this one has no use for it."""
        paths = self.journal.written.keys() - self._wanted - set(reports)
        return sorted(path for path in paths if self._file(path).is_file())

    @cached_property
    def earlier(self) -> str:
        """A new folder, such as `earlier/1`, made on first use with the last run's manifest in it.

        A run that was interrupted has made it already, and the next goes on filling it.
        """
        manifest = self._sha256(self.last_reports[MANIFEST].path)
        for place in _earlier_places():
            if not os.path.lexists(self._file(place)):
                break
            if manifest and self._sha256(f"{place}/{MANIFEST}") == manifest:
                return place
        new = self.waiting / EARLIER
        new.mkdir(parents=True, exist_ok=True)
        for name, report in self.last_reports.items():
            if name != "index.html":  # Its links would lead nowhere.
                with suppress(FileNotFoundError, IsADirectoryError, PermissionError):
                    shutil.copyfile(self._file(report.path), new / name)
        self._file(EARLIER).mkdir(exist_ok=True)
        new.rename(self._file(place))
        return place

    def _set_aside(self, path: str, provenance: Provenance | None) -> Problem | None:
        """Move what is at `path` to `earlier/`, if its source has changed since."""
        was = self.journal.written[path].get(self._sha256(path) or "")
        if not (provenance and was) or was.forks == provenance.forks:
            return None
        places = chain([self.earlier], _earlier_places())
        place = next(each for each in places if not os.path.lexists(self._file(f"{each}/{path}")))
        kept = self._file(f"{place}/{path}")
        kept.parent.mkdir(parents=True, exist_ok=True)
        self._file(path).rename(kept)
        return warning("set_aside", f"what was made of it before it changed is kept in {place}")

    def _file(self, path: str) -> Path:
        return self.path / on_disk(path)

    def _is_plain_file(self, path: str) -> bool:
        with suppress(OSError):
            return stat.S_ISREG(self._file(path).lstat().st_mode)
        return False

    def _sha256(self, path: str) -> str | None:
        with suppress(OSError):
            if self._is_plain_file(path):
                return file_sha256(self._file(path))
        return None


def _earlier_places() -> Iterator[str]:
    return (f"{EARLIER}/{number}" for number in count(1))
