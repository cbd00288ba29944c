"""What HFS and HFS+ share: forks, folders and free space, read with as little trust as will do."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, ClassVar

from construct import ConstructError

from sigmaconv.containers.disks import hfs_schemas as schemas
from sigmaconv.containers.disks.btree import BTree
from sigmaconv.containers.disks.sectors import Sectors
from sigmaconv.containers.disks.volume import DiskFile, Fork, Volume, bits, runs, total
from sigmaconv.containers.limits import Budget, gather
from sigmaconv.containers.members import bad_copy
from sigmaconv.containers.spans import Span, subtract
from sigmaconv.model.macfile import MacFile
from sigmaconv.model.problems import Problem, loss, losses, warning

MAX_FOLDER_DEPTH = 100
MAX_BLOCKS = 1 << 28  # A terabyte, in the usual blocks. A larger bitmap is not read.
LOST_FOLDER = "(lost folder)"
NO_FORK = Fork()  # Most files have no resource fork, and share this one.

_UNCLAIMED = warning("unclaimed_blocks", "some blocks in use belong to no file; they were scanned")


class VolumeReader(ABC):
    """Reads a volume by one of its two headers."""

    FILE_SYSTEM: ClassVar[str]
    CATALOGUE_RECORD: ClassVar[Any]
    OVERFLOW_RECORD: ClassVar[Any]

    def __init__(self, disk: Sectors, start: int, header: Any, is_spare: bool) -> None:
        self.disk, self.start, self.header = disk, start, header
        self.is_spare = is_spare  # The spare header's counts are not kept up to date.
        self.block_size: int = header.block_size
        self.origin = self.first_block()
        self.end = self.span(0, header.block_count)[1]
        self._overflow: dict[tuple[int, int, int], list[tuple[int, int]]] = {}
        self._folders: dict[int, tuple[int, str]] = {}

    @abstractmethod
    def first_block(self) -> int:
        """Where block 0 lies."""

    @abstractmethod
    def own_spans(self) -> tuple[list[Span], list[Span]]:
        """Where the bitmap lies, and any other blocks that the volume keeps for itself."""

    def catalogue_records(self, records: Iterable[bytes]) -> Iterator[Any]:
        return parsed(self.CATALOGUE_RECORD, records)

    def attribute_spans(self, budget: Budget) -> list[Span]:
        """Return where the extended attributes lie that are too large for their tree."""
        return []

    def span(self, block: int, count: int) -> Span:
        start = self.origin + block * self.block_size
        return start, start + count * self.block_size

    def spans(self, file_id: int, extents: Any, fork: int = schemas.DATA_FORK) -> list[Span]:
        """Return where a fork lies: its first `extents`, and any more in the overflow tree."""
        spans: list[Span] = []
        blocks = 0
        while extents:
            for start, count in extents:
                blocks += count
                if max(start + count, blocks) > self.header.block_count:
                    return spans
                spans.append(self.span(start, count))
            # Each record is used once, so files that claim the same id cannot multiply the work.
            extents = self._overflow.pop((file_id, fork, blocks), None)
        return spans

    def volume(self, budget: Budget) -> Volume:
        budget.allow_for_disk()
        extents = self.spans(schemas.EXTENTS_ID, self.header.extents_extents)
        for record in parsed(self.OVERFLOW_RECORD, self.tree(extents, budget).records()):
            self._overflow[record.file_id, record.fork, record.first_block] = record.extents
        catalogue = self.spans(schemas.CATALOGUE_ID, self.header.catalogue_extents)
        tree = self.tree(catalogue, budget)
        files, records = self._list(tree, budget)
        problems = self._check(len(files), records, tree.stated_count)
        name = self._folders.get(schemas.ROOT_ID, (0, None))[1]
        volume = Volume(self.FILE_SYSTEM, name, files, problems)

        doubt = tree.has_blank_sector or records < (tree.stated_count or 0)
        return self._with_space(volume, [*extents, *catalogue], doubt, records, budget)

    def _with_space(
        self, volume: Volume, trees: list[Span], doubt: bool, records: int, budget: Budget
    ) -> Volume:
        """Mark the space that no file has as free, unless unlisted files may lie in it."""
        forks = [fork for file in volume.files for fork in (file.data, file.rsrc)]
        bitmap, own = self.own_spans()
        space, own = [(self.origin, self.end)], [*own, *trees]
        sound = not losses(volume.problems) and all(f.is_whole(self.disk.size) for f in forks)
        all_listed = volume._replace(free=list(subtract(space, own)))
        if sound and not doubt:
            return all_listed
        taken = [span for fork in forks for span in fork.spans]
        free = self._free_spans(bitmap, [*trees, *taken])
        if sound:  # A record can lose its forks and still count; then no file claims their blocks.
            own += self.attribute_spans(budget)
            if free is None or not any(subtract(space, [*free, *own, *taken])):
                return all_listed
            volume = volume._replace(problems=[self._missing() if volume.problems else _UNCLAIMED])
        if not records:  # Then nothing bears out what the header says of the layout.
            space, own = [(self.start, self.end)], []
        free = free or []
        return volume._replace(unlisted=list(subtract(space, [*free, *own])), free=free)

    def file(self, record: Any) -> DiskFile:
        """The file of a catalogue record, still without its folders."""
        body, name = record.body, record.key.name or "untitled"
        return DiskFile(
            (),
            MacFile(name, b"", b"", body.type, body.creator, body.created, body.modified),
            self._fork(body.id, body.data_size, body.data_extents, schemas.DATA_FORK),
            self._fork(body.id, body.rsrc_size, body.rsrc_extents, schemas.RSRC_FORK),
        )

    def _fork(self, file_id: int, size: int, extents: Any, which: int) -> Fork:
        return Fork(size, self.spans(file_id, extents, which)) if size or extents else NO_FORK

    def tree(self, spans: list[Span], budget: Budget) -> BTree:
        stored = Fork(self.disk.size, spans).stored(self.disk.size)
        budget.spend_bytes(total(stored))
        return BTree(Sectors(gather(self.disk.pieces(stored))))

    def _list(self, tree: BTree, budget: Budget) -> tuple[list[DiskFile], int]:
        """The files, and the number of sound records. A folder's thread also gives its name."""
        files, count = [], 0
        for record in self.catalogue_records(tree.records()):
            count += schemas.FOLDER <= record.kind <= schemas.FILE_THREAD
            key, body = record.key, record.body
            if record.kind == schemas.FILE:
                files.append((key.parent, self.file(record)))
                budget.check_members(len(files))
            elif record.kind == schemas.FOLDER:
                self._folders[body.id] = key.parent, key.name or "untitled"
            elif record.kind == schemas.FOLDER_THREAD:
                self._folders.setdefault(key.parent, (body.parent, body.name or "untitled"))
        paths = {parent: _path(parent, self._folders) for parent in {each for each, _ in files}}
        placed = (file._replace(folders=paths[parent]) for parent, file in files)
        return sorted(placed, key=lambda file: file.path), count

    def _check(self, files: int, records: int, stated_records: int | None) -> list[Problem]:
        """Hold what was found against the volume's count of files and the tree's of records."""
        stated_files = None if self.is_spare else self.header.file_count
        all_records = stated_records is not None and records >= stated_records
        cause = f"the {self.FILE_SYSTEM} catalogue is damaged"
        if stated_files is not None and files < stated_files:
            cause += f": it lists {files:,} of the volume's {stated_files:,} files"
            return [loss("damaged_volume", f"{cause}; try another image of the disk")]
        if not records or not (all_records or files == stated_files):
            return [self._missing()]
        if self.is_spare:
            cause = f"the {self.FILE_SYSTEM} volume header is damaged"
            return [warning("spare_header", f"{cause}; read its spare")]
        if not all_records:
            return [warning("damaged_catalogue", f"{cause}, but all its files were found")]
        return []

    def _missing(self) -> Problem:
        cause = f"the {self.FILE_SYSTEM} catalogue is damaged, so files may be missing"
        return bad_copy("damaged_volume", cause)

    def _free_spans(self, bitmap: list[Span], in_use: list[Span]) -> list[Span] | None:
        """What the bitmap says is free, if all else that is known agrees with it."""
        count = min(self.header.block_count, MAX_BLOCKS)
        stored = Fork((count + 7) // 8, bitmap).stored(self.disk.size)
        blocks = bits(b"".join(self.disk.pieces(stored)))[:count]
        if not in_use or any(subtract(in_use, runs(blocks, "1", self.origin, self.block_size))):
            return None
        if not self.is_spare and blocks.count("0") != self.header.free_blocks:
            return None
        return runs(blocks, "0", self.origin, self.block_size)


def parsed(schema: Any, records: Iterable[bytes]) -> Iterator[Any]:
    """Yield the records that parse. The counts will show that any others were left out."""
    for record in records:
        with suppress(ConstructError):
            yield schema.parse(record)


def _path(folder: int, folders: dict[int, tuple[int, str]]) -> tuple[str, ...]:
    names: dict[int, str] = {}
    while folder != schemas.ROOT_ID:
        if folder not in folders or folder in names or len(names) == MAX_FOLDER_DEPTH:
            return (LOST_FOLDER, *reversed(names.values()))
        parent, names[folder] = folders[folder]
        folder = parent
    return tuple(reversed(names.values()))
