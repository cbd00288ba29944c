"""The journal: which files we wrote and from what, and which work is done."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from sigmaconv.migration.manifest import OutputFile, plain

NOT_RECALLED = (TypeError, KeyError, ValueError)
"""What using a recalled value raises if the journal has none, or none that is sound."""


class Provenance(NamedTuple):
    """Where an output's source lay, and what it held. A source may move or change, but not both."""

    path: str
    forks: str


class Journal:
    """Its lines are `["wrote", path, sha256, *provenance]` and `["knows", key, value]`.

    An output is entered before it is renamed into place, so after any crash it is known as ours.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        self._stream: TextIO | None = None
        self.written: dict[str, dict[str, Provenance | None]] = {}
        """By path and then by SHA-256; once settled, one for a path. A report has no provenance."""
        self._known: dict[str, str] = {}
        self._used: set[str] = set()
        self._has_grown = False
        with suppress(OSError), path.open("rb") as lines:
            for line in lines:
                with suppress(ValueError, TypeError):  # A crash can cut a line short.
                    self._apply(*json.loads(line))

    @contextmanager
    def open_for_writing(self, scratch: Path) -> Iterator[None]:
        """If anything is entered, the journal is rewritten at the end, by way of `scratch`."""
        with self._path.open("a", encoding="ascii") as self._stream:
            yield
        if self._has_grown:
            self._compact(scratch)

    def recall(self, key: str) -> Any:
        self._used.add(key)
        with suppress(*NOT_RECALLED):
            return json.loads(self._known[key])
        return None

    def remember(self, key: str, value: object) -> None:
        self._used.add(key)
        if (text := json.dumps(value, default=plain)) != self._known.get(key):
            self._known[key] = text
            self._append("knows", key, text)

    def keep_all(self) -> None:
        """Keep what is known of sources that this run does not ask about."""
        self._used.update(self._known)

    def settle(self, checksums: Mapping[str, str]) -> None:
        """Take these for the files that we wrote, and forget all others."""
        self.written = {
            path: {sha256: self.written.get(path, {}).get(sha256)}
            for path, sha256 in checksums.items()
        }

    def checksums(self) -> dict[str, str]:
        return {path: sha256 for path, versions in self.written.items() for sha256 in versions}

    def announce(self, output: OutputFile, provenance: Provenance | None) -> None:
        """Enter a file that is about to be put in place."""
        if self.written.get(output.path) != {output.sha256: provenance}:
            self._append("wrote", output.path, output.sha256 or "", *provenance or ())

    def confirm(self, output: OutputFile, provenance: Provenance | None) -> None:
        """Enter a file that is in place, and forget what was there before."""
        version = {output.sha256 or "": provenance}
        self._has_grown |= self.written.get(output.path) != version
        self.written[output.path] = version

    def provenances(self) -> Iterator[tuple[str, Provenance]]:
        """The path of each output of earlier runs, and what it was made from."""
        for path, versions in self.written.items():
            yield from ((path, provenance) for provenance in versions.values() if provenance)

    def _apply(self, verb: str, key: str, value: str, *provenance: str) -> None:
        if verb == "wrote":
            made_from = Provenance(*provenance) if provenance else None
            self.written.setdefault(key, {})[value] = made_from
        elif verb == "knows":
            self._known[key] = value

    def _append(self, *fact: str) -> None:
        if self._stream:
            # The break comes first, to end any line that a crash cut short.
            self._stream.write("\n" + json.dumps(fact))
            self._stream.flush()
            self._has_grown = True

    def _compact(self, scratch: Path) -> None:
        facts = [
            ("wrote", path, sha256, *(provenance or ()))
            for path, versions in self.written.items()
            for sha256, provenance in versions.items()
        ]
        facts += [("knows", key, value) for key, value in self._known.items() if key in self._used]
        scratch.mkdir(exist_ok=True)
        fresh = scratch / self._path.name
        with fresh.open("w", encoding="ascii") as stream:
            stream.writelines(json.dumps(fact) + "\n" for fact in facts)
        with suppress(PermissionError):  # Another program has it open; it only stays longer.
            fresh.replace(self._path)
