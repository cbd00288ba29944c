"""The few lines that tell at a glance what an opening library is about."""

from collections.abc import Iterator
from dataclasses import dataclass

from sigmaconv.model.game import line_of
from sigmaconv.model.library import Library, MoveTree, TreeMove, note

MAX_MAIN_LINES, MAIN_LINE_PLIES = 10, 10


@dataclass(frozen=True, slots=True)
class MainLine:
    """The start of a line in an opening library: its `moves`, and the last `note` along them."""

    moves: str
    """Such as `1. e4 c5 2. Nf3`."""
    note: str
    """The last one along it."""


def main_lines(library: Library) -> list[MainLine]:
    """The starts of the lines that lead to the most positions, related ones side by side."""
    tree = MoveTree(library)
    early = (step for step in tree.steps if step.ply < MAIN_LINE_PLIES - 1)
    forks = tree.root.children[:1] + [side for step in early for side in step.children[1:]]
    largest = sorted(forks, key=lambda step: step.size, reverse=True)[:MAX_MAIN_LINES]
    lines = [[*step.line(), *_onwards(step)] for step in sorted(largest, key=TreeMove.place)]
    return [MainLine(line_of(step.san for step in line), _last_note(line)) for line in lines]


def _onwards(step: TreeMove) -> Iterator[TreeMove]:
    while step.children and step.ply < MAIN_LINE_PLIES - 1:
        step = step.children[0]
        yield step


def _last_note(line: list[TreeMove]) -> str:
    notes = (note(step.position) for step in reversed(line))
    return " ".join(next(filter(None, notes), "").split())
