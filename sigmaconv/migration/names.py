"""Names for the output tree: safe on Windows, macOS and Linux, recognisable, and never alike."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

MANIFEST, TABLE, SUMS, INDEX = "manifest.json", "manifest.csv", "SHA256SUMS", "index.html"
REPORTS = (MANIFEST, TABLE, SUMS, INDEX)
ORIGINALS = "originals"
"""The folder of the originals, and the name of the step that writes them."""
EARLIER = "earlier"
"""The folder of what was made of sources that have changed or gone since."""

HIDDEN = ".sigmaconv"
"""The folder of the journal, the lock and unfinished outputs."""

LONGEST_NAME = 80
"""In bytes of UTF-8, before any number or extension."""

_FORBIDDEN = re.compile(r'[<>:"/\\|?*]')
_DEVICE = re.compile(r"(CON|PRN|AUX|NUL|CONIN\$|CONOUT\$|(COM|LPT)[0-9¹²³])(?= *(\.|$))", re.I)
_NUMBERS = re.compile(r"( \(\d+\))+$")

Names = tuple[str, ...]


def on_disk(path: str) -> str:
    """`path` for the system's calls. Outputs are named in UTF-8, whatever the locale."""
    return path if path.isascii() else os.fsdecode(path.encode())


def from_disk(name: str) -> str:
    """The reverse of `on_disk`: bytes of a name that the locale lacks are read as UTF-8."""
    with suppress(UnicodeError):
        return name.encode(errors="surrogateescape").decode(errors="surrogateescape")
    return name


def without_earlier(path: str) -> str:
    """Return where a file lay before it was set aside: `a/b` for `earlier/1/a/b`."""
    return path.split("/", 2)[-1] if path.startswith(f"{EARLIER}/") else path


def unnumbered(names: Iterable[str]) -> Names:
    """The names without the ` (2)` that tells them from others."""
    return tuple(_NUMBERS.sub("", name) for name in names)


def safe(name: str) -> str:
    name = unicodedata.normalize("NFC", from_disk(name))
    name = _FORBIDDEN.sub("_", "".join(char if char.isprintable() else "_" for char in name))
    name = name.encode()[:LONGEST_NAME].decode(errors="ignore").strip(" ").rstrip(". ")
    # A leading dot would hide the file, and a dash make it an option.
    name = re.sub(r"^[.-]", "_", name) or "_"
    return f"_{name}" if _DEVICE.match(name) else name


class Tree:
    """Hands out names in the order asked, so the same source always gets the same ones."""

    def __init__(self, reserved: Iterable[str]) -> None:
        self._taken: set[tuple[Names, str]] = {((), folded(name)) for name in reserved}
        self._tries = Counter[tuple[Names, str]]()
        self._folders: dict[tuple[int, Names], Names] = {}

    def folder(self, source: int, names: Sequence[str]) -> Names:
        """The mirror of a folder or container. `source` keeps inputs of the same name apart."""
        path: Names = ()
        for depth, name in enumerate(names, start=1):
            key = source, tuple(names[:depth])
            if key not in self._folders:
                self._folders[key] = (*path, self.stem(path, name, lambda stem: [stem]))
            path = self._folders[key]
        return path

    def keep_folder(self, source: int, names: Sequence[str], mirror: Names) -> None:
        """Let a folder or container keep the `mirror` that an earlier run gave it."""
        for depth, name in enumerate(mirror, start=1):
            self._folders.setdefault((source, tuple(names[:depth])), mirror[:depth])
            self.take(mirror[: depth - 1], [name])

    def take(self, folder: Names, names: Iterable[str]) -> bool:
        """Take all of `names`, or none if one is taken."""
        wanted = {(folder, folded(name)) for name in names}
        if is_free := self._taken.isdisjoint(wanted):
            self._taken |= wanted
        return is_free

    def take_paths(self, paths: Iterable[str]) -> None:
        """Take the last name of each path, in its folder."""
        for *folder, name in (path.split("/") for path in paths):
            self._taken.add((tuple(folder), folded(name)))

    def stem(self, folder: Names, name: str, derived: Callable[[str], Iterable[str]]) -> str:
        """A stem for which all the `derived` names are free. They are then taken."""
        base = safe(name)
        while True:
            self._tries[folder, folded(base)] += 1
            attempt = self._tries[folder, folded(base)]
            stem = base if attempt == 1 else f"{base} ({attempt})"
            if self.take(folder, derived(stem)):
                return stem


def folded(name: str) -> str:
    """Return what is equal for names that some file system takes for the same."""
    return unicodedata.normalize("NFD", unicodedata.normalize("NFD", name).upper().casefold())
