"""The author's text, made ready to print in any markup."""

import re
from itertools import groupby

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")


def one_line(text: str) -> str:
    """A name, a title or a heading."""
    return _visible(text).replace("\n", " ").strip()


def paragraphs(text: str) -> list[str]:
    """Blank lines part paragraphs; single line breaks and indents stay."""
    lines = _visible(text).split("\n")
    groups = groupby(lines, key=lambda line: not line.strip())
    return ["\n".join(group) for are_blank, group in groups if not are_blank]


def _visible(text: str) -> str:
    """No page can hold a control character, so each is shown as Unicode's picture of it: ␛."""
    return _CONTROL.sub(lambda c: "␡" if c[0] == "\x7f" else chr(ord("␀") + ord(c[0])), text)
