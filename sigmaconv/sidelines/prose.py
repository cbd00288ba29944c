"""What the words between moves say about them. Every word that the finder knows is here."""

import re
from enum import IntEnum


class Pause(IntEnum):
    """How far the text has moved on from a line."""

    NONE = 0
    SENTENCE = 1
    PARAGRAPH = 2


def _words(pattern: str) -> re.Pattern[str]:
    """Compile alternatives, one a line, for text with single spaces."""
    return re.compile(rf"\b(?:{'|'.join(map(str.strip, pattern.strip().splitlines()))})", re.I)


# In a table of what stands before a move, `$` is the move.
_THREAT_BEFORE = _words(r"""
    (threaten|menac)\w*( to play| the \w+| \w+ly| both| now)?:? $
    (threat|menac)\w* (to|of|mate|a)( \w+){0,8} (by|with) $
    threats?( here| now)?( is| was| of| being| are| were)?( \w+ly| now)?[:,]? $
    (prevent|stop|parr[yi]|forestall|discourag)\w* $
    (rul\w+ out|not allowing|(guard|defend|protect|direct|aim)\w* against) $
    (droh|dreig|amenaz|amea[cç]|minacc|true[rtn]|trus[sl]e|hota)\w*( \w+)?:? $
""")
_THREAT_AFTER = _words(r"""
    (is|was|being) (now |the |a )?threat
    drohte[.,;)]
""")
_PLAN_BEFORE = _words(r"""
    (intend|plann|prepar|anticipat)ing( for| to play)? $
    (plan|idea|intention)( is| of)( to play)? $
""")
_LABEL_BEFORE = _words(r"(diagram|figure|page|chapter|exercise|round) $")
_SQUARE_AFTER = _words(r"""
    (square|pawn|hangs|falls|becomes)\b
    is (under|weak|covered|guarded|protected|attacked|hanging)\b
""")
_BACK_TO_THE_GAME = _words(r"(the game|game move|the text|move played|as played|(?<!and )now)\b")
_ON_WITH_THE_LINE = _words(r"(then|for example|for instance|e\.g)\b")

# Neither the dots of "e.g." and "...", nor a semicolon that only parts the items of a list.
_SENTENCE_END = re.compile(r"(?<!\.\w)(?<!\.)[.!?](?![.a-z])|;(?=(?: \S+){3})")
_GLYPH_ENDS_SENTENCE = re.compile(r"(?<=[!?])\s++(?!White|Black|I\b)[A-Z]")
_EMPTY_LINE = re.compile(r"\n[^\S\n]*+\n")
_REACH = 80
"""How many characters beside a move can say what it is."""


def pause_in(text: str, start: int, end: int) -> Pause:
    """Return the pause that `text[start:end]` makes between two moves."""
    if _EMPTY_LINE.search(text, start, end):
        return Pause.PARAGRAPH
    stop = "." if _GLYPH_ENDS_SENTENCE.match(text, start, end) else ""
    text = stop + " ".join(text[start:end].split())
    _, *sentences = _SENTENCE_END.split(text)
    goes_on = not sentences or (len(sentences) == 1 and _ON_WITH_THE_LINE.search(sentences[0]))
    return Pause.NONE if goes_on and not _BACK_TO_THE_GAME.search(text) else Pause.SENTENCE


def is_not_to_be_played(text: str, start: int, end: int, *, is_one_move: bool) -> bool:
    """Whether the moves in `text[start:end]` are a threat or a plan, or their number is a label's.

    Several moves after a word for a plan are a line, as in "intending 5. Nxe5 Qa5+".
    """
    before = " ".join(text[max(start - _REACH, 0) : start].split()) + " "
    return bool(
        _THREAT_BEFORE.search(before)
        or _THREAT_AFTER.match(_after(text, end))
        or _LABEL_BEFORE.search(before)
        or (is_one_move and _PLAN_BEFORE.search(before))
    )


def speaks_of_a_square(text: str, end: int) -> bool:
    """Whether the words after `end` make a square of the `d5` before them."""
    return bool(_SQUARE_AFTER.match(_after(text, end)))


def only_joins(text: str) -> bool:
    """Whether `text` only makes a list of the moves on its two sides."""
    return text.replace(",", " ").split() in ([], ["and"], ["or"], ["as", "well", "as"])


def _after(text: str, end: int) -> str:
    return " ".join(text[end : end + _REACH].split())
