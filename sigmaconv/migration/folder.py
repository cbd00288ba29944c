"""The output folder and its journal, which knows what we wrote there and what is done."""

import json
import os
import shutil
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any, TextIO

from sigmaconv.migration.manifest import OutputFile, plain
from sigmaconv.migration.plan import EARLIER
from sigmaconv.migration.survey import unexpected
from sigmaconv.migration.work import DISK_FULL, file_sha256
from sigmaconv.model.problems import Problem, loss, warning

HIDDEN = ".sigmaconv"


class Folder:
    """The journal's lines are `["wrote", path, sha256, *provenance]` and `["knows", key, value]`.

    An output is entered before it is renamed into place, so after any crash it is known as ours.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.waiting = path / HIDDEN / "waiting"
        self._journal_path = path / HIDDEN / "journal.jsonl"
        self._journal: TextIO | None = None
        self._written: dict[str, dict[str, Sequence[str]]] = defaultdict(dict)
        self._known: dict[str, str] = {}
        self._used: set[str] = set()
        self._wanted: set[str] = set()
        with suppress(FileNotFoundError), self._journal_path.open("rb") as lines:
            for line in lines:
                with suppress(ValueError, TypeError):  # A crash can cut a line short.
                    self._apply(*json.loads(line))

    @contextmanager
    def open_for_writing(self) -> Iterator[None]:
        shutil.rmtree(self.waiting, ignore_errors=True)
        self.waiting.mkdir(parents=True, exist_ok=True)
        try:
            with self._journal_path.open("a", encoding="ascii") as self._journal:
                self._journal.write("\n")
                yield
            self._compact()
        finally:
            shutil.rmtree(self.waiting, ignore_errors=True)

    def recall(self, key: str) -> Any:
        self._used.add(key)
        return json.loads(self._known.get(key, "null"))

    def remember(self, key: str, value: object) -> None:
        self._used.add(key)
        self._enter("knows", key, json.dumps(value, default=plain))

    def has(self, output: OutputFile) -> bool:
        self._wanted.add(output.path)
        return self._sha256(output.path) == output.sha256

    def refusal(self, path: str, provenance: Sequence[str] = ()) -> Problem | None:
        """Why `path` may not be written, unless only what we wrote for this source is there."""
        if not os.path.lexists(self.path / path):
            return None
        written = self._written[path]
        if (sha256 := self._sha256(path) or "") not in written:
            why = "was edited since" if written else "is not ours"
        elif provenance and set(provenance).isdisjoint(written[sha256]):
            why = "came from another source of the same name"
        else:
            return None
        return loss("not_replaced", f"{path} {why}, and was left; move it, then run again")

    def set_aside(self, output: OutputFile, provenance: Sequence[str]) -> Problem | None:
        """Keep what `output` would replace, if that came from other bytes at the same place."""
        _, forks = provenance
        old = self._sha256(output.path)
        if old in (None, output.sha256) or self.refusal(output.path, provenance):
            return None
        if forks in self._written[output.path][old or ""]:
            return None
        places = (f"{EARLIER}/{number}/{output.path}" for number in count(1))
        kept = next(place for place in places if not os.path.lexists(self.path / place))
        (self.path / kept).parent.mkdir(parents=True, exist_ok=True)
        (self.path / output.path).rename(self.path / kept)
        return warning(
            "set_aside", f"it has changed since the last run, whose output is now {kept}"
        )

    def install(
        self, output: OutputFile, waiting: Path, provenance: Sequence[str] = ()
    ) -> Problem | None:
        """Move an output into place, or say why not."""
        new, final, sha256 = waiting / output.path, self.path / output.path, output.sha256 or ""
        is_there = self.has(output)
        if not is_there and (refusal := self.refusal(output.path, provenance)):
            return refusal
        if not Path(os.path.realpath(final.parent)).is_relative_to(self.path.resolve()):
            return loss("not_replaced", f"{output.path} was not written: a link leads elsewhere")
        self._enter("wrote", output.path, sha256, *provenance)
        try:
            if not is_there:
                final.parent.mkdir(parents=True, exist_ok=True)
                new.replace(final)
            elif provenance and final.stat().st_mtime != (modified := new.stat().st_mtime):
                os.utime(final, (modified, modified))
        except OSError as error:
            if error.errno in DISK_FULL:
                raise
            return unexpected(error)
        self._written[output.path] = {sha256: provenance}
        return None

    def left_over(self, reports: Iterable[str]) -> Sequence[str]:
        """What earlier runs wrote, and is still there, though this one has no use for it."""
        written = {path for path, hashes in self._written.items() if hashes}
        paths = written - {*self._wanted, *reports}
        return sorted(path for path in paths if (self.path / path).is_file())

    def _sha256(self, path: str) -> str | None:
        file = self.path / path
        with suppress(OSError):
            if file.is_file() and not file.is_symlink():
                return file_sha256(file)
        return None

    def _apply(self, verb: str, key: str, value: str, *provenance: str) -> None:
        if verb == "wrote":
            self._written[key][value] = provenance
        else:
            self._known[key] = value

    def _enter(self, *fact: str) -> None:
        self._apply(*fact)
        if self._journal:
            self._journal.write(json.dumps(fact) + "\n")
            self._journal.flush()

    def _compact(self) -> None:
        facts = [
            ("wrote", path, sha256, *provenance)
            for path, versions in self._written.items()
            for sha256, provenance in versions.items()
        ]
        facts += [("knows", key, value) for key, value in self._known.items() if key in self._used]
        fresh = self.waiting / self._journal_path.name
        with fresh.open("w", encoding="ascii") as stream:
            stream.writelines(json.dumps(fact) + "\n" for fact in facts)
        fresh.replace(self._journal_path)
