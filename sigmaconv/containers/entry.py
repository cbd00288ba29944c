"""What a walk through folders, archives and disk images yields."""

from dataclasses import dataclass
from typing import Literal

from sigmaconv.model.macfile import MacFile
from sigmaconv.model.problems import Problem

Role = Literal["file", "container", "unopened", "sidecar", "remains", "free"]


@dataclass(frozen=True, slots=True)
class Entry:
    """One thing seen on a walk. Its `role` is one of:

    - `file`: a plain file, with its forks joined;
    - `container`: a wrapper, archive or image that was opened; its members follow it;
    - `unopened`: something that could not be looked into; a loss in `problems` says why;
    - `sidecar`: a file such as `._name`, whose content went into another entry;
    - `remains`: bytes of a damaged or unsupported image that no listed file accounts for;
    - `free`: the free space of a volume, only when asked for.
    """

    role: Role
    file: MacFile
    path: tuple[str, ...]
    """The names that lead here: folders and containers alike, the entry's own name last."""
    wrappers: tuple[str, ...] = ()
    """The kinds of container around it, outermost first."""
    kind: str | None = None
    """The kind of container that it is itself, if any."""
    volume: str | None = None
    problems: tuple[Problem, ...] = ()
