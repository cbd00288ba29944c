"""Cutting a library's tree into chapters that lichess takes, and naming them."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from sigmaconv.exporters.pgn import lichess
from sigmaconv.model.game import line_of, numbered
from sigmaconv.model.library import MoveTree, TreeMove

_SIDE_LINE_SHARE = 10
"""Lines of less than a tenth of a chapter's moves share one."""
_NAME_PLIES = 8


class Chapter(NamedTuple):
    """The line to `stem`, then these of its children, with all that is below them."""

    stem: TreeMove
    branches: list[TreeMove]


class Size(NamedTuple):
    moves: int
    characters: int

    def plus(self, other: "Size") -> "Size":
        return Size(self.moves + other.moves, self.characters + other.characters)

    def fits(self) -> bool:
        return self.moves <= lichess.MAX_MOVES and self.characters <= lichess.MAX_CHARACTERS


def cut(tree: MoveTree, length: Callable[[TreeMove], int], reserved: int) -> list[Chapter]:
    """Chapters that together have every step. `reserved` characters stay free in each."""
    own = {step: Size(1, length(step)) for step in tree.steps[1:]} | {tree.root: Size(0, reserved)}
    whole = dict(own)
    for step in reversed(tree.steps):
        if step.parent:
            whole[step.parent] = whole[step.parent].plus(whole[step])
    if whole[tree.root].fits() or not tree.root.children:
        return [Chapter(tree.root, tree.root.children)]
    chapters = []
    stems = [(tree.root, own[tree.root])]  # No recursion, as a line can be 2,000 moves deep.
    while stems:
        stem, before = stems.pop()
        too_large = [c for c in stem.children if c.children and not before.plus(whole[c]).fits()]
        sizes = {child: whole[child] for child in stem.children if child not in too_large}
        chapters += [Chapter(stem, branches) for branches in _grouped(sizes, before)]
        stems += [(child, before.plus(own[child])) for child in too_large]
    return sorted(chapters, key=lambda chapter: chapter.branches[0].place())


def _grouped(sizes: dict[TreeMove, Size], before: Size) -> Iterator[list[TreeMove]]:
    """Each large branch alone, and the small ones together, as many as fit after `before`."""
    shared: list[TreeMove] = []
    total = before
    for branch, size in sizes.items():
        if size.moves * _SIDE_LINE_SHARE >= lichess.MAX_MOVES:
            yield [branch]
            continue
        if shared and not total.plus(size).fits():
            yield shared
            shared, total = [], before
        shared.append(branch)
        total = total.plus(size)
    if shared:
        yield shared


def name_of(chapter: Chapter) -> str:
    """Its first moves, such as `1. e4 c5 2. Nf3`, or `1. e4 d6, g6, Nc6` if it has several."""
    line, branches = chapter.stem.line() + chapter.branches[:1], chapter.branches
    while len(branches) == 1 == len(branches[0].children) and len(line) < _NAME_PLIES:
        branches = branches[0].children
        line += branches
    sans = [step.san for step in line]
    name = line_of(sans)
    if len(name) > lichess.MAX_NAME - len(", ..."):
        name = f"{line_of(sans[:_NAME_PLIES])} ... {numbered(len(sans) - 1, sans[-1])}"
    for branch in branches[1:]:
        if len(f"{name}, {branch.san}, ...") > lichess.MAX_NAME:
            return f"{name}, ..."
        name += f", {branch.san}"
    return name
