"""JSON and JSON Lines: the model as it is. `collection.schema.json` describes it."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, fields
from operator import attrgetter

from sigmaconv.exporters.base import CollectionFacts, Exporter, Part
from sigmaconv.formats.json.syntax import SCHEMA_VERSION, list_member
from sigmaconv.model.game import Game, Move
from sigmaconv.model.library import Library
from sigmaconv.model.problems import Problem, warning
from sigmaconv.model.text import counted

_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
_KEYS = [
    f.name for f in fields(Game) if f.name not in ("nag", "moves", "problems", "damage", "single")
]
_values = attrgetter(*_KEYS)


class JsonExporter(Exporter[str]):
    """A move to a line, so that the file can be corrected in an editor."""

    format = "json"
    keeps_lost_games = True

    def render(self, game: Game, source: CollectionFacts, problems: list[Problem]) -> str:
        return _game(game, {}, line_break="\n   ")

    def assemble(self, pieces: Iterable[str], part: Part) -> Iterator[str]:
        front = {"schema": SCHEMA_VERSION, "format": part.source_format, **asdict(part.header)}
        yield _encode(front).removesuffix("}")
        yield from list_member("games", pieces)
        problems = *part.elsewhere, *part.problems()
        yield from list_member("problems", map(_encode, map(asdict, problems)))
        yield "}\n"

    def assemble_library(
        self, library: Library, problems: Sequence[Problem], report: Callable[[Problem], None]
    ) -> Iterator[str]:
        front = {
            "format": library.original_format or library.format,
            "description": library.description,
        }
        yield _encode({"schema": SCHEMA_VERSION, **front}).removesuffix("}")
        yield from list_member("positions", map(_encode, map(asdict, library.positions)))
        yield from list_member("unreached", map(_encode, map(asdict, library.unreached)))
        yield from list_member("problems", map(_encode, map(asdict, problems)))
        yield "}\n"
        if library.unreached:
            entries = counted(len(library.unreached), "entry", "entries")
            message = f"{entries} could not be reached from the start position; kept as they are"
            report(warning("unreached", message))


class JsonLinesExporter(Exporter[str]):
    format = "jsonl"
    header_in_games = ("title",)
    keeps_lost_games = True

    def render(self, game: Game, source: CollectionFacts, problems: list[Problem]) -> str:
        return _game(game, {"collection": source.header.title}, line_break="") + "\n"

    def assemble(self, pieces: Iterable[str], part: Part) -> Iterator[str]:
        yield from pieces


def _game(game: Game, values: dict[str, object], line_break: str) -> str:
    values.update(zip(_KEYS, _values(game), strict=True))
    if game.nag:
        values["nag"] = game.nag
    if game.single:
        values["single"] = True
    # The UCI and SAN of a legal move need no escaping.
    moves = [
        _annotated(m) if m.nag or m.comment else f'{{"uci": "{m.uci}", "san": "{m.san}"}}'
        for m in game.moves
    ]
    listed = line_break + f",{line_break or ' '}".join(moves) if moves else ""
    return f'{_encode(values)[:-1]}, "moves": [{listed}]}}'


def _annotated(move: Move) -> str:
    return _encode({key: value for key, value in asdict(move).items() if value})
