"""Forks that lie beside their file, on systems that have no forks of their own.

A name only makes a file a candidate; what it holds decides.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from construct import ConstructError

from sigmaconv.containers import applesingle
from sigmaconv.containers.fields import composed
from sigmaconv.containers.members import ANOTHER_COPY, Entry, Unpacked
from sigmaconv.model.macfile import MacFile
from sigmaconv.model.problems import loss

Names = tuple[str, ...]

PREFIXES = ("._", "%")
SUFFIX = ".rsrc"
FINDER_INFO_FOLDER = ".finf"  # Basilisk II and SheepShaver.
RAW_FORK_FOLDERS = (".rsrc", "RESOURCE.FRK")  # The same two; a Mac writing to a DOS disk.
FOLDERS = (".AppleDouble", FINDER_INFO_FOLDER, *RAW_FORK_FOLDERS)
ZIP_FOLDER = "__MACOSX"  # The Finder's zips mirror the whole tree in it.


def candidates(path: Names) -> Iterator[Names]:
    """Where the sidecars of the absolute `path` would lie."""
    *folders, name = path
    for prefix in PREFIXES:
        yield (*folders, prefix + name)
    yield (*folders, name + SUFFIX)
    for folder in FOLDERS:
        yield (*folders, folder, name)
    for depth in range(1, len(path)):
        yield (*folders[:depth], ZIP_FOLDER, *folders[depth:], "._" + name)


def owner_of(path: Names) -> Names | None:
    """The file whose sidecar `path` would be: the reverse of `candidates`."""
    *folders, name = path
    if folders and folders[-1] in FOLDERS:
        return (*folders[:-1], name)
    if ZIP_FOLDER in folders and name.startswith("._"):
        folders.remove(ZIP_FOLDER)
    for prefix in PREFIXES:
        if name.startswith(prefix):
            return (*folders, name.removeprefix(prefix))
    return (*folders, name.removesuffix(SUFFIX)) if name.endswith(SUFFIX) else None


def group(paths: Sequence[Names]) -> Iterator[list[int]]:
    """Every index of `paths` once, in groups: a file, then its candidate sidecars."""
    keys = [tuple(map(composed, path)) for path in paths]
    index_of = {key: index for index, key in enumerate(keys)}
    groups = {index: [index] for index in range(len(keys))}
    # An owner's path is shorter than its sidecar's, so it is settled first.
    for index in sorted(groups, key=lambda index: len("/".join(keys[index]))):
        owner = index_of.get(owner_of(keys[index]) or ())
        if owner in groups:
            groups[owner] += groups.pop(index)
    return iter(groups.values())


def join(owner: Entry, others: Sequence[Entry]) -> list[Entry]:
    """`owner` with what its sidecars hold, then `others`, of which those are now marked."""
    rest = []
    for other in others:
        found = decode(other.path, other.file) if owner.role == other.role == "file" else None
        # A second resource fork that differs stays a file of its own, so that it is not lost.
        if found and len({owner.file.rsrc, found[0].rsrc} - {b""}) < 2:
            problems = (*owner.problems, *other.problems, *found[1])
            file = _merge(owner.file, found[0])
            owner = replace(owner, file=file, problems=tuple(dict.fromkeys(problems)))
            other = replace(other, role="sidecar")
        rest.append(other)
    return [owner, *rest]


def decode(path: Names, sidecar: MacFile) -> Unpacked | None:
    """What a sidecar says of its owner, or None if it is a file in its own right."""
    data, folder = sidecar.data, path[-2] if len(path) > 1 else None
    if sidecar.rsrc:
        return None
    if data[:4] in applesingle.DOUBLE_MAGIC:
        try:
            file, problems = applesingle.decode(data, name="")
        except ConstructError:
            cause = "the file beside it that holds its resource fork is damaged"
            return MacFile("", b""), [loss("damaged_sidecar", f"{cause}; {ANOTHER_COPY}")]
        return None if file.data else (file, problems)
    if folder == FINDER_INFO_FOLDER and 16 <= len(data) <= 32:
        finder = applesingle.FINDER_INFO.parse(data[:].ljust(32, b"\0"))
        return MacFile("", b"", type=finder.type, creator=finder.creator), []
    # The Resource Manager always starts a fork with the offset of its data, 256.
    if folder in RAW_FORK_FOLDERS or (path[-1].endswith(SUFFIX) and data[:4] == b"\0\0\1\0"):
        return MacFile("", b"", rsrc=data[:]), []
    return None


def _merge(file: MacFile, sidecar: MacFile) -> MacFile:
    return MacFile(
        sidecar.name or file.name,
        file.data,
        sidecar.rsrc or file.rsrc,
        sidecar.type or file.type,
        sidecar.creator or file.creator,
        sidecar.created or file.created,
        sidecar.modified or file.modified,
    )
