"""Games as pandas tables. pandas is an extra, so this module is imported only when asked for."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from operator import attrgetter
from typing import Any, get_args

import numpy as np
import pandas as pd

from sigmaconv.model.game import Game, HeadingType, Move, Result, Status, first_ply, line_of
from sigmaconv.moves.follower import Follower

OPENING_PLIES = 6
_SCORES = {"1-0": 1.0, "1/2-1/2": 0.5, "0-1": 0.0}
_STORED: dict[str, Any] = {
    "number": "int64",
    **dict.fromkeys(["white", "black", "event", "site", "date", "round"], "string"),
    "result": pd.CategoricalDtype([*get_args(Result)]),
    **dict.fromkeys(["white_elo", "black_elo"], "Int64"),
    **dict.fromkeys(["eco", "annotator", "heading"], "string"),
    "heading_type": pd.CategoricalDtype([*get_args(HeadingType)]),
    **dict.fromkeys(["page_break", "include_info"], "bool"),
    **dict.fromkeys(["fen", "comment"], "string"),
    "status": pd.CategoricalDtype([*get_args(Status)]),
    "deleted": "bool",
}
_DERIVED = {
    "year": "Int64",
    "score": "float64",
    "plies": "int64",
    "opening": "string",
    "file": "string",
}


def games_table(games: Iterable[Game]) -> pd.DataFrame:
    stored = attrgetter(*_STORED)
    rows = [(*stored(game), *_derived(game)) for game in games]
    return pd.DataFrame(rows, columns=[*_STORED, *_DERIVED]).astype(_STORED | _DERIVED)


def _derived(game: Game) -> tuple[object, ...]:
    opening = None if game.fen else line_of(move.san for move in game.moves[:OPENING_PLIES])
    return game.year, _SCORES.get(game.result), len(game.moves), opening or None, game.file


def moves_table(games: Iterable[Game], max_ply: int | None, with_fen: bool) -> pd.DataFrame:
    numbers, first_plies, lines, fens = [], [], [], list[str]()
    for game in games:
        numbers.append(game.number)
        first_plies.append(first_ply(game))
        lines.append(game.moves[:max_ply])
        if with_fen:
            fens += _fens(Follower(game.fen), lines[-1])
    lengths = np.array([len(line) for line in lines], np.int64)
    ply = np.arange(lengths.sum()) - np.repeat(lengths.cumsum() - lengths, lengths)
    since_start = ply + np.repeat(np.array(first_plies, np.int64), lengths)
    table = pd.DataFrame(
        {
            "game": np.repeat(np.array(numbers, np.int64), lengths),
            "ply": ply + 1,
            "move_number": since_start // 2 + 1,
            "color": pd.Categorical.from_codes(since_start % 2, pd.Index(["white", "black"])),
            **_move_columns(list(chain.from_iterable(lines))),
        }
    )
    if with_fen:
        table["fen"] = pd.array(fens, "string")
    table["position"] = np.repeat(np.arange(len(lines)), lengths)
    return table


def _move_columns(moves: Sequence[Move]) -> dict[str, Any]:
    # Games share their moves, so millions of rows hold only some thousands of objects.
    codes, _ = pd.factorize(np.fromiter(map(id, moves), np.uint64, len(moves)))
    a_row_of_each = np.zeros(codes.max(initial=-1) + 1, np.int64)
    a_row_of_each[codes] = np.arange(len(moves))
    distinct = [moves[row] for row in a_row_of_each.tolist()]
    kinds: dict[str, Any] = {
        "san": "category",
        "uci": "category",
        "nag": "Int16",
        "comment": "string",
    }
    return {
        name: pd.array([getattr(move, name) for move in distinct], kind).take(codes)
        for name, kind in kinds.items()
    }


def _fens(board: Follower, moves: Iterable[Move]) -> Iterator[str]:
    for move in moves:
        board.play(move.uci)
        yield board.legal_fen()
