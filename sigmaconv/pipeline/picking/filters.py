"""Sigma's filters: from what a user asks for to tests on games."""

import re
from collections.abc import Callable, Iterable
from numbers import Integral
from typing import Annotated, NamedTuple, TypedDict, Unpack, get_args

import chess

from sigmaconv.model.dates import has_unclear_year
from sigmaconv.model.errors import OptionError
from sigmaconv.model.flags import Flag
from sigmaconv.model.game import Game, Result
from sigmaconv.model.text import did_you_mean, folded, texts_in
from sigmaconv.moves.follower import EMPTY, Follower
from sigmaconv.pipeline.picking.players import NameTest

Test = Callable[[Game], bool]
Numbers = str | int | Iterable[int]
Names = str | Iterable[str]


def _by(what: str, metavar: str, repeats: bool = False) -> Flag:
    return Flag("Picking", f"Pick {what}.", metavar, repeats)


class Filters(TypedDict, total=False):
    games: Annotated[Numbers | None, _by("games by number", "1-5,9")]
    player: Annotated[
        Names | None, _by("by White or Black; repeat it for other spellings", "NAME", repeats=True)
    ]
    white: Annotated[Names | None, _by("by White", "NAME", repeats=True)]
    black: Annotated[Names | None, _by("by Black", "NAME", repeats=True)]
    elo: Annotated[Numbers | None, _by("by the ratings of both players", "2400-")]
    event: Annotated[str | None, _by("by event or site", "NAME")]
    result: Annotated[str | None, _by("by result: 1-0, 0-1, 1/2-1/2 or *", "RESULT")]
    eco: Annotated[str | None, _by("by opening code", "B20-B99")]
    years: Annotated[Numbers | None, _by("by year", "1990-1999")]
    text: Annotated[str | None, _by("by headings and comments", "WORDS")]
    position: Annotated[
        str | chess.Board | None, _by('by a position, such as "1. e4 c5"', "FEN|MOVES")
    ]
    played: Annotated[bool, Flag("Picking", "Leave out pages of text, and opening libraries.")]
    whole_words: Annotated[bool, Flag("Picking", "Match whole words: tal, but not Talbot.")]


_MOVE_NUMBER_OR_GLYPH = re.compile(r"(?<!\S)\d*[.…]+|[!?]+")
_TEXTS = ("event", "result", "eco", "text")
_SIDES = {"player": ("white", "black"), "white": ("white",), "black": ("black",)}


class Selection(NamedTuple):
    """A game must pass every test. They are sorted by how much of it they need."""

    on_number: Callable[[int], bool] | None
    on_tags: list[Test]
    on_content: list[Test]
    needs_year: bool
    """Whether to leave out, and count, the games that pass but whose year is unclear."""

    def name_tests(self) -> list[NameTest]:
        return [test for test in self.on_tags if isinstance(test, NameTest)]


def selection(**filters: Unpack[Filters]) -> Selection:
    _check(filters)
    on_tags: list[Test] = []
    games = filters.get("games")
    on_number = None if games is None else _among(games, "games", "1-5,9")
    whole_words = bool(filters.get("whole_words"))
    for name, sides in _SIDES.items():
        if (names := filters.get(name)) is not None:
            on_tags.append(NameTest(texts_in(names, name), sides, whole_words))
    if (event := filters.get("event")) is not None:
        on_tags.append(_mentions(event, whole_words, lambda game: (game.event, game.site)))
    if (elo := filters.get("elo")) is not None:
        is_rated = _among(elo, "elo", "2400-")
        on_tags.append(lambda game: is_rated(game.white_elo) and is_rated(game.black_elo))
    if (result := filters.get("result")) is not None:
        on_tags.append(_has_result(result))
    if (eco := filters.get("eco")) is not None:
        on_tags.append(_has_eco(eco))
    if (years := filters.get("years")) is not None:
        in_years = _among(years, "years", "1990-1999")
        on_tags.append(lambda game: in_years(game.year) or has_unclear_year(game.date))
    return Selection(on_number, on_tags, _on_content(filters), years is not None)


def _on_content(filters: Filters) -> list[Test]:
    tests: list[Test] = []
    if filters.get("played"):
        tests.append(lambda game: bool(game.moves))
    if (text := filters.get("text")) is not None:
        tests.append(_mentions(text, bool(filters.get("whole_words")), _texts))
    if (position := filters.get("position")) is not None:
        tests.append(_reaches(position))
    return tests


