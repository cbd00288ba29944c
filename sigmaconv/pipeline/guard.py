"""The files that no output may replace: the inputs, and Sigma files that we did not write."""

from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from sigmaconv.formats.v5 import writer
from sigmaconv.pipeline import find as finding
from sigmaconv.pipeline import inputs as origins
from sigmaconv.pipeline.inputs import Origin

_START = 2048


def why_protected(target: Path, inputs: Collection[Origin]) -> str | None:
    """Of a file that exists. In a folder that is an input, an earlier output may be replaced."""
    is_inside = origins.is_inside(target, inputs)
    if origins.is_one_of(target, inputs) or (is_inside and _holds_sigma_file(target)):
        return "is an input, and is never written to"
    with suppress(OSError), target.open("rb") as stream:
        start = stream.read(_START)
        # Text is not searched: an earlier output may be very long.
        if b"\0" in start and not writer.is_our_header(start) and _holds_sigma_file(target):
            return "holds a Sigma Chess file that sigmaconv did not write, perhaps the only copy"
    return None


def _holds_sigma_file(path: Path) -> bool:
    return any(format for _, format in finding.scan(path, include_deleted=False))
