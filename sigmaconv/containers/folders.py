"""Files on disk: listing them, each with its sidecars, and reading them."""

import errno
import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from sigmaconv.containers import host, sidecars
from sigmaconv.containers.fields import composed
from sigmaconv.containers.members import UnopenedError, Unpacked
from sigmaconv.containers.sidecars import Names
from sigmaconv.model.macfile import MacFile
from sigmaconv.model.problems import Problem, SearchProgress, warning

_INNER_LINK = warning(
    "link", "is a link to something in this folder, which was read under its own name"
)
_DEAD_LINK = warning("link", "is a link to something that is not there")
_ARCHIVE = warning(
    "archive", "is an archive that sigmaconv made, and was passed over; name its folder to read it"
)
_ARCHIVE_MARKS = {".sigmaconv/journal.jsonl"}, {"manifest.json", "manifest.csv", "SHA256SUMS"}


class DiskEntry(NamedTuple):
    """One thing on disk, not yet read. It can be pickled, and walked on its own."""

    path: Path
    names: Names
    """The `path` of its entry."""
    sidecars: tuple["DiskEntry", ...] = ()
    """Files whose names suggest that they belong to this one; they are walked with it."""
    given: bool = False
    """It was asked for by name: it may be a link or a pipe, and an `OSError` is raised."""
    namesakes: tuple["DiskEntry", ...] = ()
    """The files of its input that bear its name, itself too, if one may be a lone fork."""
    passed_over: Problem | None = None
    """Why it is not read: it is an archive of ours, or a link to something else in the folder."""


def list_files(
    source: Path, *, skip: Path | None = None, progress: SearchProgress | None = None
) -> list[DiskEntry]:
    """A file, or all that is in a folder but for the folder `skip`, in the order of the walk."""
    if not stat.S_ISDIR(source.stat().st_mode):
        return [_given_file(source)]
    skipped = skip.stat() if skip and skip.is_dir() else None
    name = name_of(source)
    found = []
    for listed in _descend(DiskEntry(source, (name,)), skipped):
        found.append(listed)
        if progress:
            progress(len(found), str(listed.path))
    for archive in sorted(archives_among(each.names for each in found) - {(name,)}, reverse=True):
        found = [listed for listed in found if listed.names[: len(archive)] != archive]
        found.append(DiskEntry(source.joinpath(*archive[1:]), archive, passed_over=_ARCHIVE))
    paths = [listed.names for listed in found]
    groups = list(sidecars.group(paths))
    owners = {
        owner: found[owner]._replace(sidecars=tuple(found[other] for other in others))
        for owner, *others in groups
    }
    for alike in sidecars.namesakes(paths, groups).values():
        namesakes = tuple(owners[owner] for owner, *_ in alike)
        if any(map(_starts_as_a_fork, namesakes)):
            owners |= {owner: owners[owner]._replace(namesakes=namesakes) for owner, *_ in alike}
    return list(owners.values())


def name_of(source: Path) -> str:
    """Return what the paths in `source` start with, also if it is given as `.`."""
    return _absolute(source).name or "root"


def is_archive(folder: Path) -> bool:
    """Return whether a migration has written `folder`."""
    return any(all(os.path.lexists(folder / m) for m in marks) for marks in _ARCHIVE_MARKS)


def archives_among(paths: Iterable[Names]) -> set[Names]:
    """Return the folders that a migration has written, given the paths of all files."""
    ends = {mark.rpartition("/")[2] for marks in _ARCHIVE_MARKS for mark in marks}
    marked = {path for path in paths if path[-1] in ends}
    return {
        folder
        for folder in {path[:cut] for path in marked for cut in (-1, -2)}
        if any(all((*folder, *m.split("/")) in marked for m in marks) for marks in _ARCHIVE_MARKS)
    }


def read(listed: DiskEntry) -> Unpacked:
    path, name = listed.path, composed(listed.names[-1])
    if listed.passed_over:
        return MacFile(name, b""), [listed.passed_over]
    if not listed.given:
        if _is_dead_link(path):
            return MacFile(name, b""), [_DEAD_LINK]
        _check_is_plain(path)
    return host.read(path, name)


def _starts_as_a_fork(listed: DiskEntry) -> bool:
    with suppress(OSError, UnopenedError):
        _check_is_plain(listed.path)
        with listed.path.open("rb") as stream:
            return stream.read(4) in sidecars.FORK_STARTS
    return False


