"""Sigma's filters: from what a user asks for to tests on games."""

import re
from collections.abc import Callable, Iterable
from numbers import Integral
from typing import NamedTuple, TypedDict, Unpack, get_args

import chess

from sigmaconv.model.dates import year_of
from sigmaconv.model.errors import OptionError
from sigmaconv.model.game import Game, Result
from sigmaconv.model.text import folded

Test = Callable[[Game], bool]
Numbers = str | int | Iterable[int]


class Filters(TypedDict, total=False):
    games: Numbers | None
    player: str | None
    event: str | None
    result: str | None
    eco: str | None
    years: Numbers | None
    text: str | None
    position: str | chess.Board | None


class Selection(NamedTuple):
    """A game must pass every test. They are sorted by how much of it they need."""

    on_number: Callable[[int], bool] | None
    on_tags: list[Test]
    on_content: list[Test]


def selection(**filters: Unpack[Filters]) -> Selection:
    _check(filters)
    on_tags: list[Test] = []
    on_content: list[Test] = []
    games = filters.get("games")
    on_number = None if games is None else _among(games, "games", "1-5,9")
    if (player := filters.get("player")) is not None:
        on_tags.append(_mentions(player, lambda game: [game.white, game.black]))
    if (event := filters.get("event")) is not None:
        on_tags.append(_mentions(event, lambda game: [game.event, game.site]))
    if (result := filters.get("result")) is not None:
        on_tags.append(_has_result(result))
    if (eco := filters.get("eco")) is not None:
        on_tags.append(_has_eco(eco))
    if (years := filters.get("years")) is not None:
        in_years = _among(years, "years", "1990-1999")
        on_tags.append(lambda game: (year := year_of(game.date)) is not None and in_years(year))
    if (text := filters.get("text")) is not None:
        on_content.append(_mentions(text, _texts))
    if (position := filters.get("position")) is not None:
        on_content.append(_reaches(position))
    return Selection(on_number, on_tags, on_content)


def _check(filters: Filters) -> None:
    for name, value in filters.items():
        if name not in Filters.__annotations__:
            raise OptionError(f"unknown filter: {name}")
        if name not in ("games", "years") and not isinstance(value, str | chess.Board | None):
            raise OptionError(f"{name} takes text, not {value!r}")


def _among(wanted: Numbers, name: str, example: str) -> Callable[[int], bool]:
    if not isinstance(wanted, str):
        numbers = list(wanted) if isinstance(wanted, Iterable) else [wanted]
        for number in numbers:
            if isinstance(number, bool) or not isinstance(number, Integral) or number < 0:
                raise OptionError(
                    f"{name} takes numbers, as in table.number[mask], or text such as "
                    f"{example!r}, not {number!r}"
                )
        return set(numbers).__contains__
    ranges = []
    for part in wanted.replace(" ", "").split(","):
        found = re.fullmatch(r"(\d{1,9})|(\d{0,9})[-–](\d{0,9})", part)
        low, high = (found[1] or found[2], found[1] or found[3]) if found else ("", "")
        span = range(int(low or 0), int(high or 1 << 62) + 1)
        if not (low or high) or not span:
            raise OptionError(f"{name} takes numbers and ranges such as {example}, not {wanted!r}")
        ranges.append(span)
    return lambda number: any(number in span for span in ranges)


def _mentions(words: str, texts_of: Callable[[Game], Iterable[str]]) -> Test:
    if not (wanted := folded(words)):
        raise OptionError(f"there is nothing to search for in {words!r}")
    return lambda game: any(wanted in folded(text) for text in texts_of(game) if text)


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
        low, high = (
            (found[1].ljust(3, "0"), (found[2] or found[1]).ljust(3, "9")) if found else "ZA"
        )
        if low > high:
            raise OptionError(f"eco takes codes and ranges such as B20-B99,C4, not {codes!r}")
        ranges.append((low, high))
    return lambda game: any(low <= game.eco.strip().upper()[:3] <= high for low, high in ranges)


def _reaches(position: str | chess.Board) -> Test:
    """The same pieces on the same squares, and the same side to move if the FEN gives one."""
    fen = position if isinstance(position, str) else position.fen()
    try:
        wanted = chess.Board(fen)
    except ValueError as error:
        raise OptionError(f"position takes a FEN: {error}") from None
    turns = [wanted.turn] if len(fen.split()) > 1 else chess.COLORS
    placement = wanted.board_fen()
    white, black = wanted.pieces(chess.PAWN, chess.WHITE), wanted.pieces(chess.PAWN, chess.BLACK)
    home_pawns = (white & chess.BB_RANK_2) | (black & chess.BB_RANK_7)

    def reaches(game: Game) -> bool:
        board, moves = game.board(0), iter(game.moves)
        # Neither a pawn that has left home nor a captured piece comes back.
        while home_pawns.issubset(board.pawns) and board.piece_count() >= wanted.piece_count():
            if (
                board.occupied == wanted.occupied
                and board.turn in turns
                and board.board_fen() == placement
            ):
                return game.status != "lost"
            if (move := next(moves, None)) is None:
                break
            board.push(chess.Move.from_uci(move.uci))
        return False

    return reaches
