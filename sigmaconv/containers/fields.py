"""Names, dates and type codes, as the containers store them."""

import time
import unicodedata
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

from construct import Bytes, ExprAdapter, Int32ub

MAC_EPOCH = datetime(1904, 1, 1)


def mac_text(raw: bytes) -> str:
    return raw.decode("mac_roman")


def composed(name: str) -> str:
    """Join each accent to its letter. Mac OS X stores them apart; other systems do not."""
    return unicodedata.normalize("NFC", name)


def decode_name(raw: bytes, otherwise: str = "mac_roman") -> str:
    """Decode a name whose encoding is not stated. Text in another is hardly ever valid UTF-8."""
    try:
        return composed(raw.decode())
    except UnicodeDecodeError:
        return raw.decode(otherwise)


def split_path(path: str) -> tuple[str, ...]:
    return tuple(name for name in path.split("/") if name not in ("", ".")) or ("untitled",)


def inner_name(name: str) -> str:
    """Return a wrapper's name without its extension, for a file that it does not name."""
    return name.rpartition(".")[0] or name


def type_code(raw: bytes) -> str | None:
    return mac_text(raw) if any(raw) else None


def type_codes(finder_info: bytes) -> tuple[str | None, str | None]:
    """Return the type and the creator, with which the Finder's facts about a file start."""
    padded = finder_info[:8].ljust(8, b"\0")
    return type_code(padded[:4]), type_code(padded[4:])


def is_legible(code: str | None) -> bool:
    """Whether a type code or a name is text, and not stray numbers."""
    return bool(code) and min(code or "") >= " "


def local_date(timestamp: float) -> datetime | None:
    """Return the date in local time, as Mac dates are kept. Zero means never set."""
    if not timestamp:
        return None
    with suppress(OSError, OverflowError, ValueError):
        return datetime.fromtimestamp(int(timestamp))
    with suppress(OverflowError, ValueError):  # Windows has no time zones before 1970.
        return datetime(1970, 1, 1) + timedelta(seconds=int(timestamp) - time.timezone)
    return None


def date_of(*parts: int) -> datetime | None:
    year, month, day, hour, minute, second = parts
    try:
        return datetime(year, month, day, hour, minute, second)
    except ValueError:
        return None


TYPE_CODE: Any = ExprAdapter(
    Bytes(4),
    decoder=lambda raw, _: type_code(raw),
    encoder=lambda code, _: (code or "").encode("mac_roman").ljust(4, b"\0"),
)
MAC_DATE: Any = ExprAdapter(
    Int32ub,
    decoder=lambda seconds, _: MAC_EPOCH + timedelta(seconds=seconds) if seconds else None,
    encoder=lambda date, _: int((date - MAC_EPOCH).total_seconds()) if date else 0,
)
