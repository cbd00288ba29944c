"""The journal: how the last finished run left the folder, and each step that was taken since.

A line is a checksum and a JSON object, so one that is cut short or rotten is passed over.
"""

import json
import zlib
from base64 import b64decode
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from sigmaconv.migration.manifest import plain


class Snapshot(NamedTuple):
    """The first line."""

    checksums: dict[str, str]
    """The hash of every file that we wrote, by its path."""
    manifest: str
    """A spare of its text, plain or compressed; see `unpacked`."""
    seen: dict[str, Any]
    """What files on disk held, which saves rereading them; see `Surveyor`."""
    reports_are_current: bool


class Step(NamedTuple):
    """A change to the catalogue, with its files. It is recorded before they are moved in."""

    changes: list[Any]
    files: dict[str, str]
    """Hashes by path."""
    waiting: str
    """The name of the folder in which they wait."""


class Journal:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.snapshot: Snapshot | None = None
        self.steps: list[Step] = []
        with suppress(OSError), path.open("rb") as lines:
            for line in lines:
                crc, _, text = line.strip().partition(b" ")
                if crc != b"%08x" % zlib.crc32(text):
                    continue
                if "checksums" in (values := json.loads(text)):
                    self.snapshot = Snapshot(**values)
                else:
                    self.steps.append(Step(**values))

    def append(self, step: Step) -> None:
        with self.path.open("ab") as stream:
            stream.write(_line(step))
        self.steps.append(step._replace(changes=[]))  # The catalogue has those.

    def restart(self, snapshot: Snapshot, scratch: Path) -> None:
        """Replace all lines with `snapshot`, by way of the folder `scratch`."""
        (scratch / self.path.name).write_bytes(_line(snapshot))
        (scratch / self.path.name).replace(self.path)
        self.snapshot, self.steps = snapshot, []


def unpacked(spare: str) -> bytes:
    """Return the text of a spare; nothing if it is rotten."""
    with suppress(ValueError, zlib.error):
        return spare.encode() if spare.startswith("{") else zlib.decompress(b64decode(spare))
    return b""


def _line(fact: Snapshot | Step) -> bytes:
    text = json.dumps(fact._asdict(), default=plain).encode()
    return b"\n%08x %s" % (zlib.crc32(text), text)  # The break ends any line that was cut short.
