"""The files of version 5: a collection (`∑GC5`), and a single game (`∑GM5`).

A collection is a header, a map and records. A single game is one record.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import compress, takewhile
from operator import add
from typing import Any

from sigmaconv.formats.common import game_map
from sigmaconv.formats.common.fields import offset_of, parse
from sigmaconv.formats.common.holes import CONTROLS, is_padding, mend_field, unless_filler
from sigmaconv.formats.common.records import Extent, RecordFormat, Records
from sigmaconv.formats.v5 import schema as v5
from sigmaconv.formats.v5.annotations import annotation_at
from sigmaconv.formats.v5.info import LONGEST_INFO, are_sound, sound_until
from sigmaconv.formats.v5.moves import SIZE_BYTES, block_size, head_at
from sigmaconv.formats.v5.record import decode_records, decode_tags, is_annotated, sizes_add_up
from sigmaconv.formats.v5.scan import record_at, scan
from sigmaconv.model import formats
from sigmaconv.model.contents import Contents
from sigmaconv.model.errors import FormatError
from sigmaconv.model.game import HEADER_TEXTS, Header
from sigmaconv.model.macfile import Data, MacFile
from sigmaconv.model.problems import Problem, loss, warning
from sigmaconv.model.text import counted

RECORD_FORMAT = RecordFormat(decode_records, decode_tags, scan, sizes_add_up, is_annotated)
"""Both readers only say where the records lie; these functions decode them on demand."""

MAGIC = v5.HEADER.version.build(v5.VERSION)
MAP_START = v5.HEADER.sizeof()
_ENTRY = v5.MAP_ENTRY.sizeof()
_LONGEST_GAME_FILE = 1 << 17
_MAP_START_FIELD = v5.HEADER.map_start.build(MAP_START)
_MAP_START_OFFSET = offset_of(v5.HEADER, "map_start")
_COUNT_OFFSET = offset_of(v5.HEADER, "game_count")


def read_collection(file: MacFile, letters: bytes = b"") -> Contents:
    """Read the header and the map. The records are decoded later, by `record.decode_records`."""
    data = file.data
    header = parse_header(data)
    if header is None:
        raise FormatError(
            "it starts as a Sigma Chess collection does, "
            f"but is cut off after {counted(len(data), 'byte')}, before any game"
        )
    records = Records(RECORD_FORMAT, data, letters)
    model_header, problems = _header_texts(header, unless_filler(letters, data[:MAP_START]))
    if header.map_start == MAP_START or offsets_rise(header):
        problems += _read_map(header, records)
    else:
        problems.append(game_map.scan_instead(records, "the header and the map are destroyed"))
    return Contents(formats.GC5, records, model_header, problems)


def read_game(file: MacFile, letters: bytes) -> Contents:
    return Contents(formats.GM5, _one_record(file, letters))


def parse_header(data: Data, at: int = 0) -> Any:
    return _parsed_header(bytes(data[at : at + MAP_START]))


@lru_cache(maxsize=512)
def _parsed_header(start: bytes) -> Any:
    """Parse a header once: telling a file, sizing it and reading it each ask for it."""
    return parse(v5.HEADER, start)


def offsets_rise(header: Any) -> bool:
    """Whether each offset in a header is at least the one before, as in a sound file."""
    offsets = [header.map_end, header.records_start, header.records_end, header.file_size]
    return MAP_START <= header.map_end < v5.MAX_FILE_BYTES and offsets == sorted(offsets)


def collections_in(data: Data, first: int = 0) -> Iterator[Extent]:
    """Where each sound header starts, and the size that it claims for its file."""
    at = data.find(_MAP_START_FIELD, first + _MAP_START_OFFSET)
    while at >= 0:
        start = at - _MAP_START_OFFSET
        header = parse_header(data, start) if data[start : start + len(MAGIC)] == MAGIC else None
        if header and offsets_rise(header):
            yield Extent(start, header.file_size)
            at += _MAP_START_OFFSET
        at = data.find(_MAP_START_FIELD, at + 1)


def collection_size(file: MacFile) -> int:
    """Return its stated size, unless its map reaches further, or it was cut off and then joined."""
    data, header = file.data, parse_header(file.data)
    if not header or not offsets_rise(header) or header.file_size == len(data):
        return len(data)
    size: int = header.file_size
    for other in collections_in(data, MAP_START):
        # One that lies wholly inside is leftover memory, in the spare room of the map.
        if other.position < size and other.end >= min(size, len(data)):
            return other.position
    if is_padding(data, size):
        return len(data)
    records = Records(RECORD_FORMAT, data)
    _read_map(header, records)
    listed = (index not in records.recovered for index in range(len(records)))
    ends = compress(map(add, records.positions, records.sizes), listed)
    return max([size, *(end for end in ends if size < end <= len(data))])


def game_size(file: MacFile) -> int:
    """Where its last block ends, if its tags and moves are sound."""
    found = None if _fills_its_file(file.data) else record_at(file.data, 0)
    return found.size if found else len(file.data)


def _header_texts(header: Any, letters: bytes) -> tuple[Header, list[Problem]]:
    texts = {name: mend_field(header[name], letters) for name in HEADER_TEXTS}
    kept = {name: text for name, (text, _) in texts.items()}
    damaged = [name for name, (_, lost) in texts.items() if lost]
    if header.version == v5.VERSION and not damaged:
        return Header(**kept, publishing=header.flags.publishing), []
    kept = {name: text for name, text in kept.items() if not CONTROLS.search(text.encode())}
    message = "the header is damaged: the title, author and description may be lost"
    if header.version != v5.VERSION:
        unknown = f"its version is {header.version:#06x}, but only {v5.VERSION:#06x} is known"
        is_intact = has_version(header) and not damaged and len(kept) == len(texts)
        message = f"{unknown}; {'it was read as that' if is_intact else message}"
    at = offset_of(v5.HEADER, damaged[0] if header.version == v5.VERSION else "version")
    return Header(**kept, publishing=header.flags.publishing), [loss("damaged_header", message, at)]


def has_version(header: Any) -> bool:
    """Return whether the version is a number such as Sigma's, or has only one wrong byte."""
    major, minor = divmod(header.version, 0x100)
    return bool(major == MAGIC[0] or (major and not minor))


