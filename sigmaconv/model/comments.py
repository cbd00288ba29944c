"""What a comment holds besides the author's words: marks for diagrams, and commands."""

import re

POSITION_LOST = " (position lost)"
"""Follows a mark that would draw the wrong position, and makes it plain text."""

_DIAGRAM = "[DIAGRAM]"
_PGN_MARK = re.compile(rf"\n?(?<![ \t])[ \t]*+(\[#\])(?!{re.escape(POSITION_LOST)})[ \t]*+\n?")
COMMAND = re.compile(r"\[%[a-zA-Z][^][]*+\]")  # Imported PGN has [%clk 0:05:00], and its kin.
_COMMANDS = re.compile(rf"(?m)(^)?(?<![ \t])(?>(?:[ \t]*+{COMMAND.pattern})+)[ \t]*+(\n?)")


def is_diagram_marker(line: str) -> bool:
    """Whether this line of a comment stands for a diagram. In a sentence, the word is text."""
    return line.upper() == _DIAGRAM


def with_diagram_lines(comment: str) -> str:
    """Return `comment` with Sigma's line for a diagram in place of each `[#]` of PGN."""
    pieces = filter(None, _PGN_MARK.split(comment))
    return "\n".join(_DIAGRAM if piece == "[#]" else piece for piece in pieces)


def readable(comment: str) -> str:
    """Return `comment` as a book shows it: without commands, and with one kind of diagram mark."""
    if "[" not in comment:  # Far faster than the patterns.
        return comment
    # What starts a line leaves no indent, and what fills one leaves no blank line.
    words = _COMMANDS.sub(lambda found: "" if found[1] == "" else found[2] or " ", comment)
    return with_diagram_lines(words)
