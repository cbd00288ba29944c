"""What the words between moves say about them. Every word that the finder knows is here."""

import re
from enum import Enum, IntEnum, auto


class Pause(IntEnum):
    """How far the text has moved on from a line."""

    NONE = 0
    SENTENCE = 1
    PARAGRAPH = 2


class Role(Enum):
    """What the words around some moves say that they are."""

    PLAIN = auto()
    UNPLAYED = auto()
    """A threat or a plan, or their number is a label's."""
    PROPOSED = auto()
    """They are offered in place of a move."""
    REJECTED = auto()
    """The sentence goes on about another move."""


def _words(pattern: str) -> re.Pattern[str]:
    """Compile alternatives, one a line, for text with single spaces."""
    return re.compile(rf"\b(?:{'|'.join(map(str.strip, pattern.strip().splitlines()))})", re.I)


# In a table of what stands before a move, `$` is the move.
_THREAT_BEFORE = _words(r"""
    threaten\w*( (?!(and|but|so|as|after|if|when|while|which|nothing)\b)\w+){0,8}[:,]? (\( )?$
    (threat|menac)\w* (to|of|mate|a)( \w+){0,8} (by|with) $
    threats?( here| now)?( is| was| of| being| are| were)?( \w+ly| now)?[:,]? $
    (prevent|stop|parr[yi]|forestall|discourag)\w* $
    (rul\w+ out|not allowing|(guard|defend|protect|direct|aim)\w* against) $
    (droh|dreig|menac|amenaz|amea[cç]|minacc|true[rtn]|trus[sl]e|hota)\w*( \w+){0,2}:? $
""")
_THREAT_SIGN = re.compile(r"[∆Δ△] $")
_DEFENCE_BEFORE = _words(r"""
    (meet|answer|parr[yi]|counter|stop|against|with)\w* \S+ threats?(,| is| was| with| by) $
""")
_THREAT_AFTER = _words(r"""
    (is|was|being) (now |the |a )?threat
    drohte[.,;)]
""")
_PLAN_BEFORE = _words(r"""
    (intend|plann|prepar|anticipat)ing( for| to play)? $
    (plan|idea|intention)( is| of)( to play)? $
""")
_LABEL_BEFORE = _words(r"(diagram|figure|page|chapter|exercise|round|(?<!the )(?<!this )game) $")
_PROPOSAL_BEFORE = _words(r"((better|best|stronger|safer|correct) (is|was)|(?-i:Or|Try)) $")
_REJECTION_BEFORE = _words(r"(instead of|rather than) $")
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


def role_of(text: str, start: int, end: int, *, is_one_move: bool) -> Role:
    """Return the role of the moves in `text[start:end]`.

    Several moves after a word for a plan are a line, as in "intending 5. Nxe5 Qa5+".
    """
    before = _before(text, start)
    if (
        (_THREAT_BEFORE.search(before) and not _DEFENCE_BEFORE.search(before))
        or _THREAT_SIGN.search(before)
        or _THREAT_AFTER.match(_after(text, end))
        or _LABEL_BEFORE.search(before)
        or (is_one_move and _PLAN_BEFORE.search(before))
    ):
        return Role.UNPLAYED
    if _PROPOSAL_BEFORE.search(before):
        return Role.PROPOSED
    return Role.REJECTED if _REJECTION_BEFORE.search(before) else Role.PLAIN


def speaks_of_a_move(text: str, start: int) -> bool:
    """Whether the words before `start` make a move of the `d5` after them."""
    return bool(_PROPOSAL_BEFORE.search(_before(text, start)))


def speaks_of_a_square(text: str, end: int) -> bool:
    """Whether the words after `end` make a square of the `d5` before them."""
    return bool(_SQUARE_AFTER.match(_after(text, end)))


def only_joins(text: str) -> bool:
    """Whether `text` only makes a list of the moves on its two sides."""
    return text.replace(",", " ").split() in ([], ["and"], ["or"], ["as", "well", "as"])


def _before(text: str, start: int) -> str:
    return " ".join(text[max(start - _REACH, 0) : start].split()) + " "


def _after(text: str, end: int) -> str:
    return " ".join(text[end : end + _REACH].split())
