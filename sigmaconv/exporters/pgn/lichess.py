"""What a lichess study takes, by its source: modules/study in github.com/lichess-org/lila."""

from sigmaconv.model.problems import Problem, warning

MAX_CHAPTERS = 64

# Each of these is a chapter's.
MAX_CHARACTERS = 100_000
MAX_MOVES = 3000
MAX_PLIES = 600
MAX_NAME = 80

VERDICTS_IN_WORDS = {45: "Black has compensation."}
"""The NAGs that it drops."""


def excesses(*, plies: int = 0, moves: int = 0, characters: int = 0) -> list[Problem]:
    """A warning for each limit that a chapter passes. `plies` are those of its longest line."""
    sizes = [
        (plies, MAX_PLIES, "plies"),
        (moves, MAX_MOVES, "moves with its variations"),
        (characters, MAX_CHARACTERS, "characters"),
    ]
    return [
        warning("lichess_limit", f"it has {size:,} {unit}, and lichess takes {limit:,}")
        for size, limit, unit in sizes
        if size > limit
    ]
