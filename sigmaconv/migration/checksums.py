"""The hash that each of a migration's files had when it was written."""

import os
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from sigmaconv.migration.disk import files_in, sha256_at
from sigmaconv.migration.journal import NOT_RECALLED
from sigmaconv.migration.manifest import Manifest, forks_in, read_manifest
from sigmaconv.migration.names import (
    EARLIER,
    MANIFEST,
    REPORTS,
    SUMS,
    TABLE,
    on_disk,
    without_earlier,
)

Checksums = dict[str, str]
"""Hashes by path."""

# No name of ours holds these characters, or is `..`, so no line leads out of the folder.
_LINE = re.compile(r"([0-9a-f]{64})  ((?:(?!\.\./)[^\0-\x1f\\:/]+/)*[^\0-\x1f\\:/]+)\r?")


class Listing(NamedTuple):
    """What a `SHA256SUMS` says, and whether every line of it makes sense."""

    checksums: Checksums
    is_sound: bool


def read_listing(file: Path) -> Listing:
    text = ""
    with suppress(OSError):
        text = file.read_bytes().decode(errors="replace") if file.is_file() else ""
    *lines, rest = text.split("\n")
    checksums = {found[2]: found[1] for line in lines if (found := _LINE.fullmatch(line))}
    return Listing(checksums, file.is_file() and len(checksums) == len(lines) and not rest)


def listing_lines(checksums: Checksums) -> Iterator[str]:
    """Return the lines of a `SHA256SUMS`, with the reports last."""
    for path in sorted(checksums, key=lambda path: (path in REPORTS, path)):
        yield f"{checksums[path]}  {path}\n"


def reconciled(
    folder: Path, journal: Mapping[str, Collection[str]], listed: Checksums, is_complete: bool
) -> Checksums:
    """Return one hash for each file that the `journal` or `SHA256SUMS` knows.

    After an interrupted run they differ, and the journal may have a file that never came: then
    the disk decides. `is_complete` says that no finished run wrote a file that is not `listed`.
    """
    checksums = dict(listed)
    for path, versions in journal.items():
        if len(versions) == 1 and listed.get(path) in versions:
            continue
        file = folder / on_disk(path)
        if (found := sha256_at(file)) and found in versions:
            checksums[path] = found
        elif not is_complete or os.path.lexists(file):
            checksums.setdefault(path, [*versions][-1])
    return checksums


def of_old_history(folder: Path, ours: Collection[str]) -> Checksums:
    """Return the hashes of what 1.0.0 and 1.1.0 kept of earlier runs, and did not list.

    The reports of those runs give most. Any other file is taken as it is.
    """
    kept = {f"{EARLIER}/{path}": file for path, file in files_in(folder / EARLIER).items()}
    names = {*REPORTS, *ours}
    files = {path: file for path, file in kept.items() if without_earlier(path) in names}
    for report in MANIFEST, SUMS:  # Where 1.0.0 kept them.
        files |= {file.name: str(file) for file in folder.glob(f"{EARLIER}-*-{report}")}
    checksums = {path: sha256_at(file) or "" for path, file in files.items()}
    present = {(without_earlier(path), sha256) for path, sha256 in checksums.items()}
    runs = sorted(
        (int(found[1]), path)
        for path in files
        if (found := re.fullmatch(rf"{EARLIER}[-/](\d+)[-/]{MANIFEST}", path))
    )
    manifests = [(number, manifest_at(folder / path)) for number, path in [*runs, (0, MANIFEST)]]
    for (number, before), (_, after) in pairwise(manifests):
        for path, sha256 in _set_aside(before, after) if before and after else ():
            if (path, sha256) not in present:
                checksums[f"{EARLIER}/{number}/{path}"] = sha256
    for place in {path.removesuffix(SUMS) for path in files if without_earlier(path) == SUMS}:
        listed = read_listing(folder / place / SUMS).checksums
        checksums |= {place + name: listed[name] for name in (MANIFEST, TABLE) if name in listed}
    return {path: sha256 for path, sha256 in checksums.items() if sha256}


def manifest_at(file: Path) -> Manifest | None:
    with suppress(OSError, *NOT_RECALLED):
        return read_manifest(file.read_bytes())
    return None


def _set_aside(before: Manifest, after: Manifest) -> Iterator[tuple[str, str]]:
    """The path and hash of each output that made way for that of a changed source."""
    later = {each.path: (each, forks_in(r)) for r in after.files for each in r.outputs}
    for record in before.files:
        for output in record.outputs:
            successor, forks = later.get(output.path, (output, ""))
            if successor != output and forks != forks_in(record):
                yield output.path, output.sha256 or ""
