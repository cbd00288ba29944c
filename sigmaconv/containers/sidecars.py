"""Forks that lie beside their file, on systems that have no forks of their own.

A name only makes a file a candidate; what it holds decides.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from construct import ConstructError

from sigmaconv.containers import applesingle
from sigmaconv.containers.entry import Entry
from sigmaconv.containers.fields import composed, type_codes
from sigmaconv.containers.members import Unpacked, bad_copy
from sigmaconv.model.macfile import MacFile

Names = tuple[str, ...]

PREFIXES = ("._", "%")
SUFFIX = ".rsrc"
FINDER_INFO_FOLDER = ".finf"  # Basilisk II and SheepShaver.
RAW_FORK_FOLDERS = (".rsrc", "RESOURCE.FRK")  # The same two; a Mac writing to a DOS disk.
FOLDERS = (".AppleDouble", FINDER_INFO_FOLDER, *RAW_FORK_FOLDERS)
ZIP_FOLDER = "__MACOSX"  # The Finder's zips mirror the whole tree in it.
MAX_NAMESAKES = 256  # Each of them may have to be tried with each.

# The Resource Manager always starts a fork with the offset of its data, 256.
RAW_FORK_START = b"\0\0\1\0"
FORK_STARTS = (RAW_FORK_START, *applesingle.DOUBLE_MAGIC)

# What programs add to a fork's name: 7-Zip `:rsrc`, a Synology server `@SynoResource`, and so on.
_MARKS = re.compile(
    r"\A(?:\._|%)|[\W_](?:rsrc?|res|(?:syno|afp_|com\.apple\.)?resource(?:fork)?)\Z"
)


def folded(name: str) -> str:
    """Return a key that is equal for names that a Mac or a DOS disk would not tell apart."""
    return composed(name).casefold()


def bare_name(name: str) -> str:
    """Return a key that is equal for a file and for its fork, whatever program stored that."""
    return _MARKS.sub("", folded(name))


def _is_one_of(name: str, names: Sequence[str]) -> bool:
    return name.lower() in map(str.lower, names)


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
    if folders and _is_one_of(folders[-1], FOLDERS):
        return (*folders[:-1], name)
    if name.startswith("._"):
        folders = [folder for folder in folders if not _is_one_of(folder, [ZIP_FOLDER])]
    for prefix in PREFIXES:
        if name.startswith(prefix):
            return (*folders, name.removeprefix(prefix))
    return (*folders, name[: -len(SUFFIX)]) if name.lower().endswith(SUFFIX) else None


def group(paths: Sequence[Names]) -> Iterator[list[int]]:
    """Every index of `paths` once, in groups: a file, then its candidate sidecars."""
    owners = {index: owner for index, path in enumerate(paths) if (owner := owner_of(path))}
    wanted = {_folded_path(owner) for owner in owners.values()}
    exact, alike = {}, {}
    for index, path in enumerate(paths if owners else ()):
        if (key := _folded_path(path)) in wanted:
            exact[tuple(map(composed, path))] = alike[key] = index
    sidecars_of: dict[int, list[int]] = {}
    placed = set()
    # An owner's path is shorter than its sidecar's, so it is settled first.
    for index in sorted(owners, key=lambda index: len(_folded_path(paths[index]))):
        path = owners[index]
        found = exact.get(tuple(map(composed, path)), alike.get(_folded_path(path)))
        if found is not None and found not in placed:
            sidecars_of.setdefault(found, []).append(index)
            placed.add(index)
    owned = ([index, *sidecars_of.get(index, ())] for index in range(len(paths)))
    return (indexes for indexes in owned if indexes[0] not in placed)


def _folded_path(path: Names) -> str:
    return folded("\0".join(path))


def namesakes(paths: Sequence[Names], groups: Sequence[list[int]]) -> dict[str, list[list[int]]]:
    """The groups whose files share a `bare_name`, by that name."""
    by_name: dict[str, list[list[int]]] = {}
    for indexes in groups:
        by_name.setdefault(bare_name(paths[indexes[0]][-1]), []).append(indexes)
    return {name: alike for name, alike in by_name.items() if 1 < len(alike) <= MAX_NAMESAKES}


def lone_fork(file: MacFile) -> MacFile | None:
    """Return the fork and codes in `file`, if it is a resource fork without a data fork."""
    if file.rsrc or file.data[:4] not in FORK_STARTS:
        return None if file.data or not file.rsrc else file
    unpacked = decode((SUFFIX,), file)
    return unpacked[0] if unpacked and not unpacked[1] else None


def join(owner: Entry, others: Sequence[Entry]) -> list[Entry]:
    """Return `owner` with what its sidecars hold, then `others`, with the sidecars marked."""
    rest = []
    for other in others:
        found = decode(other.path, other.file) if owner.role == other.role == "file" else None
        # A second resource fork that differs stays a file of its own, so that it is not lost.
        if found and len({owner.file.rsrc, found[0].rsrc} - {b""}) < 2:
            problems = (*owner.own_problems, *other.own_problems, *found[1])
            file = merge(owner.file, found[0])
            owner = replace(owner, file=file, own_problems=tuple(dict.fromkeys(problems)))
            other = replace(other, role="sidecar")
        rest.append(other)
    return [owner, *rest]


def decode(path: Names, sidecar: MacFile) -> Unpacked | None:
    """What a sidecar says of its owner, or None if it is a file in its own right."""
    data, folder = sidecar.data, path[-2] if len(path) > 1 else ""
    if sidecar.rsrc:
        return None
    if data[:4] in applesingle.DOUBLE_MAGIC:
        try:
            file, problems = applesingle.decode(data, name="")
        except ConstructError:
            cause = "the file beside it that holds its resource fork is damaged"
            return MacFile("", b""), [bad_copy("damaged_sidecar", cause)]
        return None if file.data else (file, problems)
    if folder.lower() == FINDER_INFO_FOLDER and 16 <= len(data) <= 512:  # 32, and any padding.
        return MacFile("", b"", b"", *type_codes(data[:8])), []
    is_marked = path[-1].lower().endswith(SUFFIX) and data[:4] == RAW_FORK_START
    if is_marked or _is_one_of(folder, RAW_FORK_FOLDERS):
        return MacFile("", b"", rsrc=data[:]), []
    return None


def merge(file: MacFile, sidecar: MacFile) -> MacFile:
    """`file`, with all that `sidecar` knows of it."""
    return MacFile(
        sidecar.name or file.name,
        file.data,
        sidecar.rsrc or file.rsrc,
        sidecar.type or file.type,
        sidecar.creator or file.creator,
        sidecar.created or file.created,
        sidecar.modified or file.modified,
    )
