"""The guard of originals: no output alters an input, or a Sigma file that we did not write."""

import os
import stat
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from sigmaconv import containers
from sigmaconv.formats.v5.writer import is_our_header
from sigmaconv.model.checked import Origin
from sigmaconv.pipeline.finding.find import identify_all

_START = 2048
# By extension. An earlier output is not searched, as it may be very long, or one of thousands.
_OUTPUT_STARTS = {
    ".pgn": b'[Event "',
    ".json": b'{"',
    ".jsonl": b'{"',
    ".html": b"<!DOCTYPE",
    ".md": b"",
    ".svg": b"<svg",
}
_IS_AN_INPUT = "is an input, and is never written to"


def why_protected(target: Path | int, inputs: Collection[Origin]) -> str | None:
    """Why a file that exists may not be written to; None if it may.

    `target` is its path, or a descriptor that is open on it. In a folder that is an input, an
    earlier output may be replaced.
    """
    if isinstance(target, int):
        return _why_not_added_to(target, inputs)
    is_named = _is_one_of(target.stat(), inputs)
    if is_named or (_is_inside(target, inputs) and _may_hold_sigma_file(target)):
        return _IS_AN_INPUT
    if not os.access(target, os.R_OK):  # It could still be replaced.
        return "cannot be read, so it may be an original"
    with suppress(OSError), target.open("rb") as stream:
        start = stream.read(_START)
        is_an_output = is_our_header(start) or (
            b"\0" not in start and start.startswith(_OUTPUT_STARTS.get(target.suffix, ()))
        )
        if not is_an_output and _may_hold_sigma_file(target):
            return "may hold a Sigma Chess file that sigmaconv did not write, perhaps the only copy"
    return None


def _why_not_added_to(descriptor: int, inputs: Collection[Origin]) -> str | None:
    """An open file has something to lose only if it has content, as after a shell's `>>`."""
    status = os.fstat(descriptor)
    if not stat.S_ISREG(status.st_mode) or not status.st_size:
        return None
    if _is_one_of(status, inputs):
        return _IS_AN_INPUT
    for path in _likely_paths(descriptor, inputs):
        with suppress(OSError):
            if os.path.samestat(path.stat(), status):
                return why_protected(path, inputs)
    return None


def _likely_paths(descriptor: int, origins: Collection[Origin]) -> Iterator[Path]:
    """Linux tells a descriptor's path. Elsewhere it is looked for in the input folders."""
    yield Path(os.path.realpath(f"/proc/self/fd/{descriptor}"))
    for origin in origins:
        if isinstance(origin, Path) and origin.is_dir():
            for listed in containers.list_files(origin):
                yield from (each.path for each in (listed, *listed.sidecars))


def _is_one_of(target: os.stat_result, origins: Collection[Origin]) -> bool:
    """Whether `target` is one of these files or a fork beside one."""
    statuses = [origin for origin in origins if isinstance(origin, os.stat_result)]
    for origin in origins:
        if isinstance(origin, Path) and origin.is_file():
            [listed] = containers.list_files(origin)
            statuses += [each.path.stat() for each in (listed, *listed.sidecars)]
    return any(os.path.samestat(target, status) for status in statuses)


def _is_inside(target: Path, origins: Collection[Origin]) -> bool:
    folders = (origin for origin in origins if isinstance(origin, Path) and origin.is_dir())
    return any(target.resolve().is_relative_to(folder.resolve()) for folder in folders)


def _may_hold_sigma_file(path: Path) -> bool:
    """Return whether it is or holds one, or is an archive or a disk that cannot be looked into."""
    seen = identify_all(path, include_deleted=False)
    return any(match or entry.role == "unopened" for entry, match in seen)
