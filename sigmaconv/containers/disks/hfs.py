"""HFS, the Mac's file system from 1986 to 1998, and the headers of both it and HFS+."""

from sigmaconv.containers.disks import catalogue, hfsplus_schemas, unlisted
from sigmaconv.containers.disks import hfs_schemas as schemas
from sigmaconv.containers.disks.hfsplus import HfsPlusReader
from sigmaconv.containers.disks.sectors import Sectors
from sigmaconv.containers.disks.volume import SECTOR, Volume
from sigmaconv.containers.fields import mac_text
from sigmaconv.containers.limits import Budget
from sigmaconv.containers.spans import Span
from sigmaconv.model.problems import losses

HEADER_OFFSET = 2 * SECTOR  # From the volume's start; its spare lies as far from the end.


class HfsReader(catalogue.VolumeReader):
    FILE_SYSTEM = "HFS"
    CATALOGUE_RECORD = schemas.CATALOGUE_RECORD
    OVERFLOW_RECORD = schemas.OVERFLOW_RECORD

    def first_block(self) -> int:
        return self.start + int(self.header.first_block_sector) * SECTOR

    def own_spans(self) -> tuple[list[Span], list[Span]]:
        return [(self.start + self.header.bitmap_sector * SECTOR, self.end)], []

    def volume(self, budget: Budget) -> Volume:
        name = mac_text(self.header.name[: self.header.name_size])
        return super().volume(budget)._replace(name=name)


def read(disk: Sectors, span: Span, budget: Budget, *, wrapped: bool = False) -> Volume | None:
    """Read a volume by its header or, if that leaves files out, by the spare at its end."""
    start, end = span
    volumes = []
    for at, is_spare in (start + HEADER_OFFSET, False), (end - HEADER_OFFSET, True):
        reader = _reader(disk, start, at, is_spare)
        if not reader or (is_spare and end - reader.end > 2 * reader.block_size + 2048):
            continue  # Such a spare is a smaller image's, which lies at the end of this one.
        if reader.header.get("embedded_signature") == b"H+" and not wrapped:
            # Mac OS 8.1 to 9 put each HFS+ volume inside an HFS one that holds only a notice.
            inner = reader.span(reader.header.embedded_start, reader.header.embedded_count)
            volume = read(disk, inner, budget, wrapped=True) or unlisted.unknown(disk, span)
        else:
            volume = reader.volume(budget)
        volumes.append(volume._replace(used=[(start, _end(reader))]))
        if not losses(volume.problems):
            break
    return max(volumes, key=lambda volume: len(volume.files), default=None)


def _reader(disk: Sectors, start: int, at: int, is_spare: bool) -> catalogue.VolumeReader | None:
    sector = disk.padded(at, SECTOR) if at >= start else b""
    reader: catalogue.VolumeReader
    if sector.startswith(b"BD"):
        reader = HfsReader(disk, start, schemas.VOLUME_HEADER.parse(sector), is_spare)
    elif sector.startswith(hfsplus_schemas.SIGNATURES):
        reader = HfsPlusReader(disk, start, hfsplus_schemas.VOLUME_HEADER.parse(sector), is_spare)
    else:
        return None
    is_block_size = 0 < reader.block_size < 1 << 26 and not reader.block_size % SECTOR
    return reader if reader.header.block_count and is_block_size else None


def _end(reader: catalogue.VolumeReader) -> int:
    """Where the volume ends: two sectors on from its spare header, which is near its last block."""
    first = reader.end - (0 if isinstance(reader, HfsReader) else HEADER_OFFSET)
    places = range(first, min(first + reader.block_size, reader.disk.size), SECTOR)
    spares = (at for at in places if _reader(reader.disk, reader.start, at, True))
    return next(spares, first) + HEADER_OFFSET
