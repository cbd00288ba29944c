"""The folders of releases before 2.0.0, turned into today's state. Nothing else knows of them.

Their journal has the lines `["wrote", path, sha256, source's path, source's content]` and
`["knows", key, value]`. They moved replaced outputs to `earlier/N/`, and wrote a report that was
locked or edited under a name such as `run-2-manifest.csv`. All such files stay where they are.
"""

import json
import os
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby, islice, pairwise
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Any, NamedTuple

from sigmaconv.formats.v5.files import MAP_START
from sigmaconv.migration.checksums import OUR_PATH, Checksums, bytes_at, manifest_in, read_listing
from sigmaconv.migration.choices import DEFAULT_FORMATS
from sigmaconv.migration.disk import files_in, located, sha256_at, sha256_of
from sigmaconv.migration.manifest import ORIGINALS, FileRecord, Settings, plain
from sigmaconv.migration.names import INDEX, JOURNAL, MANIFEST, REPORTS, SUMS, TABLE, as_text
from sigmaconv.model.formats import SIGMA_FORMATS, without_extension

EARLIER = "earlier"

Values = dict[str, Any]

_NUMBERS = re.compile(r"( \(\d+\))+$")
_PART = re.compile(r"-0+1$")
_FORMAT_OF = {"svg": "md", "bin": "polyglot"}
_OF_WRAPPERS = {"carved", "joined", "short_fork", "bad_checksum", "nearby_fork", "in_trash"}
_OF_WRAPPERS |= {"damaged_container", "damaged_volume", "damaged_sidecar", "trailing_bytes"}


class _Journal(NamedTuple):
    written: dict[str, dict[str, str]]
    """By path and then by hash, the content of the file that an output was made of."""
    known: Values

    def report(self, name: str) -> str:
        """Return the path that a report of the last finished run went to."""
        return str(self.known.get("reports", {}).get(name, {}).get("path", name))


def _journal(folder: Path) -> _Journal:
    journal = _Journal(defaultdict(dict), {})
    for line in bytes_at(folder / JOURNAL).splitlines():
        with suppress(ValueError, TypeError):  # A crash can cut a line short.
            verb, key, value, *made_of = json.loads(line)
            if verb == "wrote" and OUR_PATH.fullmatch(key):
                journal.written[key][value] = made_of[-1] if made_of else ""
            elif key in ("reports", "manifest"):
                journal.known[key] = json.loads(value)
    return journal


def manifest_place(folder: Path) -> tuple[str, str]:
    """Return the path of the last manifest, and the journal's spare of it if there is one."""
    journal = _journal(folder)
    return journal.report(MANIFEST), journal.known.get("manifest", "")


def checksums(folder: Path) -> Checksums:
    """Return the hashes that an old journal and its `SHA256SUMS` hold; none without a journal."""
    journal = _journal(folder)
    sums = journal.report(SUMS)
    is_ours = sha256_at(folder / sums) in journal.written.get(sums, ())
    known = read_listing(folder / sums)[0] if is_ours else {}
    is_complete = journal.report(INDEX) in known  # Before 1.2.0, it listed only the last run.
    for path, versions in journal.written.items():
        # After a run that was cut short, the disk decides. A file may never have come.
        if [*versions] != [known.get(path)]:
            if (found := sha256_at(file := located(folder, path))) in versions:
                known[path] = found
            elif not is_complete or os.path.lexists(file):
                known.setdefault(path, [*versions][-1])
    return known


def history(folder: Path, known: Checksums) -> Checksums:
    """Return the hashes of what 1.0.0 and 1.1.0 kept of earlier runs, and did not list.

    The reports of those runs give most. Any other file is taken as it is.
    """
    if not known or any(path.startswith(f"{EARLIER}/") for path in known):
        return {}
    kept = {f"{EARLIER}/{path}": file for path, file in files_in(folder / EARLIER).items()}
    files = {p: file for p, file in kept.items() if _before(p) in known or _before(p) in REPORTS}
    for report in MANIFEST, SUMS:  # Where 1.0.0 kept them.
        files |= {file.name: str(file) for file in folder.glob(f"{EARLIER}-*-{report}")}
    found = {path: sha256_at(file) or "" for path, file in files.items()}
    present = {(_before(path), sha256) for path, sha256 in found.items()}
    runs = [re.fullmatch(rf"{EARLIER}[-/](\d+)[-/]{MANIFEST}", path) for path in files]
    paths = [*sorted((int(run[1]), run[0]) for run in runs if run), (0, MANIFEST)]
    made = [(number, _outputs(bytes_at(folder / path))) for number, path in paths]
    for (number, before), (_, after) in pairwise(made):
        for path, (sha256, content) in before.items():
            later_sha256, later_content = after.get(path, (sha256, content))
            made_way = later_sha256 != sha256 and later_content != content
            if made_way and (path, sha256) not in present:
                found[f"{EARLIER}/{number}/{path}"] = sha256
    for place in {path.removesuffix(SUMS) for path in files if _before(path) == SUMS}:
        listed, _ = read_listing(folder / place / SUMS)
        found |= {place + name: listed[name] for name in (MANIFEST, TABLE) if name in listed}
    return {path: sha256 for path, sha256 in found.items() if sha256}


