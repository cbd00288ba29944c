"""The output folder and its journal, which knows what we wrote there and what is done."""

import json
import os
import shutil
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TextIO

from sigmaconv.migration.manifest import Output, plain
from sigmaconv.migration.survey import unexpected
from sigmaconv.migration.work import DISK_FULL, file_sha256
from sigmaconv.problems import Problem, loss

HIDDEN = ".sigmaconv"


class Folder:
    """The journal has a line for each fact: `["wrote", path, sha256]` or `["knows", key, value]`.

    An output is entered before it is renamed into place, so after any crash it is known as ours.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.waiting = path / HIDDEN / "waiting"
        self._journal_path = path / HIDDEN / "journal.jsonl"
        self._journal: TextIO | None = None
        self._written: dict[str, set[str]] = defaultdict(set)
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

    def has(self, output: Output) -> bool:
        self._wanted.add(output.path)
        return self._sha256(output.path) == output.sha256

    def may_write(self, path: str) -> bool:
        """Nothing is there, or only what we wrote and nobody has edited."""
        return not os.path.lexists(self.path / path) or self._sha256(path) in self._written[path]

    def install(self, output: Output, waiting: Path) -> Problem | None:
        """Move an output into place, or say why not."""
        final = self.path / output.path
        is_there = self.has(output)
        if not is_there and not self.may_write(output.path):
            why = "was edited since" if self._written[output.path] else "is not ours"
            return loss(
                "not_replaced", f"{output.path} {why}, and was left; move it, then run again"
            )
        if not final.parent.resolve().is_relative_to(self.path.resolve()):
            return loss("not_replaced", f"{output.path} was not written: a link leads elsewhere")
        self._enter("wrote", output.path, output.sha256 or "")
        try:
            if not is_there:
                final.parent.mkdir(parents=True, exist_ok=True)
                (waiting / output.path).replace(final)
        except OSError as error:
            if error.errno in DISK_FULL:
                raise
            return unexpected(error)
        self._written[output.path] = {output.sha256 or ""}
        return None

    def left_over(self, reports: Iterable[str]) -> Sequence[str]:
        """What earlier runs wrote, and is still there, though this one has no use for it."""
        paths = {path for path, hashes in self._written.items() if hashes} - {
            *self._wanted,
            *reports,
        }
        return sorted(path for path in paths if (self.path / path).is_file())

    def _sha256(self, path: str) -> str | None:
        file = self.path / path
        with suppress(OSError):
            if file.is_file() and not file.is_symlink():
                return file_sha256(file)
        return None

    def _apply(self, verb: str, key: str, value: str) -> None:
        if verb == "wrote":
            self._written[key].add(value)
        else:
            self._known[key] = value

    def _enter(self, verb: str, key: str, value: str) -> None:
        self._apply(verb, key, value)
        if self._journal:
            self._journal.write(json.dumps([verb, key, value]) + "\n")
            self._journal.flush()

    def _compact(self) -> None:
        facts = [("wrote", path, sha) for path, hashes in self._written.items() for sha in hashes]
        facts += [("knows", key, value) for key, value in self._known.items() if key in self._used]
        fresh = self.waiting / self._journal_path.name
        with fresh.open("w", encoding="ascii") as stream:
            stream.writelines(json.dumps(fact) + "\n" for fact in facts)
        fresh.replace(self._journal_path)
