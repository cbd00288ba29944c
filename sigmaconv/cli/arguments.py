"""Arguments that several commands take."""

import os
import sys
from collections.abc import Iterable, Sequence
from functools import partial
from typing import BinaryIO, TextIO

import click

from sigmaconv.cli.options import option
from sigmaconv.model.errors import SigmaError
from sigmaconv.pipeline.finding.find import Input
from sigmaconv.pipeline.finding.inputs import origins_of
from sigmaconv.pipeline.finding.scripts import ALL_OTHERS
from sigmaconv.pipeline.writing.destination import check_stream
from sigmaconv.pipeline.writing.guard import why_protected

_MAX_JOBS_UNASKED = 8


def inputs(names: Iterable[str]) -> list[Input]:
    return [binary(sys.stdin) if name == "-" else name for name in names]


def with_wildcards_expanded(names: Iterable[str]) -> tuple[str, ...]:
    """The inputs that `names` stand for. Windows' shells leave `*` and `?` to the program."""
    return tuple(match for name in names for match in _matches(name))


def _matches(name: str) -> list[str]:
    if sys.platform == "win32" and {"*", "?"} & set(name.removeprefix("\\\\?\\")):
        import glob

        # Brackets are common in names, and no wildcards on Windows.
        if matches := glob.glob(name.replace("[", "[[]"), recursive=True):  # noqa: PTH207
            return sorted(matches, key=str.casefold)
        raise SigmaError(f"{name}: no file matches")
    return [name]


def check_standard_output(sources: Iterable[Input]) -> None:
    """Refuse to print into an original, as in `sigmaconv info x >> x`."""
    origins = [origin for source in sources for origin in origins_of(source)]
    if stream := getattr(sys.stdout, "buffer", None):
        check_stream(stream, partial(why_protected, inputs=origins))


def binary(stream: TextIO | None) -> BinaryIO:
    if stream is None:
        raise SigmaError("standard input or output is closed")
    return stream.buffer


def _codecs_by_name(
    context: click.Context, option: click.Parameter, values: Sequence[str]
) -> dict[str, str]:
    pairs = (value.rpartition("=") for value in values)
    return {name.strip() or ALL_OTHERS: codec.strip() for name, _, codec in pairs}


def _cores() -> int:
    usable = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    return min(usable or 1, _MAX_JOBS_UNASKED)


include_deleted = option(
    "--include-deleted",
    group="Reading",
    is_flag=True,
    help="Add the deleted games that still lie in the file.",
)
source_encodings = option(
    "--source-encoding",
    group="Reading",
    multiple=True,
    callback=_codecs_by_name,
    metavar="[NAME=]CODEC",
    help="The script of the text in Sigma's files, such as mac_cyrillic; or in the file NAME.",
)
jobs = click.option(
    "-j",
    "--jobs",
    type=click.IntRange(1, 61),  # Windows allows no more.
    default=_cores,
    metavar="N",
    help="Processes for large work; one for each core unless told.",
)
quiet = click.option("-q", "--quiet", is_flag=True, help="Print only errors and losses.")
verbose = click.option("-v", "--verbose", is_flag=True, help="List every problem, not only a few.")
