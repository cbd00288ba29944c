"""The result of checking a migration's folder."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Verification:
    """What `verify` found. Paths are relative to the folder, with `/` between their parts.

    Attributes:
        whole: How many files are as they were written.
        changed: The files that were edited, are corrupt, or cannot be read.
        missing: The files that are gone.
        foreign: The files that no migration wrote. They are no fault.
    """

    whole: int
    changed: tuple[str, ...]
    missing: tuple[str, ...]
    foreign: tuple[str, ...]

    @property
    def ok(self) -> bool:
        """Whether nothing is changed or missing."""
        return not (self.changed or self.missing)

    def __bool__(self) -> bool:
        return self.ok
