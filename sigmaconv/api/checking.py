"""Games that a user made or changed are held to the same rules as JSON that one edited."""

from collections.abc import Iterable, Iterator
from dataclasses import fields, replace
from numbers import Integral

from sigmaconv.model.errors import OptionError
from sigmaconv.model.game import HEADER_TEXTS, Game, Header, Move, is_validated
from sigmaconv.model.text import encodable


def checked(games: Iterable[Game]) -> Iterator[Game]:
    if isinstance(games, str | bytes) or not isinstance(games, Iterable):
        raise OptionError(f"expected games, not {type(games)}; `convert` takes files")
    return (
        game if is_validated(game) else _check(game, n) for n, game in enumerate(games, start=1)
    )


def checked_header(header: Header) -> Header:
    for name in HEADER_TEXTS:
        if not isinstance(text := getattr(header, name), str) or encodable(text) != text:
            raise OptionError(f"the {name} must be text, not {text!r}")
    return replace(header, publishing=bool(header.publishing))


def _check(game: Game, place: int) -> Game:
    from sigmaconv.formats.json.games import read_game
    from sigmaconv.formats.json.syntax import Node  # A conversion of files needs neither.

    if not isinstance(game, Game):
        raise OptionError(f"expected games, but found {type(game)} among them")
    values = _as_json(game)
    assert isinstance(values, dict)
    del values["problems"]
    return read_game(Node(values, f"game {place}"), place, {game.number: list(game.problems)})


def _as_json(value: object) -> object:
    if isinstance(value, Game | Move):
        return {field.name: _as_json(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, tuple | list):
        return [_as_json(each) for each in value]
    if isinstance(value, Integral) and not isinstance(value, bool):
        return int(value)  # NumPy's, as a table gives them.
    return value
