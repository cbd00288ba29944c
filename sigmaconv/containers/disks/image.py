"""A disk's sectors: the volumes on it, their files, and what is left over."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from sigmaconv.containers.disks import hfs, iso9660, partitions, unlisted
from sigmaconv.containers.disks.volume import DiskFile, Span, Volume, leftovers, subtract
from sigmaconv.containers.limits import Budget, gather
from sigmaconv.containers.members import ANOTHER_COPY, Listing, Member, Unpacked, check_size
from sigmaconv.model.macfile import MacFile
from sigmaconv.model.problems import Problem, loss

Damage = Callable[[Sequence[Span]], list[Problem]]
"""What the image's own checksums say about some of its bytes."""


def unpack(file: MacFile, budget: Budget) -> Listing | None:
    image = memoryview(file.data)
    volumes, kind = _volumes(image)
    if not volumes:
        return None
    end = hfs.end_of(image) if kind == "HFS" else None
    return _listing(image, volumes, lambda _: [])._replace(kind=kind, end=end)


def read(image: memoryview, damage: Damage = lambda _: []) -> Listing:
    """The members of what is known to be a disk, whatever is on it."""
    volumes, _ = _volumes(image)
    return _listing(image, volumes or [unlisted.unknown((0, len(image)))], damage)


def _volumes(image: memoryview) -> tuple[list[Volume], str | None]:
    """The volumes, and what kind of disk they make."""
    whole = 0, len(image)
    if table := partitions.read(image):
        volumes, kind = list(_partitions(image, table)), "partitioned disk"
    elif bytes(image[512:520]) == b"EFI PART":
        return [unlisted.unknown(whole, "a disk with a GUID partition table")], None
    else:
        volume = _volume(image, whole)
        volumes, kind = ([volume], volume.file_system or "disk image") if volume else ([], "")
    if iso := iso9660.read(image):
        # A hybrid CD lists the same bytes twice; HFS knows more about them.
        known = {file.place for volume in volumes for file in volume.files if file.place}
        others = [file for file in iso.files if file.place not in known]
        kind = "hybrid CD" if volumes else "ISO 9660"
        volumes.append(iso._replace(files=others))
    return volumes, kind


def _volume(image: memoryview, span: Span) -> Volume | None:
    return unlisted.hfs_plus(image, span) or unlisted.mfs(image, span) or hfs.read(image, span)


def _partitions(image: memoryview, table: partitions.PartitionMap) -> Iterator[Volume]:
    for span in table.volumes:
        volume = _volume(image, span) or unlisted.unknown(span)
        if len(table.volumes) > 1:
            folder = volume.name or "untitled"
            files = [file._replace(folders=(folder, *file.folders)) for file in volume.files]
            volume = volume._replace(files=files)
        yield volume
    rest = Volume(None, free=table.free)
    if not table.is_whole:
        cause = "the partition map is damaged, so a volume may be missing"
        elsewhere = list(subtract([(0, len(image))], [*table.volumes, *table.free]))
        problem = loss("damaged_volume", f"{cause}; {ANOTHER_COPY}")
        rest = rest._replace(problems=[problem], unlisted=elsewhere)
    yield rest


def _listing(image: memoryview, volumes: list[Volume], damage: Damage) -> Listing:
    members = [_member(image, volume, file, damage) for volume in volumes for file in volume.files]
    files = [file for volume in volumes for file in volume.files]
    taken = [span for file in files for span in (*file.data.spans, *file.rsrc.spans)]
    unknown = [span for volume in volumes for span in volume.unlisted]
    free = [span for volume in volumes for span in volume.free]
    if pieces := _pieces(image, subtract(unknown, taken)):
        members.append(leftovers("remains", pieces))
    if pieces := _pieces(image, subtract(free, [*taken, *unknown])):
        members.append(leftovers("free", pieces))
    problems = [problem for volume in volumes for problem in volume.problems]
    return Listing(members, [*problems, *damage([(0, len(image))])])


def _pieces(image: memoryview, spans: Iterator[Span]) -> list[memoryview]:
    return [image[start:end] for start, end in spans if start < len(image)]


def _member(image: memoryview, volume: Volume, file: DiskFile, damage: Damage) -> Member:
    return Member(
        (*file.folders, file.info.name),
        partial(_read, image, file, damage),
        size=sum(map(len, [*file.data.pieces(image), *file.rsrc.pieces(image)])),
        volume=volume.name,
        file_system=volume.file_system,
    )


def _read(image: memoryview, file: DiskFile, damage: Damage) -> Unpacked:
    data, rsrc = gather(file.data.pieces(image)), b"".join(file.rsrc.pieces(image))
    problems = check_size("data", len(data), file.data.size)
    problems += check_size("resource", len(rsrc), file.rsrc.size)
    problems += damage([*file.data.spans, *file.rsrc.spans])
    return replace(file.info, data=data, rsrc=rsrc), problems
