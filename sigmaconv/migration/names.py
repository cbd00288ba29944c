"""Names for the output tree: safe on Windows, macOS and Linux, recognisable, and never alike."""

import os
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain, count

from sigmaconv.migration.manifest import ORIGINALS
from sigmaconv.model.text import encodable

MANIFEST, TABLE, SUMS, INDEX = "manifest.json", "manifest.csv", "SHA256SUMS", "index.html"
REPORTS = (MANIFEST, TABLE, SUMS, INDEX)
HIDDEN = ".sigmaconv"
"""The folder of the journal, the lock and unfinished outputs."""
JOURNAL = f"{HIDDEN}/journal.jsonl"

LONGEST_NAME = 80
"""In bytes of UTF-8, before any number or extension."""

_FORBIDDEN = re.compile(r'[<>:"/\\|?*]')
_DEVICE = re.compile(r"(CON|PRN|AUX|NUL|CONIN\$|CONOUT\$|(COM|LPT)[0-9¹²³])(?= *(\.|$))", re.I)

Names = tuple[str, ...]


def on_disk(path: str) -> str:
    """`path` for the system's calls. Outputs are named in UTF-8, whatever the locale."""
    return path if path.isascii() else os.fsdecode(path.encode())


def from_disk(name: str) -> str:
    """The reverse of `on_disk`: bytes of a name that the locale lacks are read as UTF-8."""
    with suppress(UnicodeError):
        return name.encode(errors="surrogateescape").decode(errors="surrogateescape")
    return name


def as_text(name: str) -> str:
    """Return a name from this computer or from a container as the catalogue holds it."""
    return unicodedata.normalize("NFC", encodable(from_disk(name)))


def safe(name: str) -> str:
    name = unicodedata.normalize("NFC", from_disk(name))
    name = _FORBIDDEN.sub("_", "".join(char if char.isprintable() else "_" for char in name))
    name = name.encode()[:LONGEST_NAME].decode(errors="ignore").strip(" ").rstrip(". ")
    # A leading dot would hide the file, and a dash make it an option.
    name = re.sub(r"^[.-]", "_", name) or "_"
    return f"_{name}" if _DEVICE.match(name) else name


def numbered(name: str) -> Iterator[str]:
    """Return `name`, then `name (2)`, `name (3)` and so on."""
    return chain([name], (f"{name} ({number})" for number in count(2)))


def folded(name: str) -> str:
    """Return what is equal for names that some file system takes for the same."""
    return unicodedata.normalize("NFD", unicodedata.normalize("NFD", name).upper().casefold())


class Tree:
    """Hands out paths in the order asked. A path that is taken is never free again."""

    def __init__(self, taken: Iterable[str]) -> None:
        self._taken = set(map(folded, taken))
        self._mirrors: dict[Names, str] = {(): ""}
        self._untried: dict[Names, Iterator[str]] = {}

    def keep(self, folders: Names, stem: str, derived: Iterable[str]) -> None:
        """Take the `derived` paths of an earlier `stem`, and note where its `folders` lie."""
        self._taken.update(map(folded, derived))
        *mirror, _ = stem.split("/")
        if folders not in self._mirrors and len(mirror) == len(folders):
            for depth in range(1, len(folders) + 1):
                path = "/".join(mirror[:depth])
                self._mirrors.setdefault(folders[:depth], f"{path}/")
                self._taken.update(map(folded, _with_original(path)))

    def stem(self, folders: Names, name: str, derived: Callable[[str], Iterable[str]]) -> str:
        """Return a path for `name` whose `derived` paths are all free, and take those."""
        if folders not in self._mirrors:
            self._mirrors[folders] = self.stem(folders[:-1], folders[-1], _with_original) + "/"
        base = self._mirrors[folders] + safe(name)
        untried = self._untried.setdefault(tuple(derived(base)), numbered(base))
        stem = next(s for s in untried if self._taken.isdisjoint(map(folded, derived(s))))
        self._taken.update(map(folded, derived(stem)))
        return stem


def _with_original(folder: str) -> list[str]:
    return [folder, f"{ORIGINALS}/{folder}"]
