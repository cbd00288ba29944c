"""Bytes that belong to no listed file, as a member for the caller to scan."""

from collections.abc import Sequence
from typing import Literal

from sigmaconv.containers.limits import gather
from sigmaconv.containers.members import Member, ready
from sigmaconv.model.macfile import MacFile

NAMES = {"remains": "(remains)", "free": "(free space)"}


def leftovers(role: Literal["remains", "free"], pieces: Sequence[memoryview]) -> Member:
    name = NAMES[role]
    return Member((name,), lambda: (MacFile(name, gather(pieces)), ()), sum(map(len, pieces)), role)


def all_of(file: MacFile) -> Member:
    """A whole image as remains, without copying it."""
    return ready(MacFile(NAMES["remains"], file.data), role="remains")
