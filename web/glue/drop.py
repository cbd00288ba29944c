"""The files that were dropped together, and how the user wants them read."""

import os
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from glue.words import Note, failure, notes_on, nothing_found
from sigmaconv import SigmaFile
from sigmaconv.api.client import findings_in, losses, printable, without_sidecars


class Choices(NamedTuple):
    """The page's options."""

    unique: bool
    by_date: bool
    variations: bool
    include_deleted: bool
    source_encoding: str


class Drop(NamedTuple):
    files: list[SigmaFile]
    notes: list[Note]
    """On all that is not Sigma's, or could not be opened."""


@lru_cache(maxsize=1)
def open_drop(folder: str, include_deleted: bool) -> Drop:
    """Look into each thing in `folder`, as the command does if it is given them all by name."""
    os.chdir(folder)  # So that paths start with the user's own names.
    drop = Drop([], [])
    for name in without_sidecars(sorted(path.name for path in Path().iterdir())):
        try:
            found = findings_in(name, include_deleted=include_deleted)
        except Exception as error:  # It costs this file, and no other.
            drop.notes.append(Note(printable(name), failure(error), is_loss=True))
            continue
        drop.files.extend(found.files)
        if found.why_empty and not losses(each.problem for each in found.problems):
            drop.notes.append(nothing_found(name, found.why_empty.problem))
        else:
            drop.notes.extend(notes_on(found.problems))
    return drop
