"""An archive as an input: it is read by its catalogue, each entry once."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from sigmaconv.migration.catalogue import Catalogue
from sigmaconv.migration.disk import files_in
from sigmaconv.migration.folder import Folder
from sigmaconv.migration.manifest import FileRecord, Settings
from sigmaconv.migration.names import REPORTS
from sigmaconv.migration.supply import as_sigma_file, fetch, kept_supply
from sigmaconv.migration.verify import foreign_files
from sigmaconv.model.contents import Contents
from sigmaconv.model.macfile import MacFile
from sigmaconv.model.problems import Problem, in_file, loss, losses, warning, with_option
from sigmaconv.model.text import counted
from sigmaconv.pipeline.finding.find import Findings, SigmaFile, path_of
from sigmaconv.pipeline.finding.match import Match


def findings_in(path: Path, name: str, include_deleted: bool) -> Findings:
    """Return the archive's Sigma files, from their originals or else their JSON, and its losses."""
    folder = Folder(path)
    catalogue = Catalogue(folder)
    files, problems = [], list(_unlisted(folder, catalogue, name))
    for record in catalogue.entries.values():
        place = path_of(name, ("", record.source))
        if record.duplicate_of or (record.in_free_space and not include_deleted):
            continue
        if not record.is_sigma:
            own = [_on_pgn(record, name)] if record.format == "pgn" else losses(record.problems)
            problems += (in_file(place, problem) for problem in own)
        elif file := _file(record, folder, place, include_deleted):
            files.append(replace(file, _origins=(path.absolute(),)))
        else:
            why = _why_not(record, folder, name, catalogue.source_of(record).name)
            problems.append(in_file(place, why))
    return Findings(name, files, problems)


def _file(
    record: FileRecord, folder: Folder, place: str, include_deleted: bool
) -> SigmaFile | None:
    supply = kept_supply(record, folder)
    if not (supply and (fetched := fetch([(record, supply)], hasty=False)[0])):
        return None
    if supply.kind == "json" and fetched.match:
        reader = fetched.match.reader

        def read(file: MacFile, letters: bytes) -> Contents:
            return _with_deleted_games(reader.read(file, letters), record, include_deleted)

        fetched = fetched._replace(match=Match(reader._replace(read=read)))
    codec = record.settings.source_encoding
    own = None if codec == Settings.source_encoding else codec
    return replace(as_sigma_file(record, fetched, place), _codec=own)


def _with_deleted_games(json: Contents, record: FileRecord, are_wanted: bool) -> Contents:
    """Return an entry's JSON with or without its deleted games, and a word on any that it lacks."""
    live = [index for index in json.indices if not json.source.tags(index).deleted]
    if are_wanted and record.deleted:
        reason = f"the archive lacks its {counted(record.deleted, 'deleted game')}"
        advice = "migrate its source again, with them"
        return json.with_problems(loss("needs_source", f"{reason}; {advice}"))
    if are_wanted or not (left_out := json.size - len(live) + (record.deleted or 0)):
        return json
    remark = warning("deleted_games", f"left out {counted(left_out, 'deleted game')}")
    if len(live) < json.size:
        remark = with_option(remark, "include_deleted", "adds them")
    return json.only(live).with_problems(remark)


def _on_pgn(record: FileRecord, name: str) -> Problem:
    kept = (path_of(name, ("", each.path)) for each in record.outputs if "/._" not in each.path)
    where = next((f"it is kept as {path}" for path in kept), "the archive has no copy of it")
    return warning("pgn_file", f"is PGN, which sigmaconv does not read; {where}")


def _why_not(record: FileRecord, folder: Folder, name: str, source: str) -> Problem:
    if record.status == "failed" and record.needs_attention:
        return losses(record.problems)[0]
    reason = "the archive has neither its original nor its JSON whole, so it was not read"
    for output in record.outputs_in("pgn"):
        if folder.file(output.path).exists():
            reason += f", but it has {path_of(name, ('', output.path))}"
    return loss("needs_source", f"{reason}; migrate the source {source} again, to JSON")


def _unlisted(folder: Folder, catalogue: Catalogue, name: str) -> Iterator[Problem]:
    """Yield a warning if the folder has files that no entry lists, which may hold games too."""
    listed = {output.path for record in catalogue.entries.values() for output in record.outputs}
    paths = [*folder.checksums.keys() - listed, *foreign_files(folder, files_in(folder.path))]
    if paths := sorted(p for p in paths if not p.endswith((*REPORTS, ".DS_Store"))):
        reason = f"did not read {counted(len(paths), 'file')} that its catalogue does not list"
        yield in_file(name, warning("not_listed", f"{reason}, such as {paths[0]}"))
