"""A comment as runs of moves, brackets and pauses. This knows nothing of a game."""

import re
from collections.abc import Iterator
from enum import Enum
from itertools import pairwise
from typing import NamedTuple

from sigmaconv.sidelines.move_text import MOVE, NUMBER, SPACE, Word, is_surely_a_move, ply_of
from sigmaconv.sidelines.prose import (
    Pause,
    Role,
    only_joins,
    pause_in,
    role_of,
    speaks_of_a_move,
    speaks_of_a_square,
)

_VERDICT = rf"(?>(?:{SPACE} (?:[±∓⩲⩱∞]|[+=]/?[-–+=]|[-–]/?\+|=|\$\d{{1,3}})){{0,3}})"
_ELLIPSIS = r"(?P<ellipsis>(?:\.{2,4}+|…)[ ]?)"
_FIRST = re.compile(
    rf"[][(){{}}] | (?:{NUMBER} | {_ELLIPSIS} | (?<![\w\-–])) {MOVE}", flags=re.VERBOSE
)
_NEXT = re.compile(
    rf"""{_VERDICT} (?>(?P<comma>,)?) {SPACE}
    (?:{NUMBER} | {_ELLIPSIS} | (?<=[\s,!?+]) (?!(?:ab|de|ed)\s+[^\W\d]))  # These are words too.
    {MOVE}""",
    flags=re.VERBOSE,
)
_BRACKET_FOLLOWS = re.compile(rf"{_VERDICT} {SPACE} [\[({{]", flags=re.VERBOSE)
_LINE_START = re.compile(r"^[^\S\n]*+(\d{1,3})\.([^\S\n]?[.…])?", flags=re.MULTILINE)


class Run(NamedTuple):
    """Moves that follow each other with no word between."""

    ply: int | None
    """How many half-moves lie before the first, going by their numbers; None if they have none."""
    words: list[Word]
    role: Role

    @property
    def end(self) -> int | None:
        return None if self.ply is None else self.ply + len(self.words)


class Bracket(Enum):
    OPEN = "([{"
    CLOSE = ")]}"


Token = Run | Bracket | Pause


def tokens(text: str) -> Iterator[Token]:
    """Yield the tokens of a comment, in order."""
    items = _list_items(text)
    before_brackets: list[Run | None] = []
    last: Run | None = None
    end = place = 0  # The ends of the last token, and of the last match.
    while word := _FIRST.search(text, place):
        place = word.end()
        if word["move"] and (not _starts_a_run(text, word) or word.start("number") in items):
            continue
        between, run = text[end : word.start()], None
        if pause := pause_in(text, end, word.start()):
            yield pause
        if word["move"]:
            run = _run(text, word, None)
            if last and last.role is Role.UNPLAYED and last.ply == run.ply and only_joins(between):
                run = run._replace(role=last.role)
        elif word[0] in Bracket.OPEN.value:
            before_brackets.append(last if _BRACKET_FOLLOWS.match(text, end) else None)
            last = None
            yield Bracket.OPEN
        elif before_brackets:
            last = before_brackets.pop()
            yield Bracket.CLOSE
            if last and last.end and (after := _next_word(text, place, last.end)):
                run = _run(text, after, last.end)._replace(role=last.role)
        if run:
            yield run
            last, place = run, run.words[-1].end()
        end = place


def _starts_a_run(text: str, word: Word) -> bool:
    return bool(word["ellipsis"]) or is_surely_a_move(word) or speaks_of_a_move(text, word.start())


def _run(text: str, first: Word, ply: int | None) -> Run:
    """Return the run that starts with `first`. Any number in it tells the ply of all its moves."""
    words: list[Word] = []
    word: Word | None = first
    while word:
        if word["number"]:
            ply = ply_of(word) - len(words)
        words.append(word)
        word = _next_word(text, word.end(), None if ply is None else ply + len(words))
    role = role_of(text, first.start(), words[-1].end(), is_one_move=len(words) == 1)
    return Run(ply, words, role)


def _next_word(text: str, place: int, ply: int | None) -> Word | None:
    """Return the move at `place`, if it can be the one that is made after `ply` half-moves."""
    word = _NEXT.match(text, place)
    if not word or (word["comma"] and ply is None):
        return None
    if word["number"]:
        return word if ply in (None, ply_of(word)) else None
    if (word["comma"] or word["ellipsis"]) and not (ply and ply % 2):  # Only before Black's reply.
        return None
    if word["ellipsis"] or is_surely_a_move(word):
        return word
    return None if word["comma"] or speaks_of_a_square(text, word.end()) else word


def _list_items(text: str) -> set[int]:
    """Where the numbers of a list stand: lines start 1., 2. and so on, but not as a game does."""
    items: set[int] = set()
    for item, following in pairwise(_LINE_START.finditer(text)):
        if item[2] or following[2] or int(following[1]) != int(item[1]) + 1:
            continue
        if item.start(1) in items or (item[1] == "1" and not _is_whole_move(text, item.start(1))):
            items |= {item.start(1), following.start(1)}
    return items


def _is_whole_move(text: str, place: int) -> bool:
    white = _FIRST.match(text, place)
    return bool(white and _next_word(text, white.end(), 1))