def _before(path: str) -> str:
    """Return where a file lay before it was set aside: `a/b` for `earlier/1/a/b`."""
    return path.split("/", 2)[-1] if path.startswith(f"{EARLIER}/") else path


def _outputs(manifest: bytes) -> dict[str, tuple[str, str]]:
    """Return, by path, each output's hash and the content that it was made of."""
    records = manifest_in(manifest).get("files", ())
    return {o["path"]: (o["sha256"], _content(r)) for r in records for o in r["outputs"]}


def _content(record: Values) -> str:
    return f"{record['sha256']}{record['rsrc_sha256'] or ''}"


def upgraded(manifest: Values, folder: Path) -> Values:
    """Return the values of a manifest as this release writes them."""
    if not manifest["version"].startswith("1."):
        return manifest
    made_of = defaultdict(list)
    for path, versions in _journal(folder).written.items():
        made_of[[*versions.values()][-1]].append(path)
    records, sources, files = iter(manifest["files"]), [], []
    for old in manifest.get("by_source") or _sources(manifest):
        name = as_text(old["name"])
        typed = as_text(PureWindowsPath(old["path"]).name)
        given_name = name if typed == name else _NUMBERS.sub("", name)
        source = old | {"name": name, "given_name": given_name, "options": _options(old["options"])}
        sources.append(source)
        for record in islice(records, old["files"]):
            files.append(_record(record, source, made_of[_content(record)], folder))
    return manifest | {"by_source": sources, "files": files}


def _sources(manifest: Values) -> Iterator[Values]:
    """Tell by their names which files came from which source: 1.1.0 did not record that."""
    paths = {PureWindowsPath(path).name: path for path in manifest["sources"]}
    of_the_run = {key: manifest[key] for key in ("time", "version", "options")}
    for name, files in groupby(record["source"].partition("/")[0] for record in manifest["files"]):
        yield {"path": paths.get(name, name), "name": name, "files": len(list(files)), **of_the_run}


def _options(old: Values) -> Values:
    options: Values = plain(Settings())
    given = old.get("comment_letters") not in (None, options["comment_letters"])
    formats = old["formats"] or DEFAULT_FORMATS
    return options | {"comment_letters_given": given} | old | {"formats": formats}


def _record(old: Values, source: Values, made_of_it: list[str], folder: Path) -> Values:
    """Return an entry's values. `made_of_it` has every output of its content, listed or not."""
    path, name = as_text(old["source"]), as_text(old["mac_name"] or "")
    folders, slash, rest = path.rpartition(f"/{name}")
    is_named = slash and not _NUMBERS.sub("", rest)  # Its own name may hold a slash.
    hashes = {output["path"]: output["sha256"] for output in old["outputs"]}
    stem = _stem(list(hashes))
    # A format that was no longer asked for is still its own, but may have had other options.
    hashes |= {each: hashes.get(each) for each in made_of_it if stem and _stem([each]) == stem}
    options = source["options"] if old["format"] in SIGMA_FORMATS else None
    if options and any(problem["code"] == "no_html" for problem in old["problems"]):
        options = options | {"formats": [each for each in options["formats"] if each != "html"]}
    kept = [p for p in hashes if _format(p) == ORIGINALS and "/._" not in p]
    start = kept and old["format"] == "gc5" and bytes_at(located(folder, kept[0]))[:MAP_START]
    new: Values = plain(FileRecord(source="", status="other")) | old
    return new | {
        "source": path,
        "duplicate_of": old["duplicate_of"] and as_text(old["duplicate_of"]),
        "outputs": [{"path": p, "sha256": hashes[p], "format": _format(p)} for p in hashes],
        "problems": [problem for problem in old["problems"] if problem["code"] != "set_aside"],
        "options": options,
        "version": source["version"],
        "stem": stem,
        "names": [*folders.split("/"), name] if is_named else path.split("/"),
        "in_free_space": "/(free space)" in path,
        "nameless": name.startswith(("(from byte ", "collection at ", "loose ")),
        "header_sha256": sha256_of(start) if start else None,
        "wrapper_problems": [p for p in old["problems"] if p["code"] in _OF_WRAPPERS],
    }


def _format(path: str) -> str:
    extension = path.rpartition(".")[2]
    is_original = _before(path).startswith(f"{ORIGINALS}/")
    return ORIGINALS if is_original else _FORMAT_OF.get(extension, extension)


def _stem(outputs: list[str]) -> str | None:
    """Return what the paths of `outputs` start with; None for those that were set aside."""
    for path in map(PurePosixPath, outputs):
        if path.parts[0] == ORIGINALS:
            name = without_extension(path.name.removeprefix("._"))
            return str(path.with_name(name).relative_to(ORIGINALS))
        if path.parts[0] != EARLIER and path.suffix != ".svg":
            has_parts = sum(_format(other) == _format(str(path)) for other in outputs) > 1
            stem = str(path.with_suffix(""))
            return _PART.sub("", stem) if has_parts and path.suffix != ".md" else stem
    return None
