"""Writing the four reports of a migration."""

import csv
import io
import json
from collections.abc import Iterable, Mapping
from dataclasses import fields, replace
from datetime import datetime
from itertools import chain, count

from sigmaconv.formats.json.syntax import list_member
from sigmaconv.migration.changes import changes, says_the_same, with_times_of
from sigmaconv.migration.checksums import listing_lines
from sigmaconv.migration.disk import file_sha256
from sigmaconv.migration.folder import Folder
from sigmaconv.migration.manifest import SCHEMA_VERSION, FileRecord, Manifest, OutputFile, plain
from sigmaconv.migration.names import INDEX, MANIFEST, REPORTS, SUMS, TABLE
from sigmaconv.model.errors import SigmaError
from sigmaconv.model.problems import Problem, warning, with_code
from sigmaconv.model.text import counted
from sigmaconv.pipeline.processes import signals

_LONGEST_CELL = 30_000  # Excel holds 32,767 characters.
_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def write(manifest: Manifest, last: Manifest | None, folder: Folder) -> Manifest:
    """Write the reports, unless those of the `last` run are there and say the same.

    Returns the manifest, with the problems of the folder and what has changed.
    """
    locked: dict[str, Problem] = {}
    news: list[Problem] | None = None
    outputs = [output.path for record in manifest.files for output in record.outputs]
    while True:
        names, problems = _free_names(folder, locked)
        if left := folder.left_over(outputs):
            listed = f"{counted(len(left), 'output')} of earlier runs, such as {left[0]}"
            problems.append(warning("left_over", f"the folder also holds {listed}"))
        whole = replace(manifest, problems=(*manifest.problems, *problems))
        if last and not locked and _are_intact(folder) and says_the_same(last, whole):
            return with_times_of(last, whole)
        if news is None:
            news = _keep_last_manifest(last, manifest, set(left), folder) if last else []
        whole = replace(whole, problems=(*news, *whole.problems))
        # Only replacing a file shows that it is locked. Then all start over, to tell of that.
        if not (refusals := _install(whole, names, folder)):
            return whole
        locked |= refusals


def _are_intact(folder: Folder) -> bool:
    """Whether the last run's reports are as it wrote them, and list every file."""
    sums = folder.last_reports[SUMS]
    is_complete = folder.listed | {sums.path: sums.sha256} == folder.journal.checksums()
    return is_complete and all(map(folder.has, folder.last_reports.values()))


def _free_names(
    folder: Folder, locked: Mapping[str, Problem]
) -> tuple[dict[str, str], list[Problem]]:
    """The name to write each report under, and a loss for each that cannot have its own."""
    names, problems = {}, []
    for report in REPORTS:
        candidates = chain([report], (f"run-{number}-{report}" for number in count(2)))
        name = next(each for each in candidates if each not in locked and not folder.refusal(each))
        if refusal := locked.get(report) or folder.refusal(report):
            problems.append(replace(refusal, reason=f"{refusal.reason}. This run's is {name}"))
        names[report] = name
    return names, problems


def _keep_last_manifest(
    last: Manifest, now: Manifest, left_over: set[str], folder: Folder
) -> list[Problem]:
    """Keep it if it tells of a source or an output that the new one does not, and say why."""
    news = list(changes(last, now))
    if news or any(output.path in left_over for record in last.files for output in record.outputs):
        message = f"the last run's manifest is kept in {folder.earlier}"
        if any(with_code(record.problems, "set_aside") for record in now.files):
            message += ", with the outputs that were replaced"
        news.append(warning("set_aside", message))
    return news


def _install(manifest: Manifest, names: Mapping[str, str], folder: Folder) -> dict[str, Problem]:
    """Put the reports in place, up to the first that is locked, which is returned."""
    from sigmaconv.migration.index import index_html  # Slow to import, and not always needed.

    def stage(report: str, chunks: Iterable[str]) -> OutputFile:
        path = folder.waiting / names[report]
        with path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as stream:
            stream.writelines(chunks)
        return OutputFile(path.name, file_sha256(path))

    folder.waiting.mkdir(exist_ok=True)
    files = {
        TABLE: stage(TABLE, manifest_csv(manifest)),
        MANIFEST: stage(MANIFEST, manifest_json(manifest)),
        INDEX: stage(INDEX, index_html(manifest, names)),
    }
    spare = folder.spare_stand_ins(names.values())
    sums = folder.journal.checksums() | {file.path: file.sha256 or "" for file in files.values()}
    for path in names[SUMS], *spare:
        sums.pop(path, None)
    files[SUMS] = stage(SUMS, listing_lines(sums))
    with signals.held():  # The reports belong together.
        for file in files.values():
            if problem := folder.install(file, folder.waiting):
                if not with_code([problem], "not_replaced"):
                    raise SigmaError(f"{file.path}: {problem.message}")
                return {file.path: problem}
        folder.remember_reports(files)
        for path in spare:
            folder.remove(path)
    return {}


def manifest_json(manifest: Manifest) -> Iterable[str]:
    encoder = json.JSONEncoder(ensure_ascii=False, default=plain)
    front = {"schema": SCHEMA_VERSION, **plain(manifest)}
    del front["files"]
    yield encoder.encode(front).removesuffix("}")
    yield from list_member("files", map(encoder.encode, manifest.files))
    yield "}\n"


def manifest_csv(manifest: Manifest) -> Iterable[str]:
    names = [field.name for field in fields(FileRecord)]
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
    """An output by its path, and a player as `Tal (12)`."""
    if isinstance(value, tuple):
        return "{} ({})".format(*value)
    return value.path if isinstance(value, OutputFile) else str(value)
