"""A disk's sectors: the volumes on it, their files, and what is left over."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Literal

from sigmaconv.containers.disks import hfs, iso9660, partitions, unlisted
from sigmaconv.containers.disks.sectors import Sectors
from sigmaconv.containers.disks.volume import NAMES, DiskFile, Volume, total
from sigmaconv.containers.limits import Budget, gather
from sigmaconv.containers.members import Listing, Member, Unpacked, bad_copy, check_size, link
from sigmaconv.containers.spans import Span, subtract
from sigmaconv.model.macfile import MacFile
from sigmaconv.model.problems import losses, warning

SMALL_PARTITION = 2 << 20  # Formatters keep their drivers and settings in such.
TRASH = {"Trash", ".Trashes", "Network Trash Folder"}  # At the top of a volume.
HOME_TRASH = ".Trash"


def unpack(file: MacFile, budget: Budget) -> Listing | None:
    disk = Sectors(file.data)
    volumes, kind = _volumes(disk, budget)
    if not volumes:
        return None
    used = [span for volume in volumes for span in volume.used]
    return _listing(disk, volumes)._replace(kind=kind, used=used)


def read(disk: Sectors, budget: Budget) -> Listing:
    """The members of what is known to be a disk, whatever is on it."""
    whole = 0, disk.size
    volumes = _volumes(disk, budget)[0] or [unlisted.unknown(disk, whole)]
    rest = subtract([whole], (span for volume in volumes for span in volume.used))
    return _listing(disk, [*volumes, Volume(None, unlisted=list(rest))])


def _volumes(disk: Sectors, budget: Budget) -> tuple[list[Volume], str | None]:
    """The volumes, and what kind of disk they make."""
    if iso := iso9660.read(disk):
        budget.allow_for_disk()
    if table := partitions.read(disk):
        volumes, kind = list(_partitions(disk, table, budget, bool(iso))), "partitioned disk"
    else:
        volume = _volume(disk, (0, disk.size), budget)
        volumes, kind = ([volume], volume.file_system or "disk image") if volume else ([], "")
    if iso:
        # A hybrid CD lists the same bytes twice; HFS knows more about them.
        known = {file.place for volume in volumes for file in volume.files if file.place}
        others = [file for file in iso.files if file.place not in known]
        kind = "hybrid CD" if any(each.file_system for each in volumes) else "ISO 9660"
        volumes.append(iso._replace(files=others))
    return volumes, kind


def _volume(disk: Sectors, span: Span, budget: Budget) -> Volume | None:
    volume = unlisted.mfs(disk, span) or hfs.read(disk, span, budget)
    return volume and volume._replace(files=list(map(_marked_if_in_trash, volume.files)))


def _marked_if_in_trash(file: DiskFile) -> DiskFile:
    if TRASH.isdisjoint(file.folders[:1]) and HOME_TRASH not in file.folders:
        return file
    note = warning("in_trash", f"lay in the disk's Trash, in the folder {'/'.join(file.folders)}")
    return file._replace(problems=[*file.problems, note])


def _partitions(
    disk: Sectors, table: partitions.PartitionMap, budget: Budget, is_cd: bool
) -> Iterator[Volume]:
    volumes = []
    for span in table.volumes:
        if volume := _volume(disk, span, budget):
            volumes.append(volume)
        elif span in table.mac or (total([span]) > SMALL_PARTITION and not is_cd):
            volumes.append(unlisted.unknown(disk, span))
        elif not is_cd:  # There, it stands for the ISO 9660 side.
            yield Volume(None, unlisted=[span])
    for volume in volumes:
        folder = (volume.name or "untitled",) if len(volumes) > 1 else ()
        files = [file._replace(folders=folder + file.folders) for file in volume.files]
        yield volume._replace(files=files)
    spans = [*table.volumes, *table.free, *table.system]
    if table.is_whole:
        used = [(0, max((end for _, end in spans), default=0))]
        yield Volume(None, free=table.free, used=used)
        return
    cause = "the partition map is damaged, so a volume may be missing"
    problem = bad_copy("damaged_volume", cause)
    whole = [(0, disk.size)]
    elsewhere = list(subtract(whole, [*table.volumes, *table.free]))
    yield Volume(None, problems=[problem], unlisted=elsewhere, free=table.free, used=whole)


def _listing(disk: Sectors, volumes: list[Volume]) -> Listing:
    members = [_member(disk, volume, file) for volume in volumes for file in volume.files]
    files = (file for volume in volumes for file in volume.files)
    taken = [span for file in files for span in (*file.data.spans, *file.rsrc.spans)]
    unknown = [span for volume in volumes for span in volume.unlisted]
    free = [span for volume in volumes for span in volume.free]
    members += _leftovers(disk, "remains", unknown, taken)
    members += _leftovers(disk, "free", free, [*taken, *unknown])
    problems = [problem for volume in volumes for problem in volume.problems]
    return Listing(members, [*problems, *disk.damage([(0, disk.size)])])


def _leftovers(
    disk: Sectors, role: Literal["remains", "free"], spans: list[Span], taken: Iterable[Span]
) -> list[Member]:
    rest = subtract(spans, [*taken, *disk.blank]) if spans else ()
    spans = [(start, min(end, disk.size)) for start, end in rest if start < disk.size]
    name = NAMES[role]

    def read() -> Unpacked:
        return MacFile(name, gather(disk.pieces(spans))), ()

    return [Member((name,), read, total(spans), role)] if spans else []


def _member(disk: Sectors, volume: Volume, file: DiskFile) -> Member:
    if file.link:
        return link(file.path)._replace(volume=volume.name, file_system=volume.file_system)
    return Member(
        file.path,
        partial(_read, disk, file),
        size=total([*file.data.stored(disk.size), *file.rsrc.stored(disk.size)]),
        role="unopened" if losses(file.problems) else "file",
        volume=volume.name,
        file_system=volume.file_system,
        only_for_type=file.info.type if file.is_compressed else None,
    )


def _read(disk: Sectors, file: DiskFile) -> Unpacked:
    data_spans, rsrc_spans = file.data.stored(disk.size), file.rsrc.stored(disk.size)
    data, rsrc = gather(disk.pieces(data_spans)), b"".join(disk.pieces(rsrc_spans))
    return replace(file.info, data=data, rsrc=rsrc), [
        *check_size("data", len(data), file.data.size),
        *check_size("resource", len(rsrc), file.rsrc.size),
        *disk.damage([*data_spans, *rsrc_spans]),
        *file.problems,
    ]
