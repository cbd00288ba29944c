"""HFS, the Mac's file system from 1986 to 1998, read with as little trust as will do."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from construct import ConstructError

from sigmaconv.containers.disks import btree, unlisted
from sigmaconv.containers.disks import hfs_schemas as schemas
from sigmaconv.containers.disks.volume import (
    SECTOR,
    DiskFile,
    Fork,
    Span,
    Volume,
    bits,
    runs,
    subtract,
)
from sigmaconv.containers.fields import mac_text
from sigmaconv.containers.members import ANOTHER_COPY
from sigmaconv.model.macfile import MacFile
from sigmaconv.model.problems import Problem, loss, losses, warning

MAX_FOLDER_DEPTH = 100
LOST_FOLDER = "(lost folder)"


def read(image: memoryview, span: Span) -> Volume | None:
    """By the volume header or, if that leaves files out, by its spare at the end of the disk."""
    start, end = span
    volumes = []
    for at, is_spare in (start + 2 * SECTOR, False), (end - 2 * SECTOR, True):
        header = _header(image, at) if at >= start else None
        if not header:
            continue
        reader = _Reader(image, start, header, is_spare)
        if is_spare and end - reader.span(0, header.block_count)[1] > 2 * header.block_size + 2048:
            continue  # It belongs to a smaller image, which happens to lie at the end of this one.
        if header.embedded_signature == b"H+":
            embedded = reader.span(header.embedded_start, header.embedded_count)
            return unlisted.hfs_plus(image, embedded) or unlisted.unknown(span, "an HFS+ volume")
        volumes.append(reader.volume())
        if not losses(volumes[-1].problems):
            break
    return max(volumes, key=lambda volume: len(volume.files), default=None)


def end_of(image: memoryview) -> int | None:
    """Where the volume that starts `image` ends: two sectors on from its spare header."""
    if not (header := _header(image, 2 * SECTOR)):
        return None
    _, blocks_end = _Reader(image, 0, header, is_spare=False).span(0, header.block_count)
    places = range(blocks_end, blocks_end + header.block_size, SECTOR)
    return next((at + 2 * SECTOR for at in places if _header(image, at)), None)


def _header(image: memoryview, at: int) -> Any:
    sector = bytes(image[at : at + SECTOR])
    if len(sector) < schemas.VOLUME_HEADER.sizeof() or sector[:2] != b"BD":
        return None
    header = schemas.VOLUME_HEADER.parse(sector)
    sane = (
        header.block_count and 0 < header.block_size < 1 << 26 and header.block_size % SECTOR == 0
    )
    return header if sane else None


def _parsed(schema: Any, records: Iterable[bytes]) -> Iterator[Any]:
    """Damaged records are left out; the counts will show that."""
    for record in records:
        with suppress(ConstructError):
            yield schema.parse(record)


class _Reader:
    def __init__(self, image: memoryview, start: int, header: Any, is_spare: bool) -> None:
        self.image, self.start, self.header = image, start, header
        self.is_spare = is_spare  # The spare header's counts are not kept up to date.
        self.first_block = start + header.first_block_sector * SECTOR
        self.overflow: dict[tuple[int, int, int], Any] = {}

    def span(self, block: int, count: int) -> Span:
        start = self.first_block + block * self.header.block_size
        return start, start + count * self.header.block_size

    def volume(self) -> Volume:
        header = self.header
        extents = self._fork(schemas.EXTENTS_ID, header.extents_size, header.extents_extents)
        for record in _parsed(schemas.OVERFLOW_RECORD, self._tree(extents).records):
            self.overflow[record.file_id, record.fork, record.first_block] = record.extents
        catalogue = self._fork(
            schemas.CATALOGUE_ID, header.catalogue_size, header.catalogue_extents
        )
        tree = self._tree(catalogue)
        records = list(_parsed(schemas.CATALOGUE_RECORD, tree.records))
        records = [record for record in records if 1 <= record.kind <= 4]
        folders = _folders(records)
        files = [self._file(each, folders) for each in records if each.kind == schemas.FILE]
        files.sort(key=lambda file: (*file.folders, file.info.name))
        problems = self._check(len(files), len(records), tree.stated_count)
        name = mac_text(header.name[: header.name_size])
        volume = Volume("HFS", name, files, problems)

        forks = [fork for file in files for fork in (file.data, file.rsrc)]
        trees = [*extents.spans, *catalogue.spans]
        space = [self.span(0, header.block_count)]
        if not losses(problems) and all(fork.is_whole(self.image) for fork in forks):
            return volume._replace(free=list(subtract(space, trees)))
        free = self._free_spans([*trees, *(span for fork in forks for span in fork.spans)])
        if not records:  # Then nothing bears out what the header says of the layout.
            space = [(self.start, space[0][1])]
        return volume._replace(unlisted=list(subtract(space, free)), free=free)

    def _fork(self, file_id: int, size: int, extents: Any, which: int = schemas.DATA_FORK) -> Fork:
        """The first three extents come with the file, any others from the overflow tree."""
        spans: list[Span] = []
        blocks = 0
        while extents and extents[0].count:
            for extent in extents:
                blocks += extent.count
                if max(extent.start + extent.count, blocks) > self.header.block_count:
                    return Fork(size, spans)
                if extent.count:
                    spans.append(self.span(extent.start, extent.count))
            # Each record is used once, so files that claim the same id cannot multiply the work.
            extents = self.overflow.pop((file_id, which, blocks), None)
        return Fork(size, spans)

    def _tree(self, fork: Fork) -> btree.Tree:
        within_reason = fork._replace(size=min(fork.size, len(self.image)))
        return btree.read(b"".join(within_reason.pieces(self.image)))

    def _file(self, record: Any, folders: dict[int, tuple[int, str]]) -> DiskFile:
        body = record.body
        name = mac_text(record.key.name) or "untitled"
        return DiskFile(
            _path(record.key.parent, folders),
            MacFile(name, b"", b"", body.type, body.creator, body.created, body.modified),
            self._fork(body.id, body.data_size, body.data_extents),
            self._fork(body.id, body.rsrc_size, body.rsrc_extents, schemas.RSRC_FORK),
        )

    def _check(self, files: int, records: int, stated_records: int | None) -> list[Problem]:
        """Hold what was found against the volume's count of files and the tree's of records."""
        stated_files = None if self.is_spare else self.header.file_count
        all_records = stated_records is not None and records >= stated_records
        cause = "the HFS catalogue is damaged"
        if stated_files is not None and files < stated_files:
            cause += f": it lists {files:,} of the volume's {stated_files:,} files"
            return [loss("damaged_volume", f"{cause}; try another image of the disk")]
        if not records or not (all_records or files == stated_files):
            return [loss("damaged_volume", f"{cause}, so files may be missing; {ANOTHER_COPY}")]
        if self.is_spare:
            return [warning("spare_header", "the HFS volume header is damaged; read its spare")]
        if not all_records:
            return [warning("damaged_catalogue", f"{cause}, but all its files were found")]
        return []

    def _free_spans(self, in_use: list[Span]) -> list[Span]:
        """What the bitmap says is free, if all else that is known agrees with it."""
        header = self.header
        at = self.start + header.bitmap_sector * SECTOR
        blocks = bits(self.image[at : at + (header.block_count + 7) // 8])[: header.block_count]
        used = runs(blocks, "1", self.first_block, header.block_size)
        if not in_use or any(subtract(in_use, used)):
            return []
        if not self.is_spare and blocks.count("0") != header.free_blocks:
            return []
        return runs(blocks, "0", self.first_block, header.block_size)


def _folders(records: list[Any]) -> dict[int, tuple[int, str]]:
    """Each folder's parent and name, by id. Both its record and its thread give them."""
    folders = {}
    for record in records:
        if record.kind == schemas.FOLDER:
            folders[record.body.id] = record.key.parent, mac_text(record.key.name)
        elif record.kind == schemas.FOLDER_THREAD:
            folders.setdefault(record.key.parent, (record.body.parent, mac_text(record.body.name)))
    return folders


def _path(folder: int, folders: dict[int, tuple[int, str]]) -> tuple[str, ...]:
    names: dict[int, str] = {}
    while folder != schemas.ROOT_ID:
        if folder not in folders or folder in names or len(names) == MAX_FOLDER_DEPTH:
            return (LOST_FOLDER, *reversed(names.values()))
        parent, names[folder] = folders[folder]
        folder = parent
    return tuple(reversed(names.values()))