def _check(filters: Filters) -> None:
    for name, value in filters.items():
        if name not in Filters.__annotations__:
            hint = did_you_mean(name, Filters.__annotations__)
            raise OptionError(f"unknown filter: {name}{hint}")
        kinds = str | chess.Board if name == "position" else str
        if name in (*_TEXTS, "position") and not isinstance(value, kinds | None):
            raise OptionError(f"{name} takes text, not {value!r}")


def _among(wanted: Numbers, name: str, example: str) -> Callable[[int | None], bool]:
    if not isinstance(wanted, str):
        numbers = list(wanted) if isinstance(wanted, Iterable) else [wanted]
        for number in numbers:
            if isinstance(number, bool) or not isinstance(number, Integral) or number < 0:
                raise OptionError(
                    f"{name} takes numbers, as in table.number[mask], or text such as "
                    f"{example!r}, not {number!r}"
                )
        if isinstance(wanted, tuple) and len(numbers) == 2:
            first, last = sorted(map(int, numbers))
            ways = f"range({first}, {last + 1}) for the span, or [{first}, {last}] for just the two"
            raise OptionError(f"{name}={wanted} could mean two things; give {ways}")
        return set(numbers).__contains__
    ranges = []
    for part in wanted.replace(" ", "").split(","):
        found = re.fullmatch(r"(\d{1,9})|(\d{0,9})[-–](\d{0,9})", part)
        low, high = (found[1] or found[2], found[1] or found[3]) if found else ("", "")
        span = range(int(low or 0), int(high or 1 << 62) + 1)
        if not (low or high) or not span:
            raise OptionError(f"{name} takes numbers and ranges such as {example}, not {wanted!r}")
        ranges.append(span)
    return lambda number: number is not None and any(number in span for span in ranges)


def _mentions(words: str, whole_words: bool, texts_of: Callable[[Game], Iterable[str]]) -> Test:
    if not (wanted := folded(words)):
        raise OptionError(f"there is nothing to search for in {words!r}")
    pattern = re.escape(wanted)
    search = re.compile(rf"(?<!\w){pattern}(?!\w)" if whole_words else pattern).search
    return lambda game: any(search(folded(text)) for text in texts_of(game) if text)


def _texts(game: Game) -> list[str]:
    return [game.heading, game.comment, *(move.comment for move in game.moves)]


def _has_result(result: str) -> Test:
    wanted = "1/2-1/2" if result.lower() in ("draw", "1/2", "½-½") else result
    if wanted not in get_args(Result):
        raise OptionError(f"result must be one of {', '.join(get_args(Result))}, not {result!r}")
    return lambda game: game.result == wanted


def _has_eco(codes: str) -> Test:
    ranges = []
    for part in codes.upper().replace(" ", "").split(","):
        found = re.fullmatch(r"([A-E]\d{0,2})(?:[-–]([A-E]\d{0,2}))?", part)
        low, high = (found[1], found[2] or found[1]) if found else ("Z", "A")
        low, high = low.ljust(3, "0"), high.ljust(3, "9")
        if low > high:
            raise OptionError(f"eco takes codes and ranges such as B20-B99,C4, not {codes!r}")
        ranges.append((low, high))
    return lambda game: any(low <= game.eco.strip().upper()[:3] <= high for low, high in ranges)


def _reaches(position: str | chess.Board) -> Test:
    """Return a test for the same pieces on the same squares, and the turn if the FEN gives one."""
    fen = _fen_of(position)
    wanted = Follower(chess.Board(fen).fen())
    squares, empty = wanted.squares, wanted.squares.count(EMPTY)
    turns = [wanted.turn] if len(fen.split()) > 1 else chess.COLORS

    def reaches(game: Game) -> bool:
        board, moves = Follower(game.fen), iter(game.moves)
        while board.squares != squares or board.turn not in turns:
            move = next(moves, None)
            # A captured piece does not come back.
            if move is None or ("x" in move.san and board.squares.count(EMPTY) >= empty):
                return False
            board.play(move.uci)
        return game.status != "lost"

    return reaches


def _fen_of(position: str | chess.Board) -> str:
    """A valid FEN, from a board, a FEN, or moves from the normal start such as `1. e4 c5`."""
    if isinstance(position, chess.Board):
        return position.fen()
    board, words = chess.Board(), _MOVE_NUMBER_OR_GLYPH.sub(" ", position).split()
    try:
        if "/" in position or not words:
            board.set_fen(position)
            return position
        for word in words:
            board.push_san(word)
    except ValueError as error:
        raise OptionError(f"position takes a FEN, or moves such as '1. e4 c5': {error}") from None
    return board.fen()
