"""The output folder: putting files in place without ever losing what was there."""

import hashlib
import os
import re
import shutil
import stat
import zlib
from base64 import b64decode, b64encode
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from itertools import chain, count
from pathlib import Path

from sigmaconv.migration import checksums
from sigmaconv.migration.changes import parents
from sigmaconv.migration.disk import file_sha256, sha256_at, unlimited
from sigmaconv.migration.journal import NOT_RECALLED, Journal, Provenance
from sigmaconv.migration.manifest import Manifest, OutputFile, read_manifest
from sigmaconv.migration.names import (
    EARLIER,
    HIDDEN,
    INDEX,
    MANIFEST,
    REPORTS,
    SUMS,
    TABLE,
    on_disk,
)
from sigmaconv.migration.survey import unexpected
from sigmaconv.migration.work import DISK_FULL
from sigmaconv.model.problems import Problem, loss, warning
from sigmaconv.pipeline.processes import signals

_LOCKED = "is locked, and was left; close any program that has it open, then run again"
_DIFFERS = "was edited or is corrupt, and was left; to get it back, move it away and run again"
_TABLE_START = "source,sha256,size,rsrc_sha256,".encode("utf-8-sig")  # In every release.
_STAND_IN = re.compile(rf"run-\d+-({'|'.join(REPORTS)})")


