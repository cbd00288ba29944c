"""Sigma Chess 3 and 4: single games (`∑GMX`), and collections (`∑GCX`) of the same records."""

from io import BytesIO

from sigmaconv.formats.common import game_map
from sigmaconv.formats.common.fields import parse
from sigmaconv.formats.common.holes import is_padding, mend, unless_filler
from sigmaconv.formats.common.records import Extent, RawRecord, Records
from sigmaconv.formats.v4 import schema as v4
from sigmaconv.formats.v4.record import KNOWN_HEAD, declared_size, size_adds_up
from sigmaconv.formats.v4.record import RECORD_FORMAT as RECORD_FORMAT
from sigmaconv.model import formats
from sigmaconv.model.contents import Contents
from sigmaconv.model.game import HEADER_TEXTS, Header
from sigmaconv.model.macfile import Data, MacFile
from sigmaconv.model.problems import Problem, loss, with_option
from sigmaconv.model.text import counted

_MAP_START = v4.MAP_HEADER.sizeof()
_ANYWHERE = range(1 << 32)
_FROM_A_DAMAGED_FORK = LookupError, ValueError, AssertionError, OverflowError  # Out of `rsrcfork`.


def is_record(file: MacFile) -> bool:
    return file.data[: len(v4.MAGIC)] == v4.MAGIC


def is_collection(file: MacFile) -> bool:
    """Return whether it has a map, or the type code, or more than one record."""
    if has_map(file.rsrc):
        return True
    if not is_record(file):
        return False
    size = declared_size(file.data, 0)
    rest = file.data[size : size + 1] if size else b""
    return (
        file.type in formats.GCX.type_codes
        or file.data.find(v4.MAGIC, 1) > 0
        or rest == v4.MAGIC[:1]
    )


def read_game(file: MacFile, letters: bytes) -> Contents:
    records = Records(RECORD_FORMAT, file.data, letters)
    records.add([Extent(0, game_size(file))])
    return Contents(formats.GMX, records)


def game_size(file: MacFile) -> int:
    size = declared_size(file.data, 0)
    return size if size and not _goes_on(file.data, size) else len(file.data)


def _goes_on(data: Data, size: int) -> bool:
    """Whether a record is longer than the size that it gives, which is then wrong."""
    if is_padding(data, size):
        return False
    [game] = RECORD_FORMAT.decode([RawRecord(1, 0, size, data[:size])])
    return game.status != "ok" or KNOWN_HEAD.match(data, size) is not None


def collection_size(file: MacFile) -> int:
    """Return where its listed records end, with any that follow at once. It states no size."""
    data = file.data
    ends = (extent.end for extent in _listed(file.rsrc))
    end = max((end for end in ends if end <= len(data)), default=0)
    while data[end : end + len(v4.MAGIC)] == v4.MAGIC and (size := declared_size(data, end)):
        end += size + size % 2
    return end if end and not KNOWN_HEAD.match(data, end) else len(data)


def has_map(fork: bytes) -> bool:
    return v4.MAP_RESOURCE[0] in fork and bool(map_resource(fork))


def left_out_by(fork: bytes, data: Data) -> int | None:
    """Count the records of `data` that the map in `fork` leaves out; None if it does not fit."""
    listed = _listed(fork)
    for position, size in listed:
        record = data[position : position + size]
        if len(record) < size or not size_adds_up(record):
            return None
    positions = {extent.position for extent in listed}
    records = RECORD_FORMAT.scan(data, 0, len(data))
    return sum(extent.position not in positions for extent in records) if listed else None


def _listed(fork: bytes) -> list[Extent]:
    """The entries of the map, unchecked."""
    resource = map_resource(fork) if fork else b""
    header = parse(v4.MAP_HEADER, resource)
    count = header.game_count if header else 0
    return list(map(Extent, *game_map.columns(v4.MAP_ENTRY, resource, _MAP_START, count)))


def read_collection(file: MacFile, letters: bytes) -> Contents:
    records = Records(RECORD_FORMAT, file.data, letters)
    resource = map_resource(file.rsrc)
    header = parse(v4.MAP_HEADER, resource)
    if header is None or header.version != v4.MAP_VERSION:
        state = "damaged" if file.rsrc else "missing"
        why = f"the resource fork, which holds the title and the map, is {state}"
        return Contents(formats.GCX, records, problems=[game_map.scan_instead(records, why)])
    letters = unless_filler(letters, resource)
    texts, lost = zip(*(mend(header[name], letters) for name in HEADER_TEXTS), strict=True)
    problems = _read_map(resource, header.game_count, records)
    if any(lost):
        reason = "part of the title, author or description is lost"
        problems.insert(0, loss("damaged_header", reason))
    return Contents(formats.GCX, records, Header(*texts), problems)


def _read_map(resource: bytes, count: int, records: Records) -> list[Problem]:
    problems = []
    if not count and records.data and len(resource) > _MAP_START:
        if not any(resource[_MAP_START : _MAP_START + v4.MAP_ENTRY.sizeof()]):
            return [game_map.scan_instead(records, "the map is wiped")]
        uncounted = loss("bad_count", "the map has entries, but counts no games")
        problems.append(with_option(uncounted, "include_deleted", "shows the records"))
    positions, sizes = game_map.columns(v4.MAP_ENTRY, resource, _MAP_START, count)
    if len(positions) < count:
        why = f"the map claims {counted(count, 'game')}, but has {len(positions):,}"
        return [game_map.scan_instead(records, why)]
    records.dead_from = 0
    return problems + game_map.load_map(records, positions, sizes, _ANYWHERE, 0)


def map_resource(fork: bytes) -> bytes:
    """Return the resource with the header and the map; empty if none can be read."""
    import rsrcfork  # Only this format needs it.

    kind, number = v4.MAP_RESOURCE
    try:
        return rsrcfork.ResourceFile(BytesIO(fork))[kind][number].data_raw
    except (rsrcfork.api.InvalidResourceFileError, *_FROM_A_DAMAGED_FORK):
        return b""
