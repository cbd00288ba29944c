"""Open the files of Sigma Chess, and write them as PGN, JSON, Markdown and HTML."""

from sigmaconv.api.collection import Collection
from sigmaconv.api.functions import convert, dumps, find, read, read_library, write
from sigmaconv.api.migrating import migrate
from sigmaconv.model.errors import FormatError, LossError, SigmaError, SigmaWarning
from sigmaconv.model.game import Game, Move
from sigmaconv.model.library import Library
from sigmaconv.model.problems import Problem
from sigmaconv.pipeline.find import SigmaFile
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
