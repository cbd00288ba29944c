"""The four reports, which are views of the catalogue, and the journal's snapshot of it."""

import csv
import io
import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import fields
from datetime import datetime
from itertools import takewhile
from typing import Any

from sigmaconv.formats.json.syntax import list_member
from sigmaconv.migration.checksums import listing_lines
from sigmaconv.migration.disk import sha256_of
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
        spare = "".join(manifest_json(manifest))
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

        text = _encoded(manifest_json(manifest))
        table, index = _encoded(manifest_csv(manifest)), _encoded(index_html(manifest, called))
        with signals.held():  # The reports belong together.
            refusals = _install(folder, {MANIFEST: text, TABLE: table, INDEX: index})
            refusals += _install(folder, {SUMS: _encoded(listing_lines(folder.checksums))})
        snapshot = Snapshot(folder.checksums, text.decode(), seen, not refusals)
    if folder.journal.steps or snapshot != last:
        with suppress(PermissionError):  # Another program has it open; its steps stay in it.
            folder.journal.restart(snapshot, folder.waiting)
    return refusals


def _install(folder: Folder, texts: dict[str, bytes]) -> list[Problem]:
    folder.waiting.mkdir(exist_ok=True)
    files, refusals = {}, []
    for name, text in texts.items():
        if refusal := folder.refusal(name, sha256 := sha256_of(text), is_own=True):
            refusals.append(refusal)
        else:
            (folder.waiting / name).write_bytes(text)
            files[name] = sha256
    return [*refusals, *folder.commit(Step([], files, "")).values()]


def _encoded(chunks: Iterable[str]) -> bytes:
    return "".join(chunks).encode(errors="backslashreplace")


def manifest_json(manifest: Manifest) -> Iterable[str]:
    encoder = json.JSONEncoder(ensure_ascii=False, default=plain)
    front = {"schema": SCHEMA_VERSION, **plain(manifest)}
    del front["files"], front["touched"]
    yield encoder.encode(front).removesuffix("}")
    yield from list_member("files", map(encoder.encode, manifest.files))
    yield "}\n"


def manifest_csv(manifest: Manifest) -> Iterable[str]:
    names = list(takewhile("options".__ne__, (field.name for field in fields(FileRecord))))
    text = io.StringIO()
    rows = ([_cell(getattr(record, name)) for name in names] for record in manifest.files)
    csv.writer(text).writerow(names)
    # All quoted, for a spreadsheet that splits at semicolons would find formulas inside.
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(rows)
    return "\ufeff", text.getvalue()  # Without the BOM, Excel does not take it for UTF-8.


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
