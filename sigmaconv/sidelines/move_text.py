"""Moves as people type them among words. This knows their spelling, and nothing of a game."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import chess

# Every repetition is bounded or possessive, which keeps the time linear in the length of a text.
_SPACE = r"[^\S\n]*+ \n?+ [^\S\n]*+"  # An empty line is more than a space.
_NUMBER = rf"""
    (?<![\w+\-–/\#]) (?<!\d[:,.])       # not the tail of a score, a date or a time
    (?P<number>[1-9]\d{{0,2}}) (?P<dots>(?:[^\S\n]?[.…]){{1,4}}+) {_SPACE}
"""
_MOVE = r"""
    (?P<move>
        (?: (?P<castles>[O0][-–][O0](?:[-–][O0])?+)
          | (?P<piece>(?:[^\W\d_a-hx]|[♔-♘♚-♞]){0,2}) (?P<origin>[a-h]?(?<![.…\s])[1-8]|[a-h]?)
            (?P<link>[-–x×:]?) (?P<target>[a-h][1-8])
            (?:=?(?P<promotion>(?!EP|ep|e\.p)[^\W\d_]))?+
        )
        (?P<passant>[ ]?(?:EP|ep|e\.p\.?)(?!\w))?+
        (?P<check>\#|\+\+|\+(?![-–=/]))?+
        (?:[ ]?(?P<glyph>[!?]{1,2}))?+
    )
    (?!\w|[-–'’][^\W_])                 # not "the d5-pawn", nor the tour "Nf3-g5-e6"
"""
_VERDICT = r"(?:[ ]?(?:[±∓⩲⩱∞]|[+=]/?[-–+=]|[-–]/?\+|=))?+"
_FIRST = re.compile(rf"[][()] | {_NUMBER} {_MOVE}", re.VERBOSE)
_NEXT = re.compile(rf"{_VERDICT} {_SPACE} (?<=\s) (?:{_NUMBER})? {_MOVE}", re.VERBOSE)
_LINE_START = re.compile(r"^[^\S\n]*+(\d{1,3})\.([^\S\n]?[.…])?", re.MULTILINE)


class Run(NamedTuple):
    """A numbered move, and those that follow it with no word between."""

    ply: int
    """How many half-moves lie before the first, going by its number."""
    words: list[re.Match[str]]
    """Each has the groups `move` and `glyph`."""


def runs(text: str) -> Iterator[Run | str]:
    """Each run of what looks like moves, and each bracket, in the order of `text`."""
    items = _list_items(text)
    place = 0
    while word := _FIRST.search(text, place):
        place = word.end()
        if not word["move"]:
            yield word[0]
        elif word.start("number") not in items:
            run = Run(_ply(word), [word])
            while word := _NEXT.match(text, place):
                if word["number"] and _ply(word) != run.ply + len(run.words):
                    break
                run.words.append(word)
                place = word.end()
            yield run


def legal_move(word: re.Match[str], board: chess.Board, letters: str) -> chess.Move | None:
    """The one move that `word` of a run can mean on `board`, if all that it claims is true."""
    english = {"": "", **dict(zip(letters + "♔♕♖♗♘♚♛♜♝♞", "KQRBN" * 3, strict=True))}
    try:
        if word["castles"]:
            move = board.parse_san("O-O" if len(word["castles"]) == 3 else "O-O-O")
        else:
            piece, promotion = english[word["piece"]], english[word["promotion"] or ""]
            move = board.parse_san(piece + word["origin"] + word["target"] + promotion)
    except (KeyError, ValueError):
        return None
    # A capture or a check that is none shows that the author had another position in mind.
    if word["link"] in ("x", "×", ":") and not board.is_capture(move):
        return None
    if word["passant"] and not board.is_en_passant(move):
        return None
    if word["check"] and not board.gives_check(move):
        return None
    return move


def _ply(word: re.Match[str]) -> int:
    is_black = word["dots"].strip() != "."
    return 2 * (int(word["number"]) - 1) + is_black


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
    black = white and _NEXT.match(text, white.end())
    return bool(black and not black["number"])
