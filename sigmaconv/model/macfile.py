"""A classic Mac file: two forks, and what the Finder knew about it."""

import mmap
from dataclasses import dataclass, field
from datetime import datetime

Data = bytes | mmap.mmap
"""A fork's bytes; a large file on disk is a read-only map."""


@dataclass(frozen=True, slots=True)
class MacFile:
    """A name, two forks and the Finder's facts, each None if unknown. Dates have no time zone."""

    name: str
    data: Data = field(repr=False)
    rsrc: bytes = field(default=b"", repr=False)
    type: str | None = None
    creator: str | None = None
    created: datetime | None = None
    modified: datetime | None = None
