"""What `info` says about an input, as plain values."""

from dataclasses import asdict, replace
from typing import Any

from sigmaconv.main_lines import main_lines
from sigmaconv.model.contents import Contents
from sigmaconv.model.errors import FormatError
from sigmaconv.model.game import Game, label
from sigmaconv.model.library import Library
from sigmaconv.model.problems import Problem, loss
from sigmaconv.pipeline.finding.find import Input, SigmaFile, search
from sigmaconv.pipeline.finding.read import read

LISTED_WHOLE, LISTED_OF_MANY = 1000, 20
"""A collection of up to so many games is listed and checked whole; of a larger one, so many."""


def summarise(source: Input, *, every_game: bool, source_encoding: str) -> list[dict[str, Any]]:
    """One for each Sigma file. The first also has the problems of the input's other parts."""
    found = search(source, include_deleted=False)
    return [
        _file(file, found.problems if file is found.files[0] else [], every_game, source_encoding)
        for file in found.files
    ]


def _file(
    file: SigmaFile, elsewhere: list[Problem], every_game: bool, source_encoding: str
) -> dict[str, Any]:
    facts: dict[str, Any] = {}
    try:
        # Without its path, which the summary gives already, and an error would repeat.
        contents = read(replace(file, path=""), source_encoding=source_encoding)
    except FormatError as error:
        problems = [*file.problems, loss("unreadable", str(error))]
    else:
        is_whole = every_game or contents.size <= LISTED_WHOLE
        games = list((contents if is_whole else contents.first(LISTED_OF_MANY)).games())
        problems = [*contents.problems, *(problem for game in games for problem in game.problems)]
        library = contents.library
        facts = _library(library) if library else _collection(file, contents, games)
    format = facts.get("format", file.format)
    return {
        "path": file.path,
        "format": format,
        "kind": "sigmaconv JSON Lines file" if format == "jsonl" else file._format.description,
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
        "main_lines": [line._asdict() for line in main_lines(library)],
    }


def _collection(file: SigmaFile, contents: Contents, games: list[Game]) -> dict[str, Any]:
    keeps_deleted = contents.format in ("gc5", "gcx")
    return {
        "format": contents.format,
        **asdict(contents.header),
        "games": contents.size,
        "deleted": read(file, include_deleted=True).size - contents.size if keeps_deleted else 0,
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
