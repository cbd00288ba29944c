"""Damaged copies among the entries: of a whole file, or of each other."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from sigmaconv.migration.catalogue import as_duplicate
from sigmaconv.migration.manifest import FileRecord
from sigmaconv.migration.plan import Planner
from sigmaconv.migration.supply import as_sigma_file, fetch
from sigmaconv.model.problems import losses, warning
from sigmaconv.pipeline.finding.copies import copy_groups
from sigmaconv.pipeline.finding.find import SigmaFile
from sigmaconv.pipeline.finding.read import read


def may_be_a_damaged_copy(record: FileRecord) -> bool:
    return bool(record.header_sha256 and record.needs_attention and not record.duplicate_of)


def compared(
    records: Iterable[FileRecord], touched: Collection[str], planner: Planner
) -> Iterator[FileRecord]:
    """Yield each damaged copy as a `duplicate` of a whole one, or with those that it `mends_with`.

    Copies share a header, so only such files are read, and only if one of them was `touched`.
    """
    by_header = defaultdict(list)
    for record in records:
        if record.header_sha256 and not record.duplicate_of:
            by_header[record.header_sha256].append(record)
    for alike in by_header.values():
        is_news = len(alike) > 1 and any(record.source in touched for record in alike)
        if is_news and any(map(may_be_a_damaged_copy, alike)):
            yield from _compared({r.source: r for r in alike}, list(_files(alike, planner)))


def _compared(records: dict[str, FileRecord], files: list[SigmaFile]) -> Iterator[FileRecord]:
    for damaged, whole, mended in copy_groups(files):
        paths = [file.path for file in damaged]
        if whole and any(o.sha256 for o in records[whole.path].outputs):
            remark = warning("damaged_copy", f"is a damaged copy of {whole.path}, which is whole")
            yield from (as_duplicate(records[path], records[whole.path], remark) for path in paths)
        elif mended and _whole_games(mended) > max(map(_whole_games, damaged)):
            for path in paths:
                yield replace(records[path], mends_with=tuple(p for p in paths if p != path))


def _files(records: Iterable[FileRecord], planner: Planner) -> Iterator[SigmaFile]:
    """Yield those that are at hand, each with its entry's `source` as its path."""
    for record in records:
        if (supply := planner.supply_of(record)) and supply.kind != "json":
            with suppress(OSError):
                for fetched in filter(None, fetch([(record, supply)], hasty=False)):
                    yield as_sigma_file(record, fetched, record.source)


def _whole_games(file: SigmaFile) -> int:
    return sum(not losses(game.problems) for game in read(file).games())
