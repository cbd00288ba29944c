"""Our JSON of an opening library, with every move checked anew."""

from collections.abc import Sequence
from contextlib import suppress

import chess

from sigmaconv.formats.json.games import read_problems
from sigmaconv.formats.json.syntax import Node, documents, first_key_among, is_json
from sigmaconv.model.contents import Contents
from sigmaconv.model.library import Branch, Library, Position, Unreached
from sigmaconv.model.macfile import MacFile
from sigmaconv.moves.packed import play

_NOTE = {"verdict": set(range(16)), "eco": str, "comment": str}
_UNREACHED = {"hash": (int, None), **_NOTE}


def is_library_json(file: MacFile) -> bool:
    return is_json(file) and first_key_among(file.data, "positions", "games") == "positions"


def read_library_json(file: MacFile) -> Contents:
    root, *more = documents(file.data)
    if more:
        root.fail("more follows after its closing brace")
    root.check_version()
    lists = ["positions", "unreached", "problems"]
    front = root.fields({"description": str, "format": str}, ["schema", "$schema", *lists])
    front["original_format"] = front.pop("format", "")
    nodes = root.items("positions")
    boards = [node["fen"].board() for node in nodes]
    if not boards or boards[0] != chess.Board():
        root["positions"].fail("must begin with the start position")
    positions = tuple(
        Position(
            **node.fields({"fen": str, **_NOTE}, ["moves"]),
            moves=tuple(_branch(each, board, boards) for each in node.items("moves")),
        )
        for node, board in zip(nodes, boards, strict=True)
    )
    unreached = tuple(
        Unreached(node["turn"].as_kind({"white", "black"}), **node.fields(_UNREACHED, ["turn"]))
        for node in root.items("unreached")
    )
    problems = tuple(read_problems(root))
    return Contents.of_library(Library(positions, unreached, **front, problems=problems))


def _branch(node: Node, board: chess.Board, boards: Sequence[chess.Board]) -> Branch:
    node.fields({"uci": str, "san": str, "to": int})
    uci, to, after, move = node["uci"].of(str), node["to"].of(int), board.copy(), None
    with suppress(ValueError):
        move = play(after, chess.Move.from_uci(uci))
    if move is None or ("san" in node and node["san"].value != move.san):
        node.fail(f"is not a legal move in the position {board.fen()}")
    if not 0 <= to < len(boards) or boards[to].epd() != after.epd():
        node["to"].fail(f"is not the position after {move.san}")
    return Branch(move.uci, move.san, to)
