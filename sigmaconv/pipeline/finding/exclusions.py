"""The files and folders that a user wants passed over."""

import os
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from sigmaconv.model.errors import OptionError
from sigmaconv.model.problems import Problem, warning
from sigmaconv.pipeline.finding.inputs import comparable_parts


class Exclusions:
    """Names and paths, in which `*` stands for any letters. Case does not count.

    Each is looked for anywhere inside an input, and also as a path from the current folder.
    """

    def __init__(self, names: Sequence[str]) -> None:
        if not all(names) or any("\0" in name for name in names):
            raise OptionError("exclude takes the name of a file or a folder")
        self._patterns = {
            name: (_pattern(name), _pattern(os.path.realpath(name))) for name in names
        }
        self._used: set[str] = set()
        self.passed_over = 0
        """How many paths it has covered so far."""

    def covers(self, input_path: str, names: Sequence[str] = ()) -> bool:
        """Return whether an input is excluded, or the thing in it to which `names` lead.

        `names` start with the input's own. `input_path` is empty for an input without one.
        """
        if not self._patterns:
            return False
        inside = comparable_parts(*names or [Path(input_path).name])
        whole = comparable_parts(os.path.realpath(input_path), *names[1:]) if input_path else []
        fitting = {
            name
            for name, (anywhere, from_the_top) in self._patterns.items()
            if _starts_with(whole, from_the_top)
            or any(_starts_with(inside[start:], anywhere) for start in range(len(inside)))
        }
        self._used |= fitting
        self.passed_over += bool(fitting)
        return bool(fitting)

    def check(self) -> None:
        """Raise, after a search, for a name that nothing had: what it meant would be written."""
        for name in self._patterns:
            is_empty_folder = Path(name).is_dir() and not any(Path(name).iterdir())
            if name not in self._used and "*" not in name and not is_empty_folder:
                advice = "give its whole name, with any extension, or its path, or end it with *"
                raise OptionError(f"found no {name!r} to exclude, so nothing was written; {advice}")

    def unused(self) -> list[Problem]:
        """Return, after a search, a warning for each name with a `*` that nothing had."""
        unused = (name for name in self._patterns if name not in self._used and "*" in name)
        return [warning("unused_option", f"found no {name!r} to exclude") for name in unused]


def _pattern(name: str) -> list[str]:
    return comparable_parts(name.replace("[", "[[]"))  # Brackets are common in names.


def _starts_with(parts: list[str], pattern: list[str]) -> bool:
    return 0 < len(pattern) <= len(parts) and all(map(fnmatchcase, parts, pattern))
