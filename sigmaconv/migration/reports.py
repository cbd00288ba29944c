"""The four reports of a migration."""

import csv
import io
import json
import shutil
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import fields, replace
from datetime import datetime
from itertools import chain, count
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from sigmaconv.formats.json.syntax import list_member
from sigmaconv.migration.folder import Folder
from sigmaconv.migration.manifest import SCHEMA_VERSION, FileRecord, Manifest, OutputFile, plain
from sigmaconv.migration.work import file_sha256
from sigmaconv.model.errors import SigmaError
from sigmaconv.model.problems import loss, warning
from sigmaconv.model.text import counted
from sigmaconv.pipeline.find import LOOKED_PAST

_LONGEST_CELL = 30_000  # Excel holds 32,767 characters.
_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def write(manifest: Manifest, folder: Folder) -> Manifest:
    """Returns the manifest with the problems of the folder itself."""
    names, problems = {}, list(manifest.problems)
    for report in WRITERS:
        candidates = chain([report], (f"run-{number}-{report}" for number in count(2)))
        names[report] = next(name for name in candidates if not folder.refusal(name))
        if names[report] != report:
            message = f"{report} is not ours or was edited, so this run's is {names[report]}"
            problems.append(loss("not_replaced", message))
    if old := folder.left_over([*WRITERS, *names.values()]):
        message = f"left {counted(len(old), 'output')} of earlier runs, such as {old[0]}, unlisted"
        problems.append(warning("left_over", message))
        _keep_earlier_record(folder.path, old)
    manifest = replace(manifest, problems=tuple(problems))
    for report, name in names.items():
        path = folder.waiting / name
        with path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as stream:
            stream.writelines(WRITERS[report](manifest))
        if problem := folder.install(OutputFile(name, file_sha256(path)), folder.waiting):
            raise SigmaError(f"{name}: {problem.message}")
    return manifest


def _keep_earlier_record(folder: Path, left_over: Sequence[str]) -> None:
    """Outputs that this run does not list must stay listed somewhere."""
    sums = folder / "SHA256SUMS"
    lines = sums.read_bytes().decode(errors="replace").splitlines() if sums.is_file() else []
    if set(left_over).isdisjoint(line.partition("  ")[2] for line in lines):
        return
    prefix = next(p for p in map("earlier-{}-".format, count(1)) if not any(folder.glob(f"{p}*")))
    for name in "manifest.json", "SHA256SUMS":
        if (folder / name).is_file():
            shutil.copyfile(folder / name, folder / f"{prefix}{name}")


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
        text = " | ".join(str(getattr(each, "path", each)) for each in value)
    else:
        text = "" if value is None else plain(value) if isinstance(value, datetime) else str(value)
    if not text.isprintable():
        text = "".join(char if char.isprintable() else " " for char in text)
    if len(text) > _LONGEST_CELL:
        text = f"{text[:_LONGEST_CELL]} (and more: see manifest.json)"
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text


def sha256sums(manifest: Manifest) -> Iterator[str]:
    for record in manifest.files:
        yield from (f"{output.sha256}  {output.path}\n" for output in record.outputs)


def index_html(manifest: Manifest) -> Iterable[str]:
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
    )
    written = [record for record in manifest.files if record.status in ("converted", "partial")]
    return templates.get_template("index.html").generate(
        manifest=manifest,
        totals=Counter(record.status for record in manifest.files),
        games=sum(map(_games_written, written)),
        attention=list(filter(_deserves_a_look, manifest.files)),
        outputs_of={record.source: record.outputs for record in written},
    )


def _deserves_a_look(record: FileRecord) -> bool:
    return record.needs_attention or any(p.code == LOOKED_PAST for p in record.problems)


def _games_written(record: FileRecord) -> int:
    return (record.games or 0) - len({p.game for p in record.problems if p.code == "lost_game"})


WRITERS: dict[str, Callable[[Manifest], Iterable[str]]] = {
    "manifest.csv": manifest_csv,
    "SHA256SUMS": sha256sums,
    "index.html": index_html,
    "manifest.json": manifest_json,
}