class Folder:
    """Paths in it are text, relative to it, with `/` between their parts.

    Without a journal, its `SHA256SUMS` says what we wrote, if it covers a manifest of ours. If
    we are told that the folder `is_ours`, it need only name a report.
    """

    def __init__(self, path: Path, is_ours: bool = False) -> None:
        self.path = unlimited(path)
        self.waiting = self.path / HIDDEN / "waiting"
        self.journal = Journal(self.path / HIDDEN / "journal.jsonl")
        self._wanted: set[str] = set()
        self.last_reports = {name: OutputFile(name, None) for name in REPORTS}
        """The file that each report of the last whole run went to."""
        with suppress(*NOT_RECALLED):
            recalled = self.journal.recall("reports")
            self.last_reports = {name: OutputFile(**recalled[name]) for name in REPORTS}
        self._spare_manifest = self.journal.recall("manifest")
        self.listed = self._read_sums(is_ours)
        """What the last whole run's `SHA256SUMS` says, unless that is damaged."""
        self._settle_journal()

    def _read_sums(self, is_ours: bool) -> checksums.Checksums:
        name = self.last_reports[SUMS].path
        sha256 = sha256_at(self._file(name)) or ""
        listed, is_sound = checksums.read_listing(self._file(name))
        if sha256 in self.journal.written.get(name, ()):
            return listed
        if name in self.journal.written:  # The journal has the hash twice, and one may be rotten.
            we_wrote_it = sha256 == self.last_reports[SUMS].sha256
        elif is_ours:
            we_wrote_it = not listed.keys().isdisjoint(REPORTS)
        else:
            we_wrote_it = is_sound and self._has_our_manifest(listed)
        if we_wrote_it:
            self.journal.confirm(OutputFile(name, sha256 if is_sound else None), None)
        return listed if we_wrote_it else {}

    def _has_our_manifest(self, listed: checksums.Checksums) -> bool:
        whole = [name for name in (MANIFEST, TABLE) if listed.get(name, "") == self._sha256(name)]
        if TABLE in whole and self._file(TABLE).read_bytes().startswith(_TABLE_START):
            return True
        return MANIFEST in whole and checksums.manifest_at(self._file(MANIFEST)) is not None

    def _settle_journal(self) -> None:
        written, reports = self.journal.written, self.last_reports
        # Before 1.2.0, the index was not listed, and nor were the files of earlier runs.
        is_complete = reports[INDEX].path in self.listed or reports[SUMS].path not in written
        known = checksums.reconciled(self.path, written, self.listed, is_complete)
        if not (is_complete or self._spare_manifest):
            known = checksums.of_old_history(self.path, known) | known
        self.journal.settle(known)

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
        """Return that of the last whole run, if there was one and it can be had."""
        with suppress(*NOT_RECALLED):
            return read_manifest(self._last_manifest_text)
        return None

    @cached_property
    def _last_manifest_text(self) -> bytes:
        name = self.last_reports[MANIFEST].path
        with suppress(OSError):
            if not self.refusal(name):
                return self._file(name).read_bytes()
        with suppress(zlib.error, *NOT_RECALLED):
            return zlib.decompress(b64decode(self._spare_manifest))
        return b""

    def remember_reports(self, files: dict[str, OutputFile]) -> None:
        """Enter this run's, with a spare of the manifest: `--add` could not make it again."""
        text = self._file(files[MANIFEST].path).read_bytes()
        self.journal.remember("manifest", b64encode(zlib.compress(text, level=1)).decode())
        self.journal.remember("reports", files)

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
        if versions and sha256 not in versions:
            return loss("not_replaced", f"{path} {_DIFFERS}")
        if sha256 not in versions:
            why = "is not ours"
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
        if any(map(self._leads_outside, parents(output.path))):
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

    def spare_stand_ins(self, in_use: Collection[str]) -> list[str]:
        """Return the stand-ins for reports that newer ones replace, but for any that was edited."""
        written = self.journal.written
        reports = (p for p in written if _STAND_IN.fullmatch(p) and not any(written[p].values()))
        return [path for path in reports if path not in in_use and not self.refusal(path)]

    def remove(self, path: str) -> None:
        with suppress(OSError):
            self._file(path).unlink(missing_ok=True)
            del self.journal.written[path]

    def left_over(self, in_use: Iterable[str]) -> Sequence[str]:
        """What earlier runs wrote, and is still there, though this one has no use for it."""
        paths = {path for path, _ in self.journal.provenances()} - self._wanted - set(in_use)
        return sorted(path for path in paths if self._file(path).is_file())

    @cached_property
    def earlier(self) -> str:
        """A new folder, such as `earlier/1`, made on first use with the last run's manifest in it.

        A run that was interrupted has made it already, and the next goes on filling it.
        """
        manifest, written = self._last_manifest_text, self.journal.written
        used = {"/".join(path.split("/")[:2]) for path in written}
        for place in _earlier_places():
            if place not in used and not os.path.lexists(self._file(place)):
                break
            if hashlib.sha256(manifest).hexdigest() in written.get(f"{place}/{MANIFEST}", ()):
                return place
        new = self.waiting / EARLIER
        new.mkdir(parents=True, exist_ok=True)
        if manifest:
            (new / MANIFEST).write_bytes(manifest)
        for name in TABLE, SUMS:  # The links of the index would lead nowhere.
            with suppress(FileNotFoundError, PermissionError):
                if not self.refusal(report := self.last_reports[name].path):
                    shutil.copyfile(self._file(report), new / name)
        copies = [OutputFile(f"{place}/{file.name}", file_sha256(file)) for file in new.iterdir()]
        self._move(new, place, copies)
        return place

    def _set_aside(self, path: str, provenance: Provenance | None) -> Problem | None:
        """Move what is at `path` to `earlier/`, if its source has changed since."""
        written, sha256 = self.journal.written, self._sha256(path)
        was = written.get(path, {}).get(sha256 or "")
        if not (provenance and was) or was.forks == provenance.forks:
            return None
        for place in chain([self.earlier], _earlier_places()):
            if (kept := f"{place}/{path}") not in written and not os.path.lexists(self._file(kept)):
                break
        self._move(self._file(path), kept, [OutputFile(kept, sha256)])
        return warning("set_aside", f"what was made of it before it changed is kept in {place}")

    def _move(self, old: Path, path: str, files: Sequence[OutputFile]) -> None:
        """Move a file or a folder to `path` under `earlier/`, where it then holds these `files`."""
        for file in files:
            self.journal.announce(file, None)
        self._file(path).parent.mkdir(parents=True, exist_ok=True)
        old.rename(self._file(path))
        for file in files:
            self.journal.confirm(file, None)

    def _file(self, path: str) -> Path:
        return self.path / on_disk(path)

    def _leads_outside(self, path: str) -> bool:
        try:
            self._file(path).readlink()  # Unlike `is_symlink`, it knows Windows' junctions.
        except (OSError, ValueError):
            return False
        return not Path(os.path.realpath(self._file(path))).is_relative_to(self.path.resolve())

    def _is_plain_file(self, path: str) -> bool:
        with suppress(OSError):
            return stat.S_ISREG(self._file(path).lstat().st_mode)
        return False

    def _sha256(self, path: str) -> str | None:
        return sha256_at(self._file(path)) if self._is_plain_file(path) else None


def _earlier_places() -> Iterator[str]:
    return (f"{EARLIER}/{number}" for number in count(1))
