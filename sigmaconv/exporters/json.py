"""JSON and JSON Lines: the model as it is. `collection.schema.json` describes it."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict, fields
from operator import attrgetter

from sigmaconv.exporters.base import Exporter, Part
from sigmaconv.formats.json.syntax import SCHEMA_VERSION, list_member
from sigmaconv.model.game import Game, Header, Move
from sigmaconv.model.problems import Problem

_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
_KEYS = [f.name for f in fields(Game) if f.name not in ("nag", "moves", "problems")]
_values = attrgetter(*_KEYS)


class JsonExporter(Exporter[str]):
    """A move to a line, so that the file can be corrected in an editor."""

    keeps_lost_games = True

    def render(self, game: Game, header: Header, problems: list[Problem]) -> str:
        return _game(game, {}, line_break="\n   ")

    def assemble(self, pieces: Iterable[str], part: Part) -> Iterator[str]:
        front = {"schema": SCHEMA_VERSION, "format": part.source_format, **asdict(part.header)}
        yield _encode(front).removesuffix("}")
        yield from list_member("games", pieces)
        yield from list_member("problems", (_encode(asdict(problem)) for problem in part.problems))
        yield "}\n"


class JsonLinesExporter(Exporter[str]):
    header_in_games = ("title",)
    keeps_lost_games = True

    def render(self, game: Game, header: Header, problems: list[Problem]) -> str:
        return _game(game, {"collection": header.title}, line_break="") + "\n"

    def assemble(self, pieces: Iterable[str], part: Part) -> Iterator[str]:
        yield from pieces


def _game(game: Game, values: dict[str, object], line_break: str) -> str:
    values.update(zip(_KEYS, _values(game), strict=True))
    if game.nag:
        values["nag"] = game.nag
    # The UCI and SAN of a legal move need no escaping.
    moves = [
        _annotated(m) if m.nag or m.comment else f'{{"uci": "{m.uci}", "san": "{m.san}"}}'
        for m in game.moves
    ]
    listed = line_break + f",{line_break or ' '}".join(moves) if moves else ""
    return f'{_encode(values)[:-1]}, "moves": [{listed}]}}'


def _annotated(move: Move) -> str:
    return _encode({key: value for key, value in asdict(move).items() if value})
