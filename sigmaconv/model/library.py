"""An opening library: immutable values, named as in its JSON, and their moves as a tree."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from sigmaconv.model.checked import Checkable
from sigmaconv.model.formats import SIGMA_FORMATS
from sigmaconv.model.game import Game, add_pgn_move, line_of, new_pgn_game
from sigmaconv.model.problems import Problem, loss
from sigmaconv.model.text import counted

if TYPE_CHECKING:
    import chess.pgn

VERDICT_NAGS = {1: 10, 2: 13, 3: 14, 4: 16, 5: 18, 6: 44, 7: 15, 8: 17, 9: 19, 10: 45}
"""Sigma's verdicts. 0 means that the position is not to be played for."""

UNNAMED = "Opening library"


@dataclass(frozen=True, slots=True)
class Branch:
    """A move of an opening library: `uci`, `san`, and the position that it leads `to`."""

    uci: str
    san: str
    to: int
    """An index into the library's positions."""


@dataclass(frozen=True, slots=True)
class Position:
    """A position of an opening library.

    Attributes:
        fen: The position.
        verdict: Sigma's, from 1 to 10 (see docs/opening-libraries.md); 0 for "do not play".
        eco, comment: Its note; either may be empty.
        moves: A `Branch` for each move from here that stays in the library.
    """

    fen: str
    verdict: int = 0
    eco: str = ""
    comment: str = ""
    moves: tuple[Branch, ...] = ()


@dataclass(frozen=True, slots=True)
class Unreached:
    """An entry that no line from the start leads to. In a damaged tree, it has no hash."""

    turn: Literal["white", "black"]
    hash: int | None = None
    verdict: int = 0
    eco: str = ""
    comment: str = ""


@dataclass(frozen=True, repr=False)
class Library(Checkable):
    """An opening library, as `read_library` returns it: positions joined by moves.

    Attributes:
        positions: Each `Position` that a line from the start leads to. The start is the first.
        unreached: The entries that no line leads to.
        description: The author's text about it.
        format: What it was read from, such as `"lb6"`.
        problems: What is odd or lost in it.
        original_format: If it was read from our JSON, what that was made from.

    For example, `[move.san for move in library.positions[0].moves]` gives its first moves.
    """

    positions: tuple[Position, ...]
    unreached: tuple[Unreached, ...] = ()
    description: str = ""
    format: str = field(default="json", compare=False)
    problems: tuple[Problem, ...] = field(default=(), compare=False)
    original_format: str = field(default="", compare=False)

    @property
    def has_evaluations(self) -> bool:
        """False before version 6, where verdict 1 means only "in the library", not "equal"."""
        format = SIGMA_FORMATS.get(self.original_format or self.format)
        return format is None or format.has_evaluations

    def to_chess(self) -> chess.pgn.Game:
        """Return its tree of moves as a `chess.pgn.Game`, with comments and NAGs as in its PGN.

        The largest branch is the main line, and a transposition ends its line with a comment.
        """
        tree = MoveTree(self)
        opening = "\n\n".join(filter(None, [self.description, note(tree.root.position)]))
        game = new_pgn_game(Game(event=UNNAMED, comment=opening))
        nodes: dict[TreeMove, chess.pgn.GameNode] = {tree.root: game}
        for step in tree.steps:
            for child in step.children:
                nag, comment = tree.nag(child), tree.comment(child)
                nodes[child] = add_pgn_move(nodes[step], child.uci, nag, comment)
        return game

    def __repr__(self) -> str:
        positions = counted(len(self.positions), "position")
        return f"<Library: {positions}, {len(self.unreached):,} unreached>"

    def _repr_html_(self) -> str:
        from sigmaconv.exporters.book.notebook import library_page  # Jinja2 is slow to import.

        return library_page(self)


@dataclass(eq=False, repr=False, slots=True)
class TreeMove:
    """A move of the tree, or its root, which has no move and no parent."""

    position: Position
    uci: str = ""
    san: str = ""
    ply: int = -1
    """How many half-moves lie before it."""
    parent: TreeMove | None = None
    transposes_to: TreeMove | None = None
    """The step that reaches the same position sooner, and has its moves."""
    children: list[TreeMove] = field(default_factory=list)
    """The largest first."""
    size: int = 0
    """How many positions are first reached by it and below it."""

    def line(self) -> list[TreeMove]:
        """The moves from the start, up to and with this one."""
        steps, step = [], self
        while step.parent:
            steps.append(step)
            step = step.parent
        return steps[::-1]

    def place(self) -> list[int]:
        """A key by which related lines stand side by side, the largest first."""
        return [step.parent.children.index(step) for step in self.line() if step.parent]


class MoveTree:
    """A library's moves as a tree. A position's moves hang from the shortest line to it."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self.root = TreeMove(library.positions[0])
        self.steps = [self.root]
        """Each after its parent."""
        first = {0: self.root}
        for step in self.steps:
            for branch in () if step.transposes_to else step.position.moves:
                child = TreeMove(library.positions[branch.to], branch.uci, branch.san, step.ply + 1)
                child.parent, child.transposes_to = step, first.get(branch.to)
                first.setdefault(branch.to, child)
                step.children.append(child)
                self.steps.append(child)
        for step in reversed(self.steps):
            step.children.sort(key=lambda child: child.size, reverse=True)
            step.size = 0 if step.transposes_to else 1 + sum(c.size for c in step.children)

    def losses(self) -> list[Problem]:
        """Return a loss if the library has entries that the tree does not reach."""
        stranded = sum(bool(e.verdict or e.eco or e.comment) for e in self._library.unreached)
        stranded += len(self._library.positions) - self.root.size
        entries = counted(stranded, "entry", "entries")
        message = f"{entries} could not be reached from the start position; JSON keeps them"
        return [loss("unreached", message)] if stranded else []

    def nag(self, step: TreeMove) -> int | None:
        verdict = step.position.verdict
        return VERDICT_NAGS.get(verdict) if verdict != 1 or self._library.has_evaluations else None

    def comment(self, step: TreeMove) -> str:
        said = [] if step.position.verdict else ["Sigma does not play this move."]
        if not (first := step.transposes_to):
            said.append(note(step.position))
        elif first is self.root:
            said.append("Returns to the start position.")
        else:
            verb = "Returns" if first in step.line() else "Transposes"
            said.append(f"{verb} to {line_of(each.san for each in first.line())}")
        return " ".join(filter(None, said))


def note(position: Position) -> str:
    return " ".join(filter(None, [position.eco and f"ECO {position.eco}", position.comment]))
