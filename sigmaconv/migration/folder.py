"""The archive's folder: which files are ours, and putting new ones in place without any loss."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import accumulate
from pathlib import Path

from sigmaconv.migration import legacy
from sigmaconv.migration.checksums import Checksums, bytes_at, from_reports
from sigmaconv.migration.disk import as_problem, located, make_folder, sha256_at, unlimited
from sigmaconv.migration.journal import Journal, Step, unpacked
from sigmaconv.migration.names import HIDDEN, JOURNAL, MANIFEST, on_disk
from sigmaconv.model.problems import Problem, loss
from sigmaconv.pipeline.processes import signals

_LOCKED = "is locked, and was left; close any program that has it open, then run again"
_DIFFERS = "was edited or is corrupt, and was left; to get it back, move it away and run again"
_FOREIGN = "is not ours, or was made of another file, and was left; move it, then run again"


class Folder:
    """Paths in it are text, relative to it, with `/` between their parts."""

    def __init__(self, path: Path) -> None:
        self.path = unlimited(path)
        self.waiting = self.path / HIDDEN / "waiting"
        self.journal = Journal(self.path / JOURNAL)
        self._is_moving = False
        self._safe_folders: set[str] = set()
        self.checksums = self._recorded()
        """The hash that each of our files had when it was written."""

    def _recorded(self) -> Checksums:
        if not self.journal.snapshot:
            known = legacy.checksums(self.path) or from_reports(self.path)
            return legacy.history(self.path, known) | known
        moved = (each for step in self.journal.steps for each in step.files.items())
        arrived = {path: sha256 for path, sha256 in moved if sha256_at(self.file(path)) == sha256}
        return self.journal.snapshot.checksums | arrived

    def manifest_text(self) -> bytes:
        """Return the manifest of the last finished run; nothing if no whole copy is left."""
        last = self.journal.snapshot
        name, spare = (MANIFEST, last.manifest) if last else legacy.manifest_place(self.path)
        return unpacked(spare) or (bytes_at(self.file(name)) if self.is_whole(name) else b"")

    def file(self, path: str) -> Path:
        return located(self.path, path)

    def is_whole(self, path: str) -> bool:
        """Return whether `path` is a file of ours, and is as we wrote it."""
        return path in self.checksums and sha256_at(self.file(path)) == self.checksums[path]

    def refusal(self, path: str, sha256: str | None, is_own: bool) -> Problem | None:
        """Say why `path` may not be given this content. Only what `is_own` may be replaced."""
        if self._leads_outside(path):
            return loss("not_replaced", f"{path} was not written: a link leads elsewhere")
        if not os.path.lexists(file := self.file(path)):
            return None
        found = None if file.is_symlink() else sha256_at(file)
        if found and (found == sha256 or (is_own and found == self.checksums.get(path))):
            return None
        why = _FOREIGN
        if is_own and path in self.checksums:
            why = _DIFFERS if found or not file.is_file() else _LOCKED
        return loss("not_replaced", f"{path} {why}")

    @contextmanager
    def open_for_writing(self) -> Iterator["Folder"]:
        """Finish the step that a crash cut short, and clear the waiting folder before and after."""
        for _, files, waiting in self.journal.steps[-1:]:
            for path, sha256 in files.items():
                is_waiting = sha256_at(self.waiting / waiting / on_disk(path)) == sha256
                if is_waiting and not self.refusal(path, sha256, is_own=True):
                    self._move_in(path, sha256, waiting)
        shutil.rmtree(self.waiting, ignore_errors=True)
        self.waiting.mkdir(exist_ok=True)
        try:
            yield self
        finally:
            if not self._is_moving:
                with signals.held():
                    shutil.rmtree(self.waiting, ignore_errors=True)

    def commit(self, step: Step) -> dict[str, Problem]:
        """Record `step`, whose files have met no `refusal`, and move them in or say why not."""
        listed = (path for path, sha256 in step.files.items() if self.checksums.get(path) == sha256)
        whole = set(filter(self.is_whole, listed))
        new = {path: sha256 for path, sha256 in step.files.items() if path not in whole}
        if not (step.changes or new):
            return {}
        with signals.held():
            self.journal.append(step._replace(files=new))
            self._is_moving = True
            failures = {path: self._move_in(path, new[path], step.waiting) for path in new}
            self._is_moving = False
        return {path: problem for path, problem in failures.items() if problem}

    def _move_in(self, path: str, sha256: str, waiting: str) -> Problem | None:
        final = self.file(path)
        try:
            # It may be there already: on FAT, macOS moves `._name` along with `name`.
            if sha256_at(final) != sha256:
                make_folder(final.parent)
                (self.waiting / waiting / on_disk(path)).replace(final)
        except OSError as error:
            if isinstance(error, PermissionError) and os.path.lexists(final):
                return loss("not_replaced", f"{path} {_LOCKED}")
            return as_problem(error)
        self.checksums[path] = sha256
        return None

    def _leads_outside(self, path: str) -> bool:
        """Return whether a folder on the way to `path` is a link that leaves the archive."""
        for parent in set(accumulate(path.split("/")[:-1], "{}/{}".format)) - self._safe_folders:
            with suppress(OSError, ValueError):
                (link := self.file(parent)).readlink()  # Unlike `is_symlink`, it knows junctions.
                if not Path(os.path.realpath(link)).is_relative_to(self.path.resolve()):
                    return True
            self._safe_folders.add(parent)
        return False
