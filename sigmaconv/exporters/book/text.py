"""The author's text, made ready to print in any markup."""

from itertools import groupby

# No page can hold a control character, so each is shown as Unicode's picture of it, such as ␛.
_CONTROL_PICTURES = {code: 0x2400 + code for code in range(32) if chr(code) not in "\t\n"}
_CONTROL_PICTURES[0x7F] = ord("␡")


def one_line(text: str) -> str:
    """A name, a title or a heading."""
    return text.translate(_CONTROL_PICTURES).replace("\n", " ").strip()


def paragraphs(text: str) -> list[str]:
    """Blank lines part paragraphs; single line breaks and indents stay."""
    lines = text.translate(_CONTROL_PICTURES).split("\n")
    groups = groupby(lines, key=lambda line: not line.strip())
    return ["\n".join(group) for are_blank, group in groups if not are_blank]
