"""Names for the output tree: safe on Windows, macOS and Linux, recognisable, and never alike."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

LONGEST_NAME = 80
"""In bytes of UTF-8, before any number or extension."""

_FORBIDDEN = re.compile(r'[<>:"/\\|?*]')
_DEVICE = re.compile(r"(CON|PRN|AUX|NUL|CONIN\$|CONOUT\$|(COM|LPT)[0-9¹²³])(?= *(\.|$))", re.I)

Names = tuple[str, ...]


def safe(name: str) -> str:
    name = unicodedata.normalize("NFC", name)
    name = _FORBIDDEN.sub("_", "".join(char if char.isprintable() else "_" for char in name))
    name = name.encode()[:LONGEST_NAME].decode(errors="ignore").strip(" ").rstrip(". ")
    # A leading dot would hide the file, and a dash make it an option.
    name = re.sub(r"^[.-]", "_", name) or "_"
    return f"_{name}" if _DEVICE.match(name) else name


class Tree:
    """Hands out names in the order asked, so the same source always gets the same ones."""

    def __init__(self, reserved: Iterable[str]) -> None:
        self._taken: set[tuple[Names, str]] = {((), _key(name)) for name in reserved}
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

    def stem(self, folder: Names, name: str, derived: Callable[[str], Iterable[str]]) -> str:
        """A stem for which all the `derived` names are free. They are then taken."""
        base = safe(name)
        while True:
            self._tries[folder, _key(base)] += 1
            attempt = self._tries[folder, _key(base)]
            stem = base if attempt == 1 else f"{base} ({attempt})"
            wanted = {(folder, _key(each)) for each in derived(stem)}
            if self._taken.isdisjoint(wanted):
                self._taken |= wanted
                return stem


def _key(name: str) -> str:
    """Equal for names that some file system takes for the same."""
    return unicodedata.normalize("NFD", unicodedata.normalize("NFD", name).upper().casefold())
