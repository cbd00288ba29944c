"""What `info` says about an input, as plain values."""

from dataclasses import asdict
from typing import Any

from sigmaconv.api.collection import Collection
from sigmaconv.formats.table import DESCRIPTIONS
from sigmaconv.model.errors import FormatError
from sigmaconv.model.game import Game, label
from sigmaconv.model.library import Library
from sigmaconv.model.problems import Problem, loss
from sigmaconv.pipeline import find as finding
from sigmaconv.pipeline.find import Input, SigmaFile
from sigmaconv.pipeline.read import load

LISTED_WHOLE, LISTED_OF_MANY = 1000, 20
"""A collection of up to so many games is listed and checked whole; of a larger one, so many."""


def summarise(source: Input, *, every_game: bool) -> list[dict[str, Any]]:
    """One for each Sigma file. The first also has the problems of the input's other parts."""
    found = finding.search(source, include_deleted=False)
    return [
        _file(file, found.problems if file is found.files[0] else [], every_game)
        for file in found.files
    ]


def _file(file: SigmaFile, elsewhere: list[Problem], every_game: bool) -> dict[str, Any]:
    facts: dict[str, Any] = {}
    try:
        loaded = load(file)
    except FormatError as error:
        problems = [*file.problems, loss("unreadable", str(error).removeprefix(f"{file.path}: "))]
    else:
        problems = list(loaded.problems)
        if isinstance(loaded, Library):
            facts = _library(loaded)
        else:
            games = list(
                loaded[
                    : None if every_game or len(loaded) <= LISTED_WHOLE else LISTED_OF_MANY
                ]._games()
            )
            problems += [problem for game in games for problem in game.problems]
            facts = _collection(file, loaded, games)
    format = facts.get("format", file.format)
    return {
        "path": file.path,
        "format": format,
        "kind": DESCRIPTIONS[format],
        "mac_name": file.name,
        "type": file.type,
        "creator": file.creator,
        "created": file.created and file.created.isoformat(),
        "modified": file.modified and file.modified.isoformat(),
        "volume": file.volume,
        "wrappers": list(file.wrappers),
        **facts,
        "problems": [asdict(problem) for problem in (*elsewhere, *problems)],
    }


def _library(library: Library) -> dict[str, Any]:
    return {
        "description": library.description,
        "positions": len(library.positions),
        "unreached": len(library.unreached),
    }


def _collection(file: SigmaFile, book: Collection, games: list[Game]) -> dict[str, Any]:
    deleted = 0
    if book.format in ("gc5", "gcx"):
        with_deleted = load(file, include_deleted=True)
        assert isinstance(with_deleted, Collection)
        deleted = len(with_deleted) - len(book)
    return {
        "format": book.format,
        **asdict(book._contents.header),
        "games": len(book),
        "deleted": deleted,
        "contents": [
            {
                "number": game.number,
                "name": label(game),
                "heading_type": game.heading_type,
                "date": game.date,
                "result": game.result,
                "plies": len(game.moves),
                "status": game.status,
                "deleted": game.deleted,
            }
            for game in games
        ],
    }
