"""What a thing on a walk turned out to be."""

from dataclasses import replace
from typing import NamedTuple

from sigmaconv.containers import Entry
from sigmaconv.containers.limits import gather
from sigmaconv.formats import mangled
from sigmaconv.formats.table import Reader
from sigmaconv.model.contents import Contents
from sigmaconv.model.formats import Format
from sigmaconv.model.macfile import MacFile


class Match(NamedTuple):
    """How to read a Sigma file."""

    reader: Reader
    size: int | None = None
    """How many of its bytes are its own, if another file is joined to it."""
    is_mangled: bool = False
    """Whether a transfer took it for text, which must be undone first."""

    @property
    def format(self) -> Format:
        return self.reader.format

    def read(self, file: MacFile, letters: bytes) -> Contents:
        """Read `file`, in whose script the fill bytes `letters` are letters."""
        if self.is_mangled:
            return mangled.read(file, letters)
        return self.reader.read(file if self.size is None else start_of(file, self.size), letters)


class Identified(NamedTuple):
    """An entry, with a match if it is a Sigma file."""

    entry: Entry
    match: Match | None = None


def start_of(file: MacFile, size: int) -> MacFile:
    return replace(file, data=gather([memoryview(file.data)[:size]]))
