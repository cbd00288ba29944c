"""The side lines that authors, and Sigma's engine, typed into comments as text."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import chess

from sigmaconv.sidelines.letters import Evidence
from sigmaconv.sidelines.move_text import nag_of, pieces_of
from sigmaconv.sidelines.reader import CommentReader, OpenLine, Positions
from sigmaconv.sidelines.score import Score
from sigmaconv.sidelines.tokens import tokens
from sigmaconv.sidelines.tree import SideMove


class LineMove(NamedTuple):
    """A move of a line. `comment[start:end]` is how it was typed, without its number."""

    uci: str
    san: str
    nag: int | None
    start: int
    end: int


class Line(NamedTuple):
    """The moves of a line, from where it leaves the game or another line."""

    ply: int
    """How many half-moves lie between the game's start and its first move."""
    moves: tuple[LineMove, ...]
    parent: int | None = None
    """The index of the earlier line of its comment that it leaves; None if it leaves the game."""


def find_lines(game: Score, letters: tuple[str, ...] = ()) -> dict[int, list[Line]]:
    """Return the lines of each comment that has any, by its ply: 0 is before the first move.

    Each of `letters` is a set for king, queen, rook, bishop and knight, in capitals. Of several
    sets, only the letters count on which all agree. With none, the game is its own evidence.
    """
    if not any(game.comments):
        return {}
    positions, pieces = Positions(game), pieces_of(letters or Evidence().add(game).likeliest())
    found = {}
    for ply, text in enumerate(game.comments):
        if text and (lines := CommentReader(positions, ply, pieces).read(tokens(text)).lines):
            found[ply] = list(_finished(lines, positions))
    return found


def _finished(lines: list[OpenLine], positions: Positions) -> Iterator[Line]:
    indices: dict[OpenLine | None, int] = {line: index for index, line in enumerate(lines)}
    for line in lines:
        parent = line.parent
        board = parent.board(line.ply) if parent else positions.board(line.ply)
        moves = []
        for word, move, after in line.steps:
            moves.append(LineMove(move.uci(), board.san(move), nag_of(word), *word.span("move")))
            board = after
        yield Line(line.ply, tuple(moves), indices.get(parent))


def variations(game: Score, letters: tuple[str, ...]) -> dict[int, list[SideMove]]:
    """Return the lines as PGN holds them: by the index of the move that they stand in for.

    Lines that share their first moves are one tree. One that goes on past the game's end repeats
    the last move, so a game without moves has none.
    """
    roots: dict[int, dict[str, SideMove]] = {}
    for lines in find_lines(game, letters).values() if game.moves else ():
        paths: list[list[SideMove]] = []
        for ply, moves, parent in lines:
            if parent is None:
                choices = roots.setdefault(ply, {})
            else:
                choices = paths[parent][ply - lines[parent].ply - 1].replies
            paths.append(list(_merged(moves, ply, choices)))
    if replies := roots.pop(len(game.moves), None):
        ply, uci = len(game.moves) - 1, game.moves[-1]
        san = Positions(game).board(ply).san(chess.Move.from_uci(uci))
        roots.setdefault(ply, {})[uci] = SideMove(ply, uci, san, None, replies)
    return {ply: list(choices.values()) for ply, choices in roots.items()}


def _merged(
    moves: Iterable[LineMove], start: int, choices: dict[str, SideMove]
) -> Iterator[SideMove]:
    """Yield the node of each move of a line, adding those that the tree of `choices` lacks."""
    for ply, move in enumerate(moves, start):
        node = choices.setdefault(move.uci, SideMove(ply, move.uci, move.san))
        node.nag = node.nag or move.nag
        choices = node.replies
        yield node
