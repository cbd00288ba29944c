"""Short ways to walk, and to ask what was found."""

from pathlib import Path

from sigmaconv.containers import walk
from sigmaconv.model.macfile import MacFile


def entries(source, *, claimed=lambda file: False, **options):
    source = source if isinstance(source, Path | MacFile) else MacFile("input", source)
    return list(walk(source, claimed=claimed, **options))


def files(found):
    return [entry.file for entry in found if entry.role == "file"]


def only_file(found):
    (entry,) = [entry for entry in found if entry.role == "file"]
    return entry


def content(found, role):
    return b"".join(entry.file.data[:] for entry in found if entry.role == role)


def lost(*found):
    """The codes of the losses."""
    return [p.code for entry in found for p in entry.problems if p.severity == "loss"]
