"""Games that a user made or changed are held to the same rules as JSON that one edited."""

from collections.abc import Iterable, Iterator
from dataclasses import fields, replace
from itertools import islice
from numbers import Integral

from sigmaconv.formats.json.games import BATCH_GAMES, read_games, with_problems
from sigmaconv.formats.json.syntax import Node
from sigmaconv.model.checked import is_checked
from sigmaconv.model.errors import OptionError
from sigmaconv.model.game import HEADER_TEXTS, Game, Header, Move
from sigmaconv.model.text import check_text


def checked(games: Iterable[Game]) -> Iterator[Game]:
    if isinstance(games, str | bytes) or not isinstance(games, Iterable):
        raise OptionError(f"expected games, not {type(games)}; `convert` takes files")
    return _in_batches(enumerate(games, start=1))


def checked_header(header: Header) -> Header:
    for name in HEADER_TEXTS:
        check_text(name, getattr(header, name))
    return replace(header, publishing=bool(header.publishing))


def _in_batches(games: Iterator[tuple[int, Game]]) -> Iterator[Game]:
    while batch := list(islice(games, BATCH_GAMES)):
        new = read_games(_node(game, place) for place, game in batch if not is_checked(game))
        for _, game in batch:
            yield game if is_checked(game) else with_problems(next(new), game.problems)


def _node(game: Game, place: int) -> Node:
    if not isinstance(game, Game):
        raise OptionError(f"expected games, but found {type(game)} among them")
    values = _as_json(game)
    assert isinstance(values, dict)
    del values["problems"], values["damage"]
    return Node(values, f"game {place}")


def _as_json(value: object) -> object:
    if type(value) is Move and value.nag is None and value.comment == "":
        return {"uci": value.uci, "san": value.san}  # As our JSON has it, which is read fastest.
    if isinstance(value, Game | Move):
        return {field.name: _as_json(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, tuple | list):
        return [_as_json(each) for each in value]
    if isinstance(value, Integral) and not isinstance(value, bool):
        return int(value)  # NumPy's, as a table gives them.
    return value
