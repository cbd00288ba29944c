"""The side lines that authors, and Sigma's engine, typed into comments as text.

docs/variations.md has the rules. Behind them all: a missed line is better than an invented one.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import chess

from sigmaconv.sidelines.glyphs import NAGS
from sigmaconv.sidelines.move_text import Run, legal_move, runs
from sigmaconv.sidelines.score import Score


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


def find_lines(game: Score, letters: str | tuple[str, ...] = ()) -> dict[int, list[Line]]:
    """The lines of each comment that has any, by the comment's ply: 0 is before the first move.

    `letters` are the author's for king, queen, rook, bishop and knight, in capitals.
    """
    letters = letters if isinstance(letters, str) else (*letters, "KQRBN")[0]
    finder, comments = _Finder(game, letters), enumerate(game.comments)
    return {ply: lines for ply, text in comments if text and (lines := finder.lines(text, ply))}


def alternatives(game: Score, letters: str) -> dict[int, list[tuple[LineMove, ...]]]:
    """The lines as PGN holds them: by the index of the move that they stand in for, each once.

    One that goes on past the game's end repeats the last move, so a game without moves has none.
    """
    found: dict[int, dict[tuple[str, ...], tuple[LineMove, ...]]] = {}
    for lines in find_lines(game, letters).values() if game.moves else ():
        for ply, moves, _ in lines:
            if ply == len(game.moves):
                ply, moves = ply - 1, (_last_move(game), *moves)
            found.setdefault(ply, {}).setdefault(tuple(move.uci for move in moves), moves)
    return {ply: list(_longest(lines)) for ply, lines in found.items()}


def _last_move(game: Score) -> LineMove:
    board = chess.Board(game.fen or chess.STARTING_FEN)
    for uci in game.moves[:-1]:
        board.push(chess.Move.from_uci(uci))
    return LineMove(game.moves[-1], board.san(chess.Move.from_uci(game.moves[-1])), None, 0, 0)


def _longest(lines: dict[tuple[str, ...], tuple[LineMove, ...]]) -> Iterator[tuple[LineMove, ...]]:
    """All but those that are only the start of another."""
    starts = {one for one, other in pairwise(sorted(lines)) if other[: len(one)] == one}
    return (moves for key, moves in lines.items() if key not in starts)


class _OpenLine:
    """A line that may yet go on. While it only repeats the game, it has no moves."""

    def __init__(self, ply: int) -> None:
        self.ply = ply
        self.moves: list[LineMove] = []
        self.boards: list[chess.Board] = []
        """The position after each of its moves."""
        self.is_lost = False
        """Whether the text has gone where we cannot follow, so that nothing resumes it."""

    @property
    def next_ply(self) -> int:
        return self.ply + len(self.moves)


class _Finder:
    """Reads the comments of one game, which is replayed only as far as a line needs it."""

    def __init__(self, game: Score, letters: str) -> None:
        self._game, self._letters = game, letters
        self._boards: list[chess.Board] = []

    def lines(self, comment: str, comment_ply: int) -> list[Line]:
        found: list[_OpenLine] = []
        current: _OpenLine | None = None
        outside: list[tuple[_OpenLine | None, bool]] = []
        for run in runs(comment):
            if isinstance(run, Run):
                ply = run.ply - self._board(0).ply()
                if current and self._belongs_to(current, run, ply):
                    self._resume(current, run, ply)
                elif ply <= comment_ply:
                    current = _OpenLine(ply)
                    found.append(current)
                    self._extend(current, run)
            elif run in "([":
                outside.append((current, bool(current and current.is_lost)))
            elif outside:
                before, was_lost = outside.pop()
                if before:  # What stood in the brackets was an aside.
                    current, before.is_lost = before, was_lost
        return [Line(line.ply, tuple(line.moves)) for line in found if line.moves]

    def _belongs_to(self, line: _OpenLine, run: Run, ply: int) -> bool:
        """Whether the author may have meant `run` within `line`, and not within the game."""
        if not line.moves and not line.is_lost:
            return ply == line.ply
        if line.ply < ply < line.next_ply:
            fits_line = legal_move(run.words[0], line.boards[ply - line.ply - 1], self._letters)
            return bool(fits_line) or not self._fits_game(run, ply)
        return ply > line.ply

    def _fits_game(self, run: Run, ply: int) -> bool:
        return ply <= len(self._game.moves) and bool(
            legal_move(run.words[0], self._board(ply), self._letters)
        )

    def _resume(self, line: _OpenLine, run: Run, ply: int) -> None:
        if ply < line.next_ply:
            line.is_lost = True  # The next number could go on from either branch.
        elif ply == line.next_ply and not line.is_lost:
            self._extend(line, run)

    def _extend(self, line: _OpenLine, run: Run) -> None:
        for word in run.words:
            board = line.boards[-1] if line.moves else self._board(max(line.ply, 0))
            move = legal_move(word, board, self._letters) if line.ply >= 0 else None
            if not move:
                line.is_lost = not line.moves
                return
            played = self._game.moves[line.ply : line.ply + 1]
            if not line.moves and played and played[0] == move.uci():
                line.ply += 1
                continue
            board = board.copy(stack=False)
            san, nag = board.san_and_push(move), NAGS.get(word["glyph"])
            line.moves.append(LineMove(move.uci(), san, nag, *word.span("move")))
            line.boards.append(board)

    def _board(self, ply: int) -> chess.Board:
        if not self._boards:
            self._boards.append(chess.Board(self._game.fen or chess.STARTING_FEN))
        for uci in self._game.moves[len(self._boards) - 1 : ply]:
            self._boards.append(self._boards[-1].copy(stack=False))
            self._boards[-1].push(chess.Move.from_uci(uci))
        return self._boards[ply]
