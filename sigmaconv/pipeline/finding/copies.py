"""Which of the files that were found are damaged copies, and what to read in their place."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from hashlib import sha256
from itertools import chain
from typing import NamedTuple

from sigmaconv.formats import table
from sigmaconv.formats.v5.copies import copies_among
from sigmaconv.formats.v5.files import MAP_START, offsets_rise, parse_header
from sigmaconv.model.macfile import Data
from sigmaconv.model.problems import Problem, in_file, warning, without_code
from sigmaconv.pipeline.finding.find import SigmaFile
from sigmaconv.pipeline.finding.match import Match, start_of


class CopyGroup(NamedTuple):
    """Damaged copies of one version 5 collection, with either a whole copy or a mended one."""

    damaged: tuple[SigmaFile, ...]
    """In the order given."""
    whole: SigmaFile | None
    """A copy whose games are all whole, so that `damaged` can be passed over."""
    mended: SigmaFile | None
    """Else `damaged` as one file, with the path, facts and wrappers' problems of the first."""


def without_damaged_copies(files: Sequence[SigmaFile]) -> tuple[list[SigmaFile], list[Problem]]:
    """Return the files to read, and the problems of those that are passed over.

    Copies that mend each other become one file, in the place of the first.
    """
    # By identity, since two inputs without a name can be equal.
    in_place_of: dict[int, list[SigmaFile]] = {}
    problems: list[Problem] = []
    for damaged, whole, mended in copy_groups(files):
        in_place_of |= {id(file): [] for file in damaged}
        if mended:
            in_place_of[id(damaged[0])] = [replace(mended, problems=_of_mended(damaged))]
        elif whole:
            problems += (problem for file in damaged for problem in _of_passed_over(file, whole))
    return [each for file in files for each in in_place_of.get(id(file), [file])], problems


def _of_passed_over(file: SigmaFile, whole: SigmaFile) -> list[Problem]:
    """Return a warning, and the losses of the disk around `file`, where others may be missing."""
    reason = (
        f"is a damaged copy of {whole.path or 'another input'}, which is whole and was read instead"
    )
    around = [problem for problem in file.problems if problem.file != file.path]
    return [*around, in_file(file.path, warning("damaged_copy", reason))]


def _of_mended(damaged: Sequence[SigmaFile]) -> tuple[Problem, ...]:
    first, second, *more = damaged
    others = f"{second.path or 'another input'}{f' and {len(more):,} more' if more else ''}"
    reason = f"is a damaged copy of {others}; they were read as one, each game from the best"
    # Whatever is still cut off, the reader will tell.
    of_wrappers = without_code((each for file in damaged for each in file.problems), "short_fork")
    return *dict.fromkeys(of_wrappers), in_file(first.path, warning("mended", reason))


def copy_groups(files: Sequence[SigmaFile]) -> list[CopyGroup]:
    """Return the groups among `files` in which a copy is passed over or mended."""
    by_header: dict[tuple[bytes, bool], list[SigmaFile]] = defaultdict(list)
    for file in files:
        # Any move of a mangled file may be wrong, so it proves nothing.
        if file._match.reader is table.GC5 and not file._match.is_mangled:
            # A deleted file must not stand in for a live one: its games are marked as deleted.
            by_header[file.data[:MAP_START], file.deleted].append(file)
    return [
        group
        for (header, _), alike in by_header.items()
        if len(alike) > 1 and (parsed := parse_header(header)) and offsets_rise(parsed)
        for group in _groups_among(alike)
    ]


def _groups_among(files: Sequence[SigmaFile]) -> Iterator[CopyGroup]:
    """Yield the groups among files with one header. Of identical files, only one is examined."""
    by_content: dict[bytes, list[int]] = defaultdict(list)
    for index, file in enumerate(files):
        by_content[sha256(_own_data(file)).digest()].append(index)
    identical = list(by_content.values())
    for copies in copies_among([_own_data(files[first]) for first, *_ in identical]):
        indices = [identical[member.number] for member in copies.members]
        whole = files[indices.pop(0)[0]] if copies.has_whole_file else None
        damaged = tuple(files[index] for index in sorted(chain.from_iterable(indices)))
        if whole and damaged:
            yield CopyGroup(damaged, whole, None)
        elif len(damaged) > 1:
            origins = tuple(dict.fromkeys(each for file in damaged for each in file._origins))
            codec = next((file._codec for file in damaged if file._codec), None)
            mended = replace(damaged[0], data=copies.mended(), _match=Match(table.GC5))
            yield CopyGroup(damaged, None, replace(mended, _origins=origins, _codec=codec))


def _own_data(file: SigmaFile) -> Data:
    """Return the bytes of `file`, without any other file that is joined to it."""
    size = file._match.size
    return file.data if size is None else start_of(file, size).data
