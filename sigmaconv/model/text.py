"""Text: counting in words, printing safely, and fitting into a smaller character set."""

import re
import unicodedata
from collections.abc import Iterable

from anyascii import anyascii

from sigmaconv.model.errors import OptionError

# Controls, line and paragraph separators, bidirectional overrides and lone surrogates.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def counted(number: int, noun: str, plural: str = "") -> str:
    """Such as `1 game` or `1,200 games`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def did_you_mean(typed: str, known: Iterable[str]) -> str:
    """Return the end of a message that names the nearest of `known`; empty if none is near."""
    from difflib import get_close_matches  # Only an error needs it.

    nearest = get_close_matches(typed, list(known), n=1)
    return f"; did you mean {nearest[0]!r}?" if nearest else ""


def with_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def encodable(name: str) -> str:
    """`name` with any lone surrogate escaped: a name on disk need not be valid Unicode."""
    return name.encode(errors="backslashreplace").decode()


def check_text(name: str, text: object) -> None:
    """Raise `OptionError` unless what a user gave as `name` is text that can be written."""
    if not isinstance(text, str) or encodable(text) != text:
        raise OptionError(f"the {name} must be text, not {text!r}")


def texts_in(given: object, name: str) -> list[str]:
    """Return what a user gave as `name`, one text or several, as a list."""
    many = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    if not all(isinstance(each, str) for each in many):
        raise OptionError(f"{name} takes text, or a list of texts, not {given!r}")
    return list(map(str, many))


def printable(text: str) -> str:
    """`text` on one line, with whatever could steer a terminal spelled out as an escape."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def fitted(text: str, encoding: str) -> tuple[str, str]:
    """`text` as `encoding` can hold it, and the characters that had to be replaced."""
    if _fits(text, encoding):
        return text, ""
    text = unicodedata.normalize("NFC", text)
    lacking = [char for char in dict.fromkeys(text) if not _fits(char, encoding)]
    return text.translate({ord(char): anyascii(char) or "?" for char in lacking}), "".join(lacking)


def folded(text: str) -> str:
    """For comparing without regard to case, accents or spacing: `Søren` becomes `soren`."""
    return single_spaced(anyascii(text).casefold())


def single_spaced(text: str) -> str:
    return " ".join(text.split())


def _fits(text: str, encoding: str) -> bool:
    try:
        text.encode(encoding)
    except UnicodeError:
        return False
    return True
