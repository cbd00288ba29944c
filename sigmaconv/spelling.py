"""The nearest form of text in a smaller character set."""

import unicodedata

from anyascii import anyascii


def fitted(text: str, encoding: str) -> tuple[str, str]:
    """`text` as `encoding` can hold it, and the characters that had to be replaced."""
    if _fits(text, encoding):
        return text, ""
    text = unicodedata.normalize("NFC", text)
    lacking = [char for char in dict.fromkeys(text) if not _fits(char, encoding)]
    return text.translate({ord(char): anyascii(char) or "?" for char in lacking}), "".join(lacking)


def folded(text: str) -> str:
    """For comparing without regard to case, accents or spacing: `Søren` becomes `soren`."""
    return " ".join(anyascii(text).casefold().split())


def _fits(text: str, encoding: str) -> bool:
    try:
        text.encode(encoding)
    except UnicodeError:
        return False
    return True
