"""The files and folders that a user wants passed over."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

from sigmaconv.model.errors import OptionError
from sigmaconv.model.problems import Problem, warning
from sigmaconv.pipeline.finding.inputs import comparable_parts


class Exclusions:
    """Names, or ends of paths, in which `*` stands for any letters. Case does not count."""

    def __init__(self, names: Sequence[str]) -> None:
        # Brackets are common in names, and no wildcards here.
        self._patterns = {name: comparable_parts(name.replace("[", "[[]")) for name in names}
        self._used: set[str] = set()
        self.passed_over = 0
        """How many paths it has covered so far."""
        if not all(self._patterns.values()):
            raise OptionError("exclude takes the name of a file or a folder")

    def covers(self, path: Sequence[str]) -> bool:
        """Whether `path` leads to or through one of them."""
        if not self._patterns:
            return False
        parts = comparable_parts(*path)
        fitting = {name for name, pattern in self._patterns.items() if _is_in(pattern, parts)}
        self._used |= fitting
        self.passed_over += bool(fitting)
        return bool(fitting)

    def unused(self) -> list[Problem]:
        """Return, after a search, a warning for each name that nothing had."""
        unused = (name for name in self._patterns if name not in self._used)
        advice = "give a whole name, with its extension, or end it with *"
        return [
            warning("unused_option", f"found no {name!r} to exclude; {advice}") for name in unused
        ]


def _is_in(pattern: list[str], parts: list[str]) -> bool:
    starts = range(len(parts) - len(pattern) + 1)
    return any(all(map(fnmatchcase, parts[start:], pattern)) for start in starts)
