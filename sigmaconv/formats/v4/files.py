"""Sigma Chess 3 and 4: single games (`∑GMX`), and collections (`∑GCX`) of the same records."""

from io import BytesIO
from typing import Any

from sigmaconv.formats.common import game_map
from sigmaconv.formats.common.fields import column, parse
from sigmaconv.formats.common.holes import is_padding, mend
from sigmaconv.formats.common.records import Extent, Records
from sigmaconv.formats.v4 import schema as v4
from sigmaconv.formats.v4.record import KNOWN_HEAD, RECORDS, declared_size
from sigmaconv.model.contents import Contents
from sigmaconv.model.game import HEADER_TEXTS, Header
from sigmaconv.model.macfile import MacFile
from sigmaconv.model.problems import Problem, loss, warning
from sigmaconv.model.text import counted

_MAP_START = v4.MAP_HEADER.sizeof()
_ANYWHERE = range(1 << 32)


def is_record(file: MacFile) -> bool:
    return file.data[: len(v4.MAGIC)] == v4.MAGIC


def is_collection(file: MacFile) -> bool:
    """It has a map, or the type code, or more than the one record."""
    if v4.MAP_RESOURCE[0] in file.rsrc and _map_resource(file.rsrc):
        return True
    if not is_record(file):
        return False
    size = declared_size(file.data, 0)
    rest = file.data[size:] if size else b""
    return file.type == "∑GCX" or file.data.find(v4.MAGIC, 1) > 0 or rest[:1] == v4.MAGIC[:1]


def read_game(file: MacFile, include_deleted: bool) -> Contents:
    records = Records(RECORDS, file.data)
    size = declared_size(file.data, 0) or len(file.data)
    records.add([Extent(0, size)])
    if is_padding(rest := file.data[size:]):
        return Contents("gmx", records)
    [game] = RECORDS.decode([records.raw(0)])
    if game.status == "ok" and not KNOWN_HEAD.match(rest):
        message = f"left out the {counted(len(rest), 'byte')} after the end of the game"
        return Contents("gmx", records, problems=[warning("trailing_bytes", message, size)])
    records.sizes[0] = len(file.data)  # It is the size that is wrong.
    return Contents("gmx", records)


def read_collection(file: MacFile, include_deleted: bool) -> Contents:
    records = Records(RECORDS, file.data)
    resource = _map_resource(file.rsrc)
    header = parse(v4.MAP_HEADER, resource)
    if header is None or header.version != v4.MAP_VERSION:
        state = "damaged" if file.rsrc else "missing"
        why = f"the resource fork, which holds the title and the map, is {state}"
        return Contents("gcx", records, problems=[game_map.scan_instead(records, why)])
    model_header, problems = _header_texts(header)
    if not header.game_count and file.data and len(resource) > _MAP_START:
        if not any(resource[_MAP_START : _MAP_START + v4.MAP_ENTRY.sizeof()]):
            lost = game_map.scan_instead(records, "the map is wiped")
            return Contents("gcx", records, model_header, [*problems, lost])
        message = "the map has entries, but counts no games; --include-deleted shows the records"
        problems.append(loss("bad_count", message))
    table = resource[_MAP_START : _MAP_START + header.game_count * v4.MAP_ENTRY.sizeof()]
    positions, sizes = column(v4.MAP_ENTRY, "position", table), column(v4.MAP_ENTRY, "size", table)
    if len(positions) < header.game_count:
        why = f"the map claims {counted(header.game_count, 'game')}, but has {len(positions):,}"
        return Contents(
            "gcx", records, model_header, [*problems, game_map.scan_instead(records, why)]
        )
    problems += game_map.load_map(records, positions, sizes, _ANYWHERE, 0)
    if include_deleted:
        game_map.add_deleted(records, 0)
    return Contents("gcx", records, model_header, problems)


def _header_texts(header: Any) -> tuple[Header, list[Problem]]:
    (title, author, description), lost = zip(
        *(mend(header[name]) for name in HEADER_TEXTS), strict=True
    )
    problem = loss("damaged_header", "part of the title, author or description is lost")
    return Header(title, author, description), [problem] if any(lost) else []


def _map_resource(fork: bytes) -> bytes:
    """Empty if there is none to be read."""
    import rsrcfork  # Only this format needs it.

    kind, number = v4.MAP_RESOURCE
    try:
        return rsrcfork.ResourceFile(BytesIO(fork))[kind][number].data_raw
    except (rsrcfork.api.InvalidResourceFileError, LookupError, ValueError, AssertionError):
        return b""
