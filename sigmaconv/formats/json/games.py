"""Our own JSON and JSON Lines, perhaps corrected in an editor, so with every move checked anew."""

import re
from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any, get_args

import chess

from sigmaconv.formats.json.syntax import Node, documents
from sigmaconv.model.contents import Contents, Decoded
from sigmaconv.model.game import (
    GLYPHS,
    Game,
    Header,
    HeadingType,
    Move,
    Result,
    Status,
    in_game,
    label,
    mark_validated,
    uniquely_numbered,
)
from sigmaconv.model.macfile import MacFile
from sigmaconv.model.problems import Problem, in_file, loss, losses, prefixed, warning
from sigmaconv.model.text import with_newlines
from sigmaconv.moves.packed import play
from sigmaconv.moves.positions import impossibility

_TEXTS = "white black event site date round eco annotator heading comment file"
_HEADER = {"title": str, "author": str, "description": str, "publishing": bool}
_GAME: dict[str, Any] = {
    **dict.fromkeys(_TEXTS.split(), str),
    **dict.fromkeys(["page_break", "include_info", "deleted", "single"], bool),
    **dict.fromkeys(["white_elo", "black_elo"], (int, None)),
    "number": int,
    "result": set(get_args(Result)),
    "heading_type": set(get_args(HeadingType)),
    "status": set(get_args(Status)),
    "fen": (str, None),
    "nag": (set(GLYPHS), None),
}
_MOVE = {"uci": str, "san": str, "nag": (set(GLYPHS), None), "comment": str}
_PROBLEM = {
    "severity": {"warning", "loss"},
    "code": str,
    "game": (int, None),
    "offset": (int, None),
    "message": str,
}
_EARLIER = "in the original file: "


def read_json(file: MacFile, include_deleted: bool) -> Contents:
    nodes = list(documents(file.data))
    root = nodes[0]
    if "collection" in root:
        return _read_lines(nodes)
    if len(nodes) > 1:
        root.fail("more follows after its closing brace")
    root.check_version()
    if "files" in root or not ("games" in root or "schema" in root):
        root.fail('is not a collection as sigmaconv writes it: it has no "games"')
    header = _fields(root, _HEADER, "schema", "$schema", "format", "games", "problems")
    problems: dict[int | None, list[Problem]] = {}
    for problem in read_problems(root):
        problems.setdefault(problem.game, []).append(problem)
    games = [
        read_game(node, number, problems) for number, node in enumerate(root.items("games"), 1)
    ]
    return Contents(
        "json", Decoded(uniquely_numbered(games)), Header(**header), problems.get(None, [])
    )


def read_problems(root: Node) -> list[Problem]:
    """What went wrong in reading the original still holds for its copy."""
    problems = []
    blank: dict[str, Any] = asdict(warning("", ""))
    for node in root.items("problems"):
        problem = Problem(**blank | node.fields(_PROBLEM))
        if problem.game is None and not problem.message.startswith(_EARLIER):
            problem = replace(problem, message=_EARLIER + problem.message)
        problems.append(problem)
    return problems


def _read_lines(nodes: list[Node]) -> Contents:
    lines = [Node(node.value, f"record {number}") for number, node in enumerate(nodes, 1)]
    titles = list(dict.fromkeys(line["collection"].of(str) for line in lines))
    games = [read_game(line, number, {}, "collection") for number, line in enumerate(lines, 1)]
    if len(titles) == 1:
        return Contents("jsonl", Decoded(uniquely_numbered(games)), Header(titles[0]))
    message = f"its games are from several collections, so it gets none of their titles: {titles}"
    problems = [warning("header_dropped", message)]
    return Contents("jsonl", Decoded(uniquely_numbered(games)), problems=problems)


def _fields(node: Node, kinds: dict[str, Any], *others: str) -> dict[str, Any]:
    values = node.fields(kinds, others).items()
    return {key: with_newlines(v) if isinstance(v, str) else v for key, v in values}


def read_game(
    node: Node, number: int, recorded: dict[int | None, list[Problem]], *others: str
) -> Game:
    fields: dict[str, Any] = {"number": number} | _fields(node, _GAME, "moves", *others)
    board = chess.Board() if fields.get("fen") is None else node["fen"].board()
    if fields.get("fen"):
        fields["fen"] = board.fen(en_passant="fen")
    game = Game(**fields, moves=tuple(_move(each, board) for each in node.items("moves")))
    # A game that was mended in an editor, and set to "ok", is rid of its old losses.
    kept = (p for p in recorded.get(game.number, []) if game.status != "ok" or not losses([p]))
    problems = [_renamed(problem, game) for problem in kept]
    if game.status in ("partial", "lost") and not losses(problems):
        problems.append(in_game(game, loss("marked_damaged", f"is marked as {game.status}")))
    problems = [problem for problem in problems if problem.code != "impossible_position"]
    if game.fen and (problem := impossibility(game.fen)):
        problems.append(in_game(game, problem))
    return mark_validated(replace(game, problems=tuple(problems)))


def _renamed(problem: Problem, game: Game) -> Problem:
    """Take a stored message apart, and give it the game's name, which may have been corrected."""
    name = rf"(?: \((?:{re.escape(label(game))}|.*?)\))?"
    found = re.fullmatch(rf"(?:(.*?): )??game (\d{{1,9}}){name}: (.*)", problem.message, re.DOTALL)
    if not found:
        return problem
    file, number, cause = found.groups("")  # In joined JSON, its number in that file.
    named = in_game(replace(game, number=int(number)), replace(problem, message=cause))
    return in_file(file, prefixed("", named, game.number))


def _move(node: Node, board: chess.Board) -> Move:
    """Either of `uci` and `san` will do; if both are there, they must agree."""
    fields = _fields(node, _MOVE)
    uci, san = fields.get("uci"), fields.get("san")
    if not (uci or san):
        node.fail('has neither "uci" nor "san"')
    if san and san.endswith(("!", "?")):
        node.fail(f'{san!r} has a glyph, which belongs in "nag", as a number from 1 to 6')
    move = None
    with suppress(ValueError):
        move = chess.Move.from_uci(uci) if uci else board.parse_san(fields["san"])
    played = play(board, move)
    if played is None:
        node.fail(f"{uci or san!r} is not a legal move in the position {board.fen()}")
    if san and san != played.san:
        board.pop()
        meant = None
        with suppress(ValueError):
            meant = board.parse_san(san)
        if meant != move:
            node.fail(f"{uci!r} is {played.san}, not {san!r}; change both, or leave one out")
        play(board, move)
    return Move(played.uci, played.san, fields.get("nag"), fields.get("comment", ""))
