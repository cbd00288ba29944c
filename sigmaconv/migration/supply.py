"""Where an entry's content can be had: in a source, as its kept original, or as its JSON."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from sigmaconv.containers import DiskEntry, Entry
from sigmaconv.migration.disk import sha256_of
from sigmaconv.migration.folder import Folder
from sigmaconv.migration.manifest import ORIGINALS, FileRecord
from sigmaconv.migration.names import Names
from sigmaconv.model.macfile import MacFile
from sigmaconv.pipeline.finding.find import SigmaFile, identify_all, sigma_file
from sigmaconv.pipeline.finding.match import Identified


class Supply(NamedTuple):
    kind: Literal["source", "original", "json"]
    file: DiskEntry
    """What it lies in."""
    path: Names = ()
    """The names that lead to it on a walk of `file`."""
    in_free_space: bool = False


class Found(NamedTuple):
    """A file that a run has met in a source."""

    record: FileRecord
    supply: Supply | None


def kept_supply(record: FileRecord, folder: Folder) -> Supply | None:
    """Return the entry's original or else its JSON, if the checksum holds."""
    name, whole = record.mac_name or "", {}
    for output in (*record.outputs_in(ORIGINALS), *record.outputs_in("json")):
        if output.sha256 and folder.is_whole(output.path):
            is_fork = output.path.rpartition("/")[2].startswith("._")
            listed = DiskEntry(folder.file(output.path), (f"._{name}" if is_fork else name,))
            whole["fork" if is_fork else output.format] = listed
    if ORIGINALS in whole and ("fork" in whole or not record.rsrc_sha256):
        sidecars = (whole["fork"],) if "fork" in whole else ()
        return Supply("original", whole[ORIGINALS]._replace(sidecars=sidecars))
    return Supply("json", whole["json"]) if "json" in whole else None


def fetch(wanted: Sequence[tuple[FileRecord, Supply]], *, hasty: bool) -> list[Identified | None]:
    """Return the content of entries that lie in one file on disk; None for one that has changed."""
    supplies = [supply for _, supply in wanted]
    kind, by_content = supplies[0].kind, dict[str, Identified]()
    for entry, match in identify_all(
        supplies[0].file,
        include_deleted=any(supply.in_free_space for supply in supplies),
        named=kind != "source",
        hasty=hasty,
        toward=[supply.path for supply in supplies] if kind == "source" else None,
    ):
        if kind == "json":
            return [Identified(entry, match) if match else None] * len(wanted)
        if match or entry.role == "file":
            rsrc = entry.file.rsrc
            content = sha256_of(entry.file.data) + (sha256_of(rsrc) if rsrc else "")
            by_content.setdefault(content, Identified(entry, match))
    found = ((record, by_content.get(record.content)) for record, _ in wanted)
    return [it if it and (it.match or not record.is_sigma) else None for record, it in found]


def as_file(record: FileRecord, fetched: Identified) -> MacFile:
    """Return the `fetched` forks with the entry's own facts: they may have come from a copy."""
    facts = record.type, record.creator, record.created, record.modified
    return MacFile(record.mac_name or "", fetched.entry.file.data, fetched.entry.file.rsrc, *facts)


def as_sigma_file(record: FileRecord, fetched: Identified, path: str = "") -> SigmaFile:
    """Return an entry as it was first found. Its problems name `path` as their file."""
    assert fetched.match
    is_json = fetched.match.format.name == "json"  # It holds the problems, and the games' `file`.
    entry = Entry(
        "free" if record.in_free_space else "file",
        as_file(record, fetched),
        (record.mac_name or "",),
        record.wrappers,
        volume=record.volume,
        own_problems=() if is_json else record.wrapper_problems,
        is_nameless=record.nameless or is_json,
    )
    return sigma_file(entry, fetched.match, path)
