"""`SHA256SUMS`, and what the reports say of our files if the journal is gone."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from sigmaconv.migration.disk import sha256_at
from sigmaconv.migration.names import MANIFEST, REPORTS, SUMS, TABLE

Checksums = dict[str, str]
"""Hashes by path."""

# No name of ours holds these characters, or is `..`, so no path leads out of the folder.
OUR_PATH = re.compile(r"(?:(?!\.\./)[^\0-\x1f\\:/]+/)*[^\0-\x1f\\:/]+")
_LINE = re.compile(rf"([0-9a-f]{{64}})  ({OUR_PATH.pattern})\r?")
_TABLE_START = "source,sha256,size,rsrc_sha256,".encode("utf-8-sig")


def listing_lines(checksums: Checksums) -> Iterator[str]:
    """Yield the lines of a `SHA256SUMS`, with the reports last."""
    for path in sorted(checksums.keys() - {SUMS}, key=lambda path: (path in REPORTS, path)):
        yield f"{checksums[path]}  {path}\n"


def read_listing(file: Path) -> tuple[Checksums, bool]:
    """Return what a `SHA256SUMS` says, and whether every line of it makes sense."""
    *lines, rest = bytes_at(file).decode(errors="replace").split("\n")
    checksums = {found[2]: found[1] for line in lines if (found := _LINE.fullmatch(line))}
    return checksums, 0 < len(checksums) == len(lines) and not rest


def from_reports(folder: Path) -> Checksums:
    """Return the hashes that `SHA256SUMS` and the manifest hold; none if they are not ours."""
    manifest = manifest_in(bytes_at(folder / MANIFEST))
    if not (manifest or bytes_at(folder / TABLE).startswith(_TABLE_START)):
        return {}
    listed, is_sound = read_listing(folder / SUMS)
    # Nothing else holds the hashes of these two. An empty one fits no file.
    own = {SUMS: is_sound and sha256_at(folder / SUMS), MANIFEST: sha256_at(folder / MANIFEST)}
    known = {path: sha256 or "" for path, sha256 in own.items()} | listed
    records = manifest.get("files", ()) if known[MANIFEST] == own[MANIFEST] else ()
    return {o["path"]: o["sha256"] for r in records for o in r["outputs"] if o["sha256"]} | known


def manifest_in(text: bytes) -> dict[str, Any]:
    """Return the values of a manifest of any release; none if `text` is no such thing."""
    with suppress(ValueError, TypeError, KeyError, AttributeError):
        values: dict[str, Any] = json.loads(text)
        paths = [output["path"] for record in values["files"] for output in record["outputs"]]
        paths += filter(None, (record.get("stem") for record in values["files"]))
        if {"schema", "unar"} < values.keys() and all(map(OUR_PATH.fullmatch, paths)):
            return values
    return {}


def bytes_at(file: Path) -> bytes:
    with suppress(OSError):
        return file.read_bytes() if file.is_file() else b""
    return b""
