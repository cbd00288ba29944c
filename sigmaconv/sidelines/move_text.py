"""How people spell a move and its number, and which move on a board that is."""

import re
from collections.abc import Mapping, Sequence

import chess

from sigmaconv.sidelines.glyphs import ENGLISH, GLYPHS, NAGS

Word = re.Match[str]
"""A typed move, with the groups of `MOVE`, and those of `NUMBER` or None for them."""
Pieces = Mapping[str, str]
"""The English letter for each of the author's."""

# Every repetition is bounded or possessive, which keeps the time linear in the length of a text.
# A group is made possessive as an atomic one: before 3.11.5, Python gets the other way wrong.
SPACE = r"[^\S\n]*+ \n?+ [^\S\n]*+"  # An empty line is more than a space.
NUMBER = rf"""
    (?<![\w\#$]) (?<!(?<![a-h])\d[-–/+:,.])  # not the tail of a score, a date or a time
    (?P<number>[1-9]\d{{0,2}}+) (?>\)(?=\S)|)
    (?P<dots> (?>(?:[^\S\n]?\n?[.…]){{0,6}}) (?>(?<=\.)[ ]?(?:[-–],?|,)(?=\s)|) ) {SPACE}
"""
MOVE = r"""
    (?P<move>
        (?: (?P<castles>[O0o][-–][O0o](?>[-–][O0o]|))
          | (?P<piece>(?:[^\W\d_a-hx]|[♔-♘♚-♞]){0,2}) (?P<origin>[a-h]?(?<![.…\s\d])[1-8]|[a-h]?)
            (?P<link>[-–x×:]?) (?P<target>[a-h][1-8])
            (?:(?<=[18]) (?:[=/]|(?P<bracket>\())? (?P<promotion>[^\W\d_]) (?(bracket)\)))?
          | (?P<files>ax?b|bx?[ac]|cx?[bd]|dx?[ce]|ex?[df]|fx?[eg]|gx?[fh]|hx?g)
        )
        (?>(?P<passant>[ ]?(?:EP|ep|e\.p\.?)(?!\w))?)
        (?>(?P<check>\#|\+\+|\+(?![-–=/])|[ ]?ch(?!\w))?)
        (?>[ ]?(?P<glyph>[!?]{1,2})[!?]{0,3}+|)
    )
    (?!(?<=\w)\w|[-–'’][^\W_])               # not "the d5-pawn", nor the tour "Nf3-g5-e6"
    (?>\s{1,3}\$(?P<nag>\d{1,3})|)
"""

_FIGURINES = dict(zip("♔♕♖♗♘♚♛♜♝♞", ENGLISH * 2, strict=True))


def pieces_of(letters: Sequence[str]) -> Pieces:
    """Return the meaning of each letter on which all these sets agree."""
    meanings = [set(zip(each, ENGLISH, strict=True)) for each in letters]
    return {"": "", **_FIGURINES, **dict(set.intersection(*meanings))}


def ply_of(word: Word) -> int:
    """Return how many half-moves lie before a numbered move, going by its number."""
    is_black = word["dots"].strip() not in ("", ".")
    return 2 * (int(word["number"]) - 1) + is_black


def nag_of(word: Word) -> int | None:
    nag = NAGS.get(word["glyph"]) or int(word["nag"] or 0)
    return nag if nag in GLYPHS else None


def letter_of(word: Word) -> str:
    """Return the piece letter in a move, in capitals; empty if it has none."""
    return (word["piece"] or word["promotion"] or "").upper()


def is_surely_a_move(word: Word) -> bool:
    """Whether `word` can be nothing else, as `d5` can be a square and `de` a word."""
    return bool(word["number"]) or word["move"] not in (word["target"], word["files"])


def legal_move(word: Word, board: chess.Board, pieces: Pieces) -> chess.Move | None:
    """Return the one move that `word` can mean on `board`, if all that it claims is true."""
    try:
        move = board.parse_san(_san(word, board, pieces))
    except (KeyError, ValueError):
        return None
    # A capture, a check or a mate that is none shows that the author had another position in mind.
    if word["link"] in ("x", "×", ":") and not board.is_capture(move):
        return None
    if word["passant"] and not board.is_en_passant(move):
        return None
    if word["check"] and not board.gives_check(move):
        return None
    if word["check"] == "#" and not board.san(move).endswith("#"):
        return None
    return move


def _san(word: Word, board: chess.Board, pieces: Pieces) -> str:
    if word["castles"]:
        return "O-O" if len(word["castles"]) == 3 else "O-O-O"
    if files := word["files"]:
        origin, target = (chess.BB_FILES[chess.FILE_NAMES.index(files[at])] for at in (0, -1))
        [capture] = board.generate_legal_moves(board.pawns & origin, target)
        return capture.uci()
    piece, promotion = pieces[word["piece"].upper()], pieces[(word["promotion"] or "").upper()]
    return piece + word["origin"] + word["target"] + promotion