def _read_map(header: Any, records: Records) -> list[Problem]:
    size, problems = len(records.data), []
    if header.map_start != MAP_START or not offsets_rise(header):
        message = "the header's offsets are out of order"
        problems.append(warning("bad_offsets", message, _MAP_START_OFFSET))
    count = header.game_count
    room = (max(header.map_end, header.records_start, MAP_START) - MAP_START) // _ENTRY
    most = min(room, (size - MAP_START) // _ENTRY)
    if count > most:
        count = _entries_in_use(records.data, room)
        message = (
            f"the header claims {counted(header.game_count, 'game')}, but only {count:,} can be "
            "read from the map; deleted ones may be among them"
        )
        problems.append(loss("bad_count", message, _COUNT_OFFSET))
        if not count:
            return [game_map.scan_instead(records, "the map is destroyed or cut off")]
    elif 0 < count < (added := sum(header.result_counts)) <= most and _fits(added, header, records):
        message = (
            f"the header counts only {counted(count, 'game')}, but the rest of it shows that "
            f"there are {added:,}; all of them were read"
        )
        problems.append(warning("bad_count", message, _COUNT_OFFSET))
        count = added
    start = MAP_START + count * _ENTRY
    positions, sizes = game_map.columns(v5.MAP_ENTRY, records.data, MAP_START, count)
    problems += game_map.load_map(
        records, positions, sizes, range(start, max(size, header.file_size)), header.records_start
    )
    if size < header.file_size:
        problems.append(_truncation(header.file_size, records))
    records.dead_from = start
    return problems


def _fits(longer: int, header: Any, records: Records) -> bool:
    """Return whether `longer` entries make up the bytes in use, and add only sound, new games.

    The result counters alone count deleted games too, and so may the bytes in use alone.
    """
    positions, sizes = game_map.columns(v5.MAP_ENTRY, records.data, MAP_START, longer)
    if not sum(sizes) == header.game_bytes <= len(records.data) or len(set(positions)) < longer:
        return False
    extra = Records(RECORD_FORMAT, records.data, records.letters)
    extra.add(map(Extent, positions[header.game_count :], sizes[header.game_count :]))
    return all(game.status == "ok" for game in Contents(formats.GC5, extra).games())


def _entries_in_use(data: Data, room: int) -> int:
    """Count the entries up to the first that cannot be one."""
    positions, _ = game_map.columns(v5.MAP_ENTRY, data, MAP_START, room)
    records_area = range(MAP_START + room * _ENTRY, len(data))
    return len(list(takewhile(records_area.__contains__, positions)))


def _truncation(claimed: int, records: Records) -> Problem:
    size = len(records.data)
    extents = zip(records.positions, records.sizes, strict=True)
    touched = sum(length > 0 and position + length > size for position, length in extents)
    message = f"the file is {counted(claimed - size, 'byte')} shorter than its header says"
    if touched:
        return loss("truncated", f"{message}, which touches {counted(touched, 'game')}", size)
    if not records:
        return warning("truncated", message, size)
    return warning("truncated", f"{message}, though no game is touched", size)


def is_collection(file: MacFile) -> bool:
    """Look for any two of three signs, so that one damaged field or sector hides no collection."""
    data = file.data
    map_start = data[_MAP_START_OFFSET : _MAP_START_OFFSET + len(_MAP_START_FIELD)]
    signs = [data[: len(MAGIC)] == MAGIC, map_start == _MAP_START_FIELD]
    header = parse_header(data) if any(signs) else None
    return header is not None and (all(signs) or offsets_rise(header))


def is_damaged_collection(file: MacFile) -> bool:
    """Whether it starts with the version number, and has a record or a clean, cut-off header."""
    data = file.data
    if data[: len(MAGIC)] != MAGIC:
        return False
    if len(data) < MAP_START:
        return not CONTROLS.search(data[len(MAGIC) :].partition(b"\0")[0])
    return any(scan(data, 0, len(data)))


def is_game(file: MacFile) -> bool:
    """Return whether its blocks add up to the file, since a single game has no magic number.

    Sound tags confirm that. Without any, it must decode, which takes far longer.
    """
    data = file.data
    size = _fills_its_file(data)
    if not size:
        return False
    info_size = block_size(data[:SIZE_BYTES], 0)
    if info_size > SIZE_BYTES and are_sound(data[:info_size], SIZE_BYTES, info_size):
        return True
    if size < len(data) and not record_at(data, 0):
        return False
    return all(game.status == "ok" for game in decode_records([_one_record(file).raw(0)]))


def starts_with_game(file: MacFile) -> bool:
    """Return whether it starts with exactly one record. Several are the rest of a collection."""
    first = record_at(file.data, 0) if _may_be_record(file.data) else None
    return first is not None and not record_at(file.data, first.size)


def _may_be_record(data: Data) -> bool:
    """A quick look at the size of the info block, since every file is asked."""
    return len(data) > 0 and data[0] <= LONGEST_INFO >> 8


def _fills_its_file(data: Data) -> int | None:
    """The size of a record whose blocks add up, if only padding follows it."""
    if len(data) > _LONGEST_GAME_FILE or not _may_be_record(data):
        return None
    size = _size_of_blocks(data[:])
    fits = size and size <= len(data) and is_padding(data, size) and sizes_add_up(data[:size])
    return size if fits else None


def is_damaged_game(file: MacFile) -> bool:
    """Return whether it starts with tags that are sound, up to their end or the file's."""
    data = file.data[:LONGEST_INFO]
    info_size = block_size(data, 0)
    if len(file.data) > _LONGEST_GAME_FILE or info_size >= LONGEST_INFO:
        return False
    sound = sound_until(data, SIZE_BYTES, info_size)
    return sound > 4 * SIZE_BYTES and (sound == info_size or len(data) < info_size)


def _one_record(file: MacFile, letters: bytes = b"") -> Records:
    data = file.data[:_LONGEST_GAME_FILE]
    # It may be cut off, or damaged, before it can say how long it is.
    size = _size_of_blocks(data) or max(len(data), block_size(data, 0) + 2 * SIZE_BYTES)
    records = Records(RECORD_FORMAT, data, letters)
    records.add([Extent(0, size if is_padding(data[size:]) else len(data))])
    return records


def _size_of_blocks(data: bytes) -> int | None:
    moves_at = block_size(data, 0)
    head = head_at(data, moves_at)
    if not head or not head.size_is_plausible:
        return None
    end = moves_at + head.size
    # A whole sector of zeros where the comments would start cannot be told from padding.
    if is_padding(data[end:]):
        return end
    size = block_size(data, end)
    return end + size if annotation_at(data, end + SIZE_BYTES) else max(len(data), end + size)
