"""What a walk yields."""

from dataclasses import dataclass, field, replace
from typing import Self

from sigmaconv.containers.limits import Budget
from sigmaconv.containers.members import Role
from sigmaconv.model.macfile import MacFile
from sigmaconv.model.problems import Problem, in_file
from sigmaconv.model.text import encodable


@dataclass(frozen=True, slots=True)
class Entry:
    """One thing seen on a walk. Its `role` is one of:

    - `file`: a plain file, with its forks joined;
    - `container`: a wrapper, archive or image that was opened; its members follow it;
    - `unopened`: something that could not be looked into; a loss in `problems` says why;
    - `sidecar`: a file such as `._name`, whose content went into another entry;
    - `remains`: bytes of a damaged or unsupported image that no listed file accounts for;
    - `free`: the free space of a volume, only when asked for;
    - `unread`: bytes of a file that its container or its reader did not use, and that are no
      container themselves.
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
    inherited: tuple[Problem, ...] = ()
    """The problems of what lies around it that touch it too."""
    own_problems: tuple[Problem, ...] = ()
    offset: int | None = None
    """For bytes that were unread, where they start in the file that they are a part of."""
    is_nameless: bool = False
    """Whether the name of `file` is made up, such as `(from byte 512)`."""
    claim: str | None = None
    """What the walker's `claim` said of it."""
    budget: Budget | None = field(default=None, compare=False, repr=False)
    """What its input may still unpack to, for `Walker.rest`."""

    @property
    def problems(self) -> tuple[Problem, ...]:
        """All that touch it. The `file` of each is a path within the input."""
        return *self.inherited, *map(self.placed, self.own_problems)

    def placed(self, problem: Problem) -> Problem:
        """Return one of its own problems with its path within the input."""
        return in_file(encodable("/".join(self.path[1:])), problem)

    def with_problems(self, *problems: Problem) -> Self:
        return replace(self, own_problems=(*self.own_problems, *problems)) if problems else self
