"""Our own JSON and JSON Lines, perhaps corrected in an editor, so with every move checked anew."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from itertools import islice
from typing import Any, get_args

from sigmaconv.formats.json.moves import MoveReader, with_legal_moves
from sigmaconv.formats.json.syntax import Node, documents, elements_of, fields_of
from sigmaconv.model import formats
from sigmaconv.model.checked import mark_checked
from sigmaconv.model.contents import Contents, Decoded
from sigmaconv.model.game import (
    GLYPHS,
    TEXT_TAGS,
    Game,
    Header,
    HeadingType,
    Result,
    Status,
    damage_in_words,
    in_game,
    label,
    uniquely_numbered,
)
from sigmaconv.model.macfile import Data, MacFile
from sigmaconv.model.problems import Problem, loss, losses, warning, without_code
from sigmaconv.moves.positions import impossibility

BATCH_GAMES = 4096
"""How many games have their moves checked at once."""

_HEADER = {"title": str, "author": str, "description": str, "publishing": bool}
_GAME: dict[str, Any] = {
    **dict.fromkeys([*TEXT_TAGS, "comment", "file"], str),
    **dict.fromkeys(["page_break", "include_info", "deleted", "single"], bool),
    **dict.fromkeys(["white_elo", "black_elo"], (int, None)),
    "number": int,
    "result": set(get_args(Result)),
    "heading_type": set(get_args(HeadingType)),
    "status": set(get_args(Status)),
    "fen": (str, None),
    "nag": (set(GLYPHS), None),
}
_PROBLEM = {
    "severity": {"warning", "loss"},
    "code": str,
    "game": (int, None),
    "offset": (int, None),
    "game_in_file": (int, None),
    **dict.fromkeys(["message", "file", "reason", "game_name", "option", "effect"], str),
}
_EARLIER = "in the original file: "


def read_json(file: MacFile) -> Contents:
    # The games are read last, one at a time: the problems that belong to them may follow them.
    roots = documents(file.data, emptied="games")
    root = next(roots)
    if "collection" in root:
        return _read_lines(file.data)
    if next(roots, None):
        root.fail("more follows after its closing brace")
    root.check_version()
    if "files" in root or not ("games" in root or "schema" in root):
        root.fail('is not a collection as sigmaconv writes it: it has no "games"')
    header = fields_of(root, _HEADER, "schema", "$schema", "format", "games", "problems")
    problems: dict[int | None, list[Problem]] = {}
    for problem in read_problems(root):
        problems.setdefault(problem.game, []).append(problem)
    root.list_at("games")  # Raises unless it is a list.
    games = read_games(elements_of(file.data, "games"))
    source = Decoded(uniquely_numbered(with_problems(g, problems.get(g.number, [])) for g in games))
    return Contents(formats.JSON, source, Header(**header), problems.get(None, []))


def read_problems(root: Node) -> list[Problem]:
    """Return the problems that were met in the original, which still hold for its copy."""
    problems = []
    blank: dict[str, Any] = asdict(Problem("warning", "", None, None, ""))
    for node in root.items("problems"):
        problem = Problem(**blank | node.fields(_PROBLEM))
        if problem.game is None and not problem.reason.startswith(_EARLIER):
            problem = replace(problem, reason=_EARLIER + problem.reason)
        problems.append(problem)
    return problems


def _read_lines(data: Data) -> Contents:
    titles: dict[str, None] = {}

    def lines() -> Iterator[Node]:
        for number, node in enumerate(documents(data), start=1):
            line = Node(node.value, f"record {number}")
            titles[line["collection"].of(str)] = None
            yield line

    games = read_games(lines(), "collection")
    source = Decoded(uniquely_numbered(with_problems(game, []) for game in games))
    if len(titles) == 1:
        return Contents(formats.JSON_LINES, source, Header(next(iter(titles))))
    several = list(titles)
    message = f"its games are from several collections, so it gets none of their titles: {several}"
    return Contents(formats.JSON_LINES, source, problems=[warning("header_dropped", message)])


def read_games(nodes: Iterable[Node], *other_keys: str) -> Iterator[Game]:
    """Games with every value and every move checked, but not yet `with_problems`."""
    reader = MoveReader()
    given = (
        (_as_given(node, number, reader, other_keys), node.place)
        for number, node in enumerate(nodes, start=1)
    )
    while batch := list(islice(given, BATCH_GAMES)):
        yield from with_legal_moves(*zip(*batch, strict=True))


def _as_given(node: Node, number: int, reader: MoveReader, other_keys: Sequence[str]) -> Game:
    fields: dict[str, Any] = {"number": number} | fields_of(node, _GAME, "moves", *other_keys)
    if fields.get("fen") is not None:
        fields["fen"] = node["fen"].board().fen(en_passant="fen")
    return Game(**fields, moves=reader.moves(node))


def with_problems(game: Game, recorded: Sequence[Problem]) -> Game:
    """A checked game with those of its `recorded` problems that still hold, and any new ones."""
    # A game that was mended in an editor, and set to "ok", is rid of its old losses.
    kept = (p for p in recorded if game.status != "ok" or not losses([p]))
    problems = [_renamed(each, game) for each in without_code(kept, "impossible_position")]
    if game.status in ("partial", "lost") and not losses(problems):
        problems.append(in_game(game, loss("marked_damaged", "it is marked as damaged")))
    if game.fen and (problem := impossibility(game.fen)):
        problems.append(in_game(game, problem))
    if problems:
        game = replace(game, problems=tuple(problems), damage=damage_in_words(problems))
    return mark_checked(game)


def _renamed(problem: Problem, game: Game) -> Problem:
    """Return a problem of `game` with the game's name as it is now: it may have been corrected."""
    if problem.game_in_file is None:
        problem = _taken_apart(problem, game)
    return replace(problem, game=game.number, game_name=label(game))


def _taken_apart(problem: Problem, game: Game) -> Problem:
    """Return a problem with its fields, if it was stored before 2.0.0, as only a message."""
    name = rf"(?: \((?:{re.escape(label(game))}|.*?)\))?"
    found = re.fullmatch(rf"(?:(.*?): )??game (\d{{1,9}}){name}: (.*)", problem.reason, re.DOTALL)
    if not found:
        return problem
    file, number, reason = found.groups("")
    return replace(problem, file=file, game_in_file=int(number), reason=reason)
