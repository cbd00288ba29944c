"""The four reports, which are views of the catalogue, and the journal's snapshot of it."""

import csv
import json
import zlib
from base64 import b64encode
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import fields
from datetime import datetime
from itertools import chain, takewhile
from types import SimpleNamespace
from typing import Any

from sigmaconv.formats.json.syntax import list_member
from sigmaconv.migration.checksums import listing_lines
from sigmaconv.migration.disk import file_sha256
from sigmaconv.migration.folder import Folder
from sigmaconv.migration.journal import Snapshot, Step
from sigmaconv.migration.manifest import SCHEMA_VERSION, FileRecord, Manifest, OutputFile, plain
from sigmaconv.migration.names import INDEX, MANIFEST, REPORTS, SUMS, TABLE
from sigmaconv.model.problems import Problem
from sigmaconv.pipeline.processes import signals

_LONGEST_CELL = 30_000  # Excel holds 32,767 characters.
_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def begin(folder: Folder, manifest: Manifest) -> None:
    """Start the journal anew from `manifest`, unless the last run has left it so."""
    last = folder.journal.snapshot
    if folder.journal.steps or not last:
        spare = _write_manifest(folder, manifest)
        snapshot = Snapshot(dict(folder.checksums), spare, last.seen if last else {}, False)
        folder.journal.restart(snapshot, folder.waiting)


def finish(folder: Folder, manifest: Manifest, called: str, seen: dict[str, Any]) -> list[Problem]:
    """Write the reports if there is anything new, and return why any could not be.

    `called` is the folder's path as the user gave it.
    """
    last = folder.journal.snapshot
    assert last
    snapshot, refusals = last._replace(seen=seen), []
    is_current = last.reports_are_current and not folder.journal.steps
    if not (is_current and all(map(folder.is_whole, REPORTS))):
        from sigmaconv.migration.index import index_html  # Slow to import, and not always needed.

        spare = _write_manifest(folder, manifest)
        _write(folder, TABLE, _table_lines(manifest))
        _write(folder, INDEX, index_html(manifest, called))
        with signals.held():  # The reports belong together.
            refusals = _install(folder, MANIFEST, TABLE, INDEX)
            _write(folder, SUMS, listing_lines(folder.checksums))
            refusals += _install(folder, SUMS)
        snapshot = Snapshot(folder.checksums, spare, seen, not refusals)
    if folder.journal.steps or snapshot != last:
        with suppress(PermissionError):  # Another program has it open; its steps stay in it.
            folder.journal.restart(snapshot, folder.waiting)
    return refusals


def _write(folder: Folder, name: str, chunks: Iterable[str]) -> None:
    """Write a report to the waiting folder. It is too large to be built in memory."""
    with (folder.waiting / name).open("wb") as stream:
        stream.writelines(chunk.encode(errors="backslashreplace") for chunk in chunks)


def _install(folder: Folder, *names: str) -> list[Problem]:
    files = {name: file_sha256(folder.waiting / name) for name in names}
    refusals = {name: folder.refusal(name, files[name], is_own=True) for name in names}
    step = Step([], {name: files[name] for name in names if not refusals[name]}, "")
    return [*filter(None, refusals.values()), *folder.commit(step).values()]


def _write_manifest(folder: Folder, manifest: Manifest) -> str:
    """Write it to the waiting folder, and return a compressed spare for the journal."""
    encoder = json.JSONEncoder(ensure_ascii=False, default=plain)
    front = {"schema": SCHEMA_VERSION, **plain(manifest)}
    del front["files"], front["touched"]
    files = list_member("files", map(encoder.encode, manifest.files))
    _write(folder, MANIFEST, chain([encoder.encode(front).removesuffix("}")], files, ["}\n"]))
    return b64encode(zlib.compress((folder.waiting / MANIFEST).read_bytes(), level=1)).decode()


def _table_lines(manifest: Manifest) -> Iterator[str]:
    names = list(takewhile("options".__ne__, (field.name for field in fields(FileRecord))))
    rows = ([_cell(getattr(record, name)) for name in names] for record in manifest.files)
    echo = SimpleNamespace(write=str)  # So `writerow` returns its line.
    yield "\ufeff" + csv.writer(echo).writerow(names)  # Without the BOM, Excel misreads UTF-8.
    # All quoted, for a spreadsheet that splits at semicolons would find formulas inside.
    yield from map(csv.writer(echo, quoting=csv.QUOTE_ALL).writerow, rows)


def _cell(value: object) -> str:
    if isinstance(value, tuple):
        text = " | ".join(map(_member, value))
    else:
        text = "" if value is None else plain(value) if isinstance(value, datetime) else str(value)
    if not text.isprintable():
        text = "".join(char if char.isprintable() else " " for char in text)
    if len(text) > _LONGEST_CELL:
        text = f"{text[:_LONGEST_CELL]} (and more: see manifest.json)"
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text


def _member(value: object) -> str:
    """Word an output by its path, and a player as `Tal (12)`."""
    if isinstance(value, tuple):
        return "{} ({})".format(*value)
    return value.path if isinstance(value, OutputFile) else str(value)
