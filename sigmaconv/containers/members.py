"""What each container hands to the walk, and the problems that they share."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from sigmaconv.containers.spans import Span
from sigmaconv.model.codes import Code
from sigmaconv.model.errors import SigmaError
from sigmaconv.model.macfile import MacFile
from sigmaconv.model.problems import Problem, loss, warning

Role = Literal["file", "container", "unopened", "sidecar", "remains", "free", "unread"]
"""`Entry` says what each means."""


ANOTHER_COPY = "try another copy"

Unpacked = tuple[MacFile, Sequence[Problem]]
"""A file, and the damage that touches it."""


class Member(NamedTuple):
    """One thing in a container; it is unpacked only when the walk gets to it."""

    path: tuple[str, ...]
    read: Callable[[], Unpacked]
    size: int = 0
    """The most that `read` will unpack, which is held against the limit first."""
    role: Role = "file"
    volume: str | None = None
    file_system: str | None = None
    is_nameless: bool = False
    """Whether it has no name of its own, so that the last of `path` is made up."""
    only_for_type: str | None = None
    """If given, it is left out unless the walker's caller looks for files of this type."""


class Listing(NamedTuple):
    """A container's members, and the damage to it as a whole."""

    members: Sequence[Member] = ()
    problems: Sequence[Problem] = ()
    kind: str | None = None
    """A better name for its kind than the one that it was recognised by."""
    role: Role = "container"
    used: Sequence[Span] | None = None
    """The bytes that it accounts for, with its own free space and slack; None for all of them."""


class UnopenedError(SigmaError):
    """Something cannot be looked into. The walk turns this into an `unopened` entry."""

    def __init__(self, code: Code, message: str) -> None:
        super().__init__(message)
        self.problem = loss(code, message)


def ready(
    file: MacFile,
    problems: Sequence[Problem] = (),
    role: Role = "file",
    folders: Sequence[str] = (),
) -> Member:
    """Return a member that is unpacked already."""
    return Member((*folders, file.name), lambda: (file, problems), role=role)


def empty(path: tuple[str, ...], why: Problem, role: Role = "unopened") -> Member:
    """Return a member that has a name, but no content that can be had."""
    return ready(MacFile(path[-1], b""), [why], role, path[:-1])


def link(path: tuple[str, ...]) -> Member:
    """Return a link or a device in an archive, which has no content to lose."""
    note = warning("link", "is a link or a device, with no content of its own; not followed")
    return empty(path, note, "file")


def bad_copy(code: Code, cause: str, offset: int | None = None) -> Problem:
    """Return a loss for which the only advice is to try another copy."""
    return loss(code, f"{cause}; {ANOTHER_COPY}", offset)


def files_missing(
    what: str, code: Code = "damaged_container", offset: int | None = None
) -> Problem:
    return bad_copy(code, f"{what} is cut off or damaged, so files may be missing", offset)


def bytes_missing(what: str) -> Problem:
    return bad_copy("short_fork", f"{what} is cut off or damaged, so bytes may be wrong or missing")


def check_size(fork: str, found: int, expected: int) -> list[Problem]:
    if found >= expected:
        return []
    cause = f"the {fork} fork is cut off: {found:,} of its {expected:,} bytes are there"
    return [bad_copy("short_fork", cause)]


def bad_checksum(what: str) -> Problem:
    return bad_copy("bad_checksum", f"{what} fails its checksum, so bytes may be wrong")


def cannot_open(what: str, advice: str) -> Problem:
    return loss("unsupported_container", f"{what} cannot be opened; {advice}")


def needs_password() -> UnopenedError:
    return UnopenedError("password", "is locked with a password; unpack it with that first")
