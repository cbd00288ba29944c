"""Small helpers for text."""

import re

# Controls, line and paragraph separators, bidirectional overrides and lone surrogates.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def counted(number: int, noun: str, plural: str = "") -> str:
    """Such as `1 game` or `1,200 games`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def with_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def encodable(name: str) -> str:
    """A name on disk need not be valid Unicode."""
    return name.encode(errors="backslashreplace").decode()


def printable(text: str) -> str:
    """`text` on one line, with whatever could steer a terminal spelled out as an escape."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)
