"""PGN's syntax: tags, comments and lines, such that the common readers all take them."""

import re
import textwrap
from collections.abc import Iterable, Mapping
from itertools import groupby

from sigmaconv.exporters.options import Options
from sigmaconv.model.comments import is_diagram_marker
from sigmaconv.model.problems import Problem, loss, warning
from sigmaconv.model.text import fitted, with_newlines

WIDTH = 79
LONGEST_TAG = 255
"""In bytes; Scid refuses more."""

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_PLAIN_TAG = re.compile(r"[ !#-\[\]-~]{0,255}").fullmatch
_WRAPPER = textwrap.TextWrapper(
    WIDTH - len("{}"),
    expand_tabs=False,
    replace_whitespace=False,
    break_long_words=False,
    break_on_hyphens=False,
)


class PgnText:
    """Writes tags and comments. Each kind of change that it must make is added to `problems`."""

    def __init__(self, options: Options) -> None:
        self.encoding = options.encoding
        self.wrap = options.wrap
        self.for_lichess = options.split == "lichess"
        self._orientation = '[Orientation "black"]\n' if self.for_lichess and options.flip else ""

    def tags(self, tags: Mapping[str, str], problems: list[Problem]) -> str:
        if not _PLAIN_TAG("".join(tags.values())):
            tags = {name: self._tag(name, value, problems) for name, value in tags.items()}
        lines = [f'[{name} "{value}"]\n' for name, value in tags.items()]
        return "".join(lines) + self._orientation

    def comment(self, text: str, problems: list[Problem]) -> str:
        """`text` in braces; empty if nothing is left to say."""
        text = self._printable(text, problems)
        if self.for_lichess:  # It would show `[#]` as text.
            text = _without_diagrams(text)
        if not text:
            return ""
        if "{" in text or "}" in text:
            _once(problems, warning("braces", "braces in its text became parentheses"))
            text = text.replace("{", "(").replace("}", ")")
        lines = [" [#]" if is_diagram_marker(line) else line for line in text.split("\n")]
        if self.wrap:
            lines = [part for line in lines for part in _WRAPPER.wrap(line) or [line]]
        # In column 1, `[` would start a game for many programs, and `%` hide the line.
        return "{" + "\n".join(f" {ln}" if ln.startswith(("[", "%")) else ln for ln in lines) + "}"

    def _tag(self, name: str, value: str, problems: list[Problem]) -> str:
        value = self._printable(value, problems)
        if "\n" in value or "\t" in value:
            _once(problems, warning("tag_line_break", f"the tag {name} was put on one line"))
            value = value.replace("\n", " ").replace("\t", " ")
        kept = value[:LONGEST_TAG]
        while len(_escaped(kept).encode(self.encoding)) > LONGEST_TAG:
            kept = kept[:-1]
        if kept != value:
            _once(problems, loss("too_long", f"the tag {name} was cut to {LONGEST_TAG} bytes"))
        return _escaped(kept)

    def _printable(self, text: str, problems: list[Problem]) -> str:
        text, controls = _CONTROLS.subn("?", with_newlines(text))
        if controls:
            _once(problems, warning("control_characters", "control characters became ?"))
        text, lacking = fitted(text, self.encoding)
        if lacking:
            message = f"characters that {self.encoding} lacks got their nearest form"
            _once(problems, warning("encoding", message))
        return text


def movetext(tokens: Iterable[str]) -> str:
    """Tokens in lines of at most `WIDTH` columns. None is split: a comment keeps its own lines."""
    parts, column = [], 0
    for token in filter(None, tokens):
        first, _, _ = token.partition("\n")
        if column:
            fits = column + 1 + len(first) <= WIDTH
            parts.append(" " if fits else "\n")
            column = column + 1 if fits else 0
        parts.append(token)
        column = column + len(token) if first == token else len(token.rpartition("\n")[2])
    return "".join(parts)


def _without_diagrams(text: str) -> str:
    """The text between its diagrams, as paragraphs."""
    parts = groupby(text.split("\n"), key=is_diagram_marker)
    between = ("\n".join(lines).strip() for is_diagram, lines in parts if not is_diagram)
    return "\n\n".join(filter(None, between))


def _escaped(value: str) -> str:
    return value.replace("\\", "\\\\").replace('"', '\\"')


def _once(problems: list[Problem], problem: Problem) -> None:
    if problem not in problems:
        problems.append(problem)