def _descend(top: DiskEntry, skipped: os.stat_result | None) -> Iterator[DiskEntry]:
    pending = _children(top)
    while pending:
        listed = pending.pop()
        try:
            status = listed.path.lstat()
            if _is_link(status):
                is_inner = _leads_into(listed.path, top.path)
                yield listed._replace(passed_over=_INNER_LINK if is_inner else None)
            elif not stat.S_ISDIR(status.st_mode):
                yield listed
            elif not (skipped and os.path.samestat(status, skipped)):
                pending += _children(listed)
        except OSError:
            yield listed  # Reading it will fail too, and its entry will say why.


def _children(folder: DiskEntry) -> list[DiskEntry]:
    """Last first, for a stack."""
    paths = sorted(folder.path.iterdir(), key=lambda path: path.name, reverse=True)
    return [DiskEntry(path, (*folder.names, path.name)) for path in paths]


def _is_link(status: os.stat_result) -> bool:
    junction = 0xA0000003  # Windows' own link to a folder.
    return stat.S_ISLNK(status.st_mode) or getattr(status, "st_reparse_tag", 0) == junction


def _leads_into(link: Path, folder: Path) -> bool:
    return link.exists() and link.resolve().is_relative_to(folder.resolve())


def _is_dead_link(path: Path) -> bool:
    """Return whether it leads nowhere. A target that we may not look at could well be there."""
    try:
        path.stat()
    except OSError as error:
        return error.errno in (errno.ENOENT, errno.ENOTDIR, errno.ELOOP) and _is_link(path.lstat())
    return False


def _check_is_plain(path: Path) -> None:
    status = path.lstat()
    if _is_link(status):
        raise UnopenedError("link", "is a link, which is not followed; name its target to read it")
    if stat.S_ISDIR(status.st_mode):
        next(path.iterdir(), None)  # Raises what kept it from being listed.
    if not stat.S_ISREG(status.st_mode):
        raise UnopenedError("special_file", "is a pipe, a socket or a device, which is not read")


def _given_file(path: Path) -> DiskEntry:
    """The file with its sidecars; a sidecar stands for the file that it belongs to."""
    whole = _absolute(path)
    owner = _owner_of(whole)
    if owner and _is_sidecar(whole) and owner.is_file():
        path = whole = owner
    places = [whole, whole.resolve()] if whole.is_symlink() else [whole]
    found = [sidecar for place in places for sidecar in _sidecars_of(place)]
    return DiskEntry(path, (whole.name,), tuple(found), given=True)


def _sidecars_of(path: Path) -> Iterator[DiskEntry]:
    for names in sidecars.candidates(path.parts):
        sidecar = _locate(names, near=path)
        # Of `Games` and `games`, only one owns `._games`.
        if sidecar and _owner_of(sidecar) == path and _is_sidecar(sidecar):
            shared = len(Path(os.path.commonpath([path, sidecar])).parts)
            yield DiskEntry(sidecar, sidecar.parts[shared:])


def _owner_of(sidecar: Path) -> Path | None:
    names = sidecars.owner_of(sidecar.parts)
    return _locate(names, near=sidecar) if names else None


def _locate(names: Names, near: Path) -> Path | None:
    """What lies at an absolute path, whatever the case of the names in which it leaves `near`."""
    path, shared = str(near), near.parts  # Text is many times quicker than `Path`.
    while names[: len(shared)] != shared:
        path, shared = os.path.dirname(path), shared[:-1]  # noqa: PTH120
    for name in names[len(shared) :]:
        folder = path.removesuffix(os.sep) + os.sep
        if not os.path.lexists(path := folder + name):
            try:
                changed = os.stat(folder).st_mtime_ns  # noqa: PTH116
                path = folder + _names_in(folder, changed)[sidecars.folded(name)]
            except (OSError, KeyError):
                return None
    return Path(path)


@lru_cache(maxsize=64)
def _names_in(folder: str, changed: int) -> dict[str, str]:
    """By their folded form. It is kept, since thousands of inputs may lie in one folder."""
    return {sidecars.folded(path.name): path.name for path in Path(folder).iterdir()}


def _is_sidecar(path: Path) -> bool:
    try:
        return sidecars.decode(path.parts, read(DiskEntry(path, path.parts))[0]) is not None
    except PermissionError:
        return os.path.lexists(path)  # It may well be one, and its entry will say so.
    except (OSError, UnopenedError):
        return False


def _absolute(path: Path) -> Path:
    """With the file's own name kept, even if it is a link."""
    return path.resolve() if path.name in ("", "..") else path.parent.resolve() / path.name
