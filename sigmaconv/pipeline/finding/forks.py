"""Resource forks that lie near a version 4 collection, under no name that makes them sidecars."""

from collections.abc import Sequence
from dataclasses import replace

from sigmaconv.containers import Entry, sidecars
from sigmaconv.containers.walker import Namesakes
from sigmaconv.formats.v4 import files as v4
from sigmaconv.model.macfile import MacFile
from sigmaconv.model.problems import warning, with_option
from sigmaconv.model.text import counted, encodable


def adopt(entry: Entry, namesakes: Namesakes) -> Entry:
    """Give a collection without a map the one fork that fits; mark that fork, in its own turn."""
    if _lacks_map(entry):
        forks = _fitting_forks(entry, namesakes())
        return _with_fork(entry, *forks.popitem()) if len(forks) == 1 else entry
    if fork := _lone_map(entry):
        others = namesakes()
        for collection in filter(_lacks_map, others):
            fits = v4.left_out_by(fork.rsrc, collection.file.data) is not None
            if fits and len(_fitting_forks(collection, others)) == 1:
                return replace(entry, role="sidecar")
    return entry


def _lacks_map(entry: Entry) -> bool:
    return entry.role == "file" and v4.is_record(entry.file) and not v4.has_map(entry.file.rsrc)


def _lone_map(entry: Entry) -> MacFile | None:
    fork = sidecars.lone_fork(entry.file) if entry.role == "file" else None
    return fork if fork and v4.has_map(fork.rsrc) else None


def _fitting_forks(collection: Entry, others: Sequence[Entry]) -> dict[bytes, Entry]:
    """Return the forks whose map fits, by their bytes, so that two copies count as one."""
    return {
        fork.rsrc: replace(other, file=fork)
        for other in others
        if (fork := _lone_map(other))
        and v4.left_out_by(fork.rsrc, collection.file.data) is not None
    }


def _with_fork(collection: Entry, rsrc: bytes, lender: Entry) -> Entry:
    message = f"took its title and map from {encodable('/'.join(lender.path[1:]))}, which fits it"
    taken = warning("nearby_fork", message)
    if left_out := v4.left_out_by(rsrc, collection.file.data):
        message += f" but leaves out {counted(left_out, 'record')}: deleted, or else newer than it"
        taken = with_option(warning("nearby_fork", message), "include_deleted", "shows them")
    file = sidecars.merge(collection.file, replace(lender.file, name="", modified=None))
    problems = *collection.own_problems, *lender.own_problems, taken
    return replace(collection, file=file, own_problems=tuple(dict.fromkeys(problems)))
