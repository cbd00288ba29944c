"""A version 5 single game (`∑GM5`): one record, and no magic number to tell it by."""

from sigmaconv.formats.common.holes import is_padding
from sigmaconv.formats.common.records import Contents, Extent, Records
from sigmaconv.formats.v5.annotations import annotation_at
from sigmaconv.formats.v5.info import sound_until
from sigmaconv.formats.v5.record import LONGEST_INFO, SIZE_BYTES, block_size, moves_head
from sigmaconv.formats.v5.scan import RECORDS
from sigmaconv.model.macfile import MacFile

_LONGEST_FILE = 1 << 17


def is_game(file: MacFile) -> bool:
    """Its blocks add up to the file, padding aside, and it decodes."""
    data = file.data
    if not 0 < len(data) <= _LONGEST_FILE or data[0] > LONGEST_INFO >> 8:
        return False
    size = _size_of_blocks(data[:])
    if not size or size > len(data) or not is_padding(data[size:]):
        return False
    if size < len(data) and not any(RECORDS.scan(data, 0, size)):
        return False
    return all(game.status == "ok" for game in RECORDS.decode([_records(file).raw(0)]))


def is_damaged_game(file: MacFile) -> bool:
    """It starts with tags, which are sound as far as they go or the file does."""
    data = file.data[:LONGEST_INFO]
    info_size = block_size(data, 0)
    if len(file.data) > _LONGEST_FILE or info_size >= LONGEST_INFO:
        return False
    sound = sound_until(data, SIZE_BYTES, info_size)
    return sound > 4 * SIZE_BYTES and (sound == info_size or len(data) < info_size)


def read_game(file: MacFile, include_deleted: bool) -> Contents:
    return Contents("gm5", _records(file))


def _records(file: MacFile) -> Records:
    data = file.data[:_LONGEST_FILE]
    size = _size_of_blocks(data)
    if not size:  # Cut off, or damaged, before it can say how long it is.
        size = max(len(data), block_size(data, 0) + 2 * SIZE_BYTES)
    records = Records(RECORDS, data)
    records.add([Extent(0, size if is_padding(data[size:]) else len(data))])
    return records


def _size_of_blocks(data: bytes) -> int | None:
    moves_at = block_size(data, 0)
    head = moves_head(data, moves_at)
    if not head or not head.adds_up:
        return None
    end = moves_at + head.size
    # A whole sector of zeros where the comments would start cannot be told from padding.
    if is_padding(data[end:]):
        return end
    size = block_size(data, end)
    return end + size if annotation_at(data, end + SIZE_BYTES) else max(len(data), end + size)
