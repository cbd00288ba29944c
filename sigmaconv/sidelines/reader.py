"""The grammar of side lines: whether a run of moves belongs to the game, to a line or to neither.

docs/variations.md has the rules. Behind them all: a missed line is better than an invented one.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import chess

from sigmaconv.sidelines.move_text import Pieces, Word, legal_move
from sigmaconv.sidelines.prose import Pause, Role
from sigmaconv.sidelines.score import Score
from sigmaconv.sidelines.tokens import Bracket, Run, Token


class LegalMove(NamedTuple):
    """A typed move that is legal, and the position after it."""

    word: Word
    move: chess.Move
    board: chess.Board


@dataclass(eq=False)
class OpenLine:
    """A line that may yet go on. While it only repeats the game, it has no steps."""

    ply: int
    steps: list[LegalMove]
    parent: "OpenLine | None"
    depth: int
    """How many brackets are open where it starts."""

    @property
    def end(self) -> int:
        return self.ply + len(self.steps)

    def board(self, ply: int) -> chess.Board:
        """Return the position after `ply` half-moves, of which at least one is its own."""
        return self.steps[ply - self.ply - 1].board


class Positions:
    """A game, which is replayed only as far as a line needs it."""

    def __init__(self, game: Score) -> None:
        self.moves = game.moves
        self._boards = [chess.Board(game.fen or chess.STARTING_FEN)]
        self.first_ply = self._boards[0].ply()

    def board(self, ply: int) -> chess.Board:
        for uci in self.moves[len(self._boards) - 1 : ply]:
            self._boards.append(_after(self._boards[-1], chess.Move.from_uci(uci)))
        return self._boards[ply]

    def shared(self, ply: int, steps: list[LegalMove]) -> int:
        """Return how many of `steps`, from the first, are the game's own moves from `ply` on."""
        pairs = zip(steps, self.moves[ply : ply + len(steps)], strict=False)
        same = [step.move.uci() == uci for step, uci in pairs]
        return [*same, False].index(False)


@dataclass
class _Context:
    """What the text has been speaking of. A bracket has a copy of its own."""

    line: OpenLine | None = None
    pause: Pause = Pause.NONE
    """The longest since the last move of `line`."""
    unread: range = range(0)
    """The plies at which a move would go on from moves that we could not play."""
    plan: int | None = None
    """The ply at which, in this sentence, the side that moved last would move again."""


@dataclass
class CommentReader:
    """Reads one comment, with one meaning for each piece letter."""

    game: Positions
    comment_ply: int
    pieces: Pieces
    lines: list[OpenLine] = field(default_factory=list)
    """Each after its parent."""
    played: list[LegalMove] = field(default_factory=list)
    """The moves of the lines, and those of the game that the comment repeats."""
    _contexts: list[_Context] = field(default_factory=lambda: [_Context()])

    def read(self, tokens: Iterable[Token]) -> Self:
        for token in tokens:
            context = self._contexts[-1]
            if token is Bracket.OPEN:
                self._contexts.append(replace(context))
            elif token is Bracket.CLOSE:
                self._contexts.pop()
            elif isinstance(token, Pause):
                context.pause, context.plan = max(context.pause, token), None
            elif token.ply is None:
                self._note_unnumbered(token, context)
            else:
                self._read_run(token, token.ply - self.game.first_ply, context)
        return self

    def _note_unnumbered(self, run: Run, context: _Context) -> None:
        """Keep what follows "better is ...Nc6" from being played in the game."""
        ply = self.comment_ply - 1
        if run.role is not Role.UNPLAYED and (not context.line or context.pause):
            steps = self._in_game(run, ply)
            if len(steps) > self.game.shared(ply, steps):
                context.unread = range(ply + 1, ply + len(run.words) + 1)

    def _read_run(self, run: Run, ply: int, context: _Context) -> None:
        is_unread = ply in context.unread or ply == context.plan
        steps = [] if run.role is Role.UNPLAYED or is_unread else self._place(run, ply, context)
        self.played += steps
        start = context.unread.start if is_unread else ply + len(steps) + 1
        context.plan = ply + len(run.words) + 1
        context.unread = range(start, context.plan)
        if run.role is Role.PROPOSED and not steps:  # Its number may be mistyped.
            self._note_unnumbered(run, context)
        elif run.role is Role.REJECTED:
            context.pause = max(context.pause, Pause.SENTENCE)

    def _place(self, run: Run, ply: int, context: _Context) -> list[LegalMove]:
        """Add `run` where more of its moves are legal, to the line or to the game; return those."""
        line = context.line
        while line and ply <= line.ply:
            line = line.parent
        in_line, in_game = [], self._in_game(run, ply)
        if line and ply <= line.end:
            in_line = self._play(run, line.board(ply))
        if len(in_game) > len(in_line) and self._may_start(run, ply, in_game, context):
            self._add_to_game(ply, in_game, context)
            return in_game
        least = max(len(in_game) + (context.pause is Pause.SENTENCE), 1)
        if line and len(in_line) >= least and context.pause is not Pause.PARAGRAPH:
            return in_line if self._add_to_line(line, ply, in_line, context) else []
        return []

    def _add_to_game(self, ply: int, steps: list[LegalMove], context: _Context) -> None:
        shared = self.game.shared(ply, steps)
        if shared == len(steps) and context.line and context.line.steps and not context.pause:
            context.pause = Pause.SENTENCE  # After "5. d4 beats 5. d3", either may go on.
        else:
            self._start(ply + shared, steps[shared:], None)

    def _add_to_line(
        self, line: OpenLine, ply: int, steps: list[LegalMove], context: _Context
    ) -> bool:
        """Extend or fork `line`, unless `steps` may as well go on from the line that it left."""
        is_open, parent = line is context.line and line.depth == len(self._contexts), line.parent
        if is_open and ply == line.end:
            line.steps += steps
            context.pause = Pause.NONE
        elif is_open and parent and (parent.end, parent.depth) == (ply, line.depth):
            return False
        else:
            self._start(ply, steps, line)
        return True

    def _may_start(self, run: Run, ply: int, steps: list[LegalMove], context: _Context) -> bool:
        """Whether the number of a run that fits the game says that the game is meant."""
        root = context.line
        while root and root.parent:
            root = root.parent
        if ply > max(self.comment_ply, root.ply if root else 0):
            return False
        first = run.words[0]
        if first["number"] and not first["dots"] and ply < self.comment_ply - 1:
            return False
        # Many authors write "12. O-O" for Black's move too.
        may_be_blacks = ply == self.comment_ply - 2 and self.game.board(ply).turn == chess.WHITE
        return not may_be_blacks or len(self._in_game(run, ply + 1)) < len(steps)

    def _start(self, ply: int, steps: list[LegalMove], parent: OpenLine | None) -> None:
        line = OpenLine(ply, steps, parent, len(self._contexts))
        self._contexts[-1].line, self._contexts[-1].pause = line, Pause.NONE
        if steps:
            self.lines.append(line)

    def _in_game(self, run: Run, ply: int) -> list[LegalMove]:
        return self._play(run, self.game.board(ply)) if 0 <= ply <= len(self.game.moves) else []

    def _play(self, run: Run, board: chess.Board) -> list[LegalMove]:
        """Return the moves of `run` from `board` on, for as long as they are legal."""
        steps = []
        for word in run.words:
            if not (move := legal_move(word, board, self.pieces)):
                break
            board = _after(board, move)
            steps.append(LegalMove(word, move, board))
        return steps


def _after(board: chess.Board, move: chess.Move) -> chess.Board:
    board = board.copy(stack=False)
    board.push(move)
    return board
