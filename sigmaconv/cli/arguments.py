"""Arguments that several commands take."""

import os
import sys
from collections.abc import Iterable
from typing import BinaryIO, TextIO

import click

from sigmaconv.errors import SigmaError
from sigmaconv.finding import Input

_MOST_JOBS_UNASKED = 8


def inputs(names: Iterable[str]) -> list[Input]:
    return [binary(sys.stdin) if name == "-" else name for name in names]


def binary(stream: TextIO | None) -> BinaryIO:
    if stream is None:
        raise SigmaError("standard input or output is closed")
    return stream.buffer


def _cores() -> int:
    usable = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    return min(usable or 1, _MOST_JOBS_UNASKED)


include_deleted = click.option(
    "--include-deleted", is_flag=True, help="Add the deleted games that still lie in the file."
)
encoding = click.option(
    "--encoding",
    default="utf-8",
    metavar="CODEC",
    help="PGN's encoding: utf-8 unless told; latin-1 for old programs.",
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
