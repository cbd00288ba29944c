"""Open the files of Sigma Chess, and write them as PGN, JSON, Markdown and HTML."""

from sigmaconv.api import convert, dumps, find, read, read_library, write
from sigmaconv.collection import Collection
from sigmaconv.errors import FormatError, LossError, SigmaError, SigmaWarning
from sigmaconv.finding import SigmaFile
from sigmaconv.migration.api import migrate
from sigmaconv.model import Game, Move
from sigmaconv.openings.model import Library
from sigmaconv.problems import Problem
from sigmaconv.version import VERSION as __version__

__all__ = [
    "Collection",
    "FormatError",
    "Game",
    "Library",
    "LossError",
    "Move",
    "Problem",
    "SigmaError",
    "SigmaFile",
    "SigmaWarning",
    "__version__",
    "convert",
    "dumps",
    "find",
    "migrate",
    "read",
    "read_library",
    "write",
]
