"""The guard of originals: no output replaces an input, or a Sigma file that we did not write."""

import os
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from sigmaconv import containers
from sigmaconv.formats.v5.writer import is_our_header
from sigmaconv.model.contents import Origin
from sigmaconv.pipeline.find import scan

_START = 2048


def why_protected(target: Path, inputs: Collection[Origin]) -> str | None:
    """Why a file that exists may not be replaced; None if it may.

    In a folder that is an input, an earlier output may be replaced.
    """
    if _is_one_of(target, inputs) or (_is_inside(target, inputs) and _holds_sigma_file(target)):
        return "is an input, and is never written to"
    with suppress(OSError), target.open("rb") as stream:
        start = stream.read(_START)
        # Text is not searched: an earlier output may be very long.
        if b"\0" in start and not is_our_header(start) and _holds_sigma_file(target):
            return "holds a Sigma Chess file that sigmaconv did not write, perhaps the only copy"
    return None


def _is_one_of(target: Path, origins: Collection[Origin]) -> bool:
    """Whether `target`, which exists, is one of these files or a fork beside one."""
    statuses = [origin for origin in origins if isinstance(origin, os.stat_result)]
    for origin in origins:
        if isinstance(origin, Path) and origin.is_file():
            [listed] = containers.list_files(origin)
            statuses += [each.path.stat() for each in (listed, *listed.sidecars)]
    return any(os.path.samestat(target.stat(), status) for status in statuses)


def _is_inside(target: Path, origins: Collection[Origin]) -> bool:
    folders = (origin for origin in origins if isinstance(origin, Path) and origin.is_dir())
    return any(target.resolve().is_relative_to(folder.resolve()) for folder in folders)


def _holds_sigma_file(path: Path) -> bool:
    return any(format for _, format in scan(path, include_deleted=False))
