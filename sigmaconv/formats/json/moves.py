"""The moves of a game in our JSON: first as they are given, then held against the rules."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import Any

import chess

from sigmaconv.formats.json.syntax import Node, fields_of
from sigmaconv.model.game import GLYPHS, Game, Move
from sigmaconv.moves.packed import play
from sigmaconv.moves.replay import replay_squares

_MOVE = {"uci": str, "san": str, "nag": (set(GLYPHS), None), "comment": str}
_shared_move = lru_cache(maxsize=1 << 16)(Move)  # A `Move` is larger than its JSON.


class MoveReader:
    """Reads moves as they are given. The games of one file share those that are alike."""

    def __init__(self) -> None:
        self._plain: dict[tuple[Any, Any, int], Move] = {}
        """Those with no glyph or comment, by their UCI, their SAN and their number of keys."""

    def moves(self, game: Node) -> tuple[Move, ...]:
        moves = []
        for index, value in enumerate(game.list_at("moves")):
            try:
                move = self._plain[value.get("uci"), value.get("san"), len(value)]
            except (KeyError, AttributeError, TypeError):
                move = _as_given(game["moves"].element(index, value))
                if value.keys() <= {"uci", "san"}:
                    self._plain[value.get("uci"), value.get("san"), len(value)] = move
            moves.append(move)
        return tuple(moves)


def _as_given(node: Node) -> Move:
    """Either of `uci` and `san` will do; the other is left empty."""
    fields = fields_of(node, _MOVE)
    uci, san = fields.get("uci", ""), fields.get("san", "")
    if not (uci or san):
        node.fail('has neither "uci" nor "san"')
    if san.endswith(("!", "?")):
        node.fail(f'{san!r} has a glyph, which belongs in "nag", as a number from 1 to 6')
    return Move(uci, san, fields.get("nag"), fields.get("comment", ""))


def with_legal_moves(games: Sequence[Game], places: Sequence[str]) -> Iterator[Game]:
    """The games with the UCI and the SAN of every move. An illegal one raises, naming its place."""
    squares = [[] if game.fen else [move.uci for move in game.moves] for game in games]
    return map(_with_legal_moves, games, places, replay_squares(squares))


def _with_legal_moves(game: Game, place: str, played: Sequence[Move] | None) -> Game:
    given = game.moves
    if not given or (played and [move.san for move in played] == [move.san for move in given]):
        return game
    if played is None or any(a.san not in ("", b.san) for a, b in zip(given, played, strict=True)):
        board, moves = game.board(0), Node(None, f"{place}.moves")
        played = [_play(board, move, moves.element(i, move)) for i, move in enumerate(given)]
    return replace(game, moves=tuple(map(_annotated_as, given, played)))


def _annotated_as(given: Move, played: Move) -> Move:
    if given.nag or given.comment:
        return Move(played.uci, played.san, given.nag, given.comment)
    return _shared_move(played.uci, played.san)


def _play(board: chess.Board, given: Move, node: Node) -> Move:
    """Make a move on python-chess. If it has both its UCI and its SAN, they must agree."""
    uci, san, move = given.uci, given.san, None
    with suppress(ValueError):
        move = chess.Move.from_uci(uci) if uci else board.parse_san(san)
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
    return played
