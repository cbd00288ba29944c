"""The public names, which `sigmaconv` hands out."""

from sigmaconv.api.collection import Collection
from sigmaconv.api.explaining import Explanation, explain
from sigmaconv.api.migrating import migrate
from sigmaconv.api.reading import find, info, read, read_all, read_library
from sigmaconv.api.verifying import verify
from sigmaconv.api.writing import convert, dumps, write
from sigmaconv.main_lines import MainLine
from sigmaconv.migration.manifest import (
    FileRecord,
    Manifest,
    OutputFile,
    Settings,
    SourceRecord,
    Verification,
)
from sigmaconv.model.errors import (
    FormatError,
    LossError,
    NoSuchIndexError,
    OptionError,
    SigmaError,
    SigmaWarning,
)
from sigmaconv.model.game import Game, Move
from sigmaconv.model.library import Branch, Library, Position, Unreached
from sigmaconv.model.problems import Problem
from sigmaconv.model.rows import Row
from sigmaconv.pipeline.finding.find import SigmaFile
from sigmaconv.pipeline.finding.summary import FileInfo, GameInfo
from sigmaconv.pipeline.writing.export import Report
from sigmaconv.version import VERSION as __version__

__all__ = [
    "Branch",
    "Collection",
    "Explanation",
    "FileInfo",
    "FileRecord",
    "FormatError",
    "Game",
    "GameInfo",
    "Library",
    "LossError",
    "MainLine",
    "Manifest",
    "Move",
    "NoSuchIndexError",
    "OptionError",
    "OutputFile",
    "Position",
    "Problem",
    "Report",
    "Row",
    "Settings",
    "SigmaError",
    "SigmaFile",
    "SigmaWarning",
    "SourceRecord",
    "Unreached",
    "Verification",
    "__version__",
    "convert",
    "dumps",
    "explain",
    "find",
    "info",
    "migrate",
    "read",
    "read_all",
    "read_library",
    "verify",
    "write",
]
