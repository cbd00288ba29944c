"""Which of the files that were found are damaged copies, and what to read in their place."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from hashlib import sha256
from itertools import chain
from typing import NamedTuple

from sigmaconv.formats import table
from sigmaconv.formats.v5.copies import Copies, copies_among, seems_whole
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
    sets = [
        _by_content(alike)
        for (header, _), alike in by_header.items()
        if len(alike) > 1 and (parsed := parse_header(header)) and offsets_rise(parsed)
    ]
    # Identical files cannot mend each other, so sound ones are spared the replay.
    sets = [each for each in sets if len(each) > 1 or not seems_whole(_own_data(each[0][0]))]
    found = copies_among([[_own_data(first) for first, *_ in each] for each in sets])
    order = {id(file): place for place, file in enumerate(files)}
    return [group for pair in zip(sets, found, strict=True) for group in _groups(*pair, order)]


def _by_content(files: Sequence[SigmaFile]) -> list[list[SigmaFile]]:
    """Return the files with the identical ones together, of which only one is examined."""
    identical = defaultdict(list)
    for file in files:
        identical[sha256(_own_data(file)).digest()].append(file)
    return list(identical.values())


def _groups(
    identical: list[list[SigmaFile]], found: list[Copies], order: dict[int, int]
) -> Iterator[CopyGroup]:
    for copies in found:
        members = [identical[member.number] for member in copies.members]
        whole = members.pop(0)[0] if copies.has_whole_file else None
        damaged = tuple(sorted(chain(*members), key=lambda file: order[id(file)]))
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
