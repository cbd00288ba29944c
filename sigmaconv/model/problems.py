"""Problems: what was odd, or lost, in reading or writing a file."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Literal

from sigmaconv.model.codes import Code

Progress = Callable[[int, int], None]
"""Is told how many things are done, and how many there are."""
SearchProgress = Callable[[int, str], None]
"""Is told how many files a search has seen, and the path of the last."""

Severity = Literal["warning", "loss"]
OptionNames = Callable[[str], str | None]
"""Gives what the command, the page or the library calls an option; None if it has no such one."""


@dataclass(frozen=True)
class Problem:
    """One thing to know about a file or a game.

    Attributes:
        severity: `"loss"` if some content is gone, `"warning"` if none is.
        code: A stable name for its kind, such as `"cut_off"`; docs/problems.md lists them.
        game: The `number` of the game that it concerns, in the collection or output at hand.
        offset: Where it lies in the file, in bytes, or None.
        message: The whole sentence, which is also its `str`. It is made from the fields below,
            and its wording may change.
        file: The path of the file that it concerns, through its containers; may be empty.
        reason: What happened, without where.
        game_in_file: The number that the game has in `file`, or None.
        game_name: The game's heading or players; may be empty.
        option, effect: An option that bears on it, by its name in Python, and what that does.
    """

    severity: Severity
    code: str
    game: int | None
    offset: int | None
    message: str
    file: str = ""
    reason: str = ""
    game_in_file: int | None = None
    game_name: str = ""
    option: str = ""
    effect: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "reason", self.reason or self.message)
        object.__setattr__(self, "message", sentence(self, python_name))

    def __str__(self) -> str:
        return self.message


def python_name(option: str) -> str:
    """Return what the library calls an option."""
    return f"`{option}`"


def no_name(option: str) -> None:
    """Name no option, for the reader of an output, who has none to give."""


def sentence(problem: Problem, name_of: OptionNames = no_name, games: str = "") -> str:
    """Say where `problem` happened, why, and what may help. `games` stands in for its one game."""
    if not games and problem.game_in_file is not None:
        name = f" ({problem.game_name})" if problem.game_name else ""
        games = f"game {problem.game_in_file}{name}"
    said = ": ".join(filter(None, [problem.file, games, problem.reason]))
    option = problem.option and name_of(problem.option)
    return f"{said}; {option} {problem.effect}" if option else said


def warning(code: Code, reason: str, offset: int | None = None) -> Problem:
    return Problem("warning", code, None, offset, reason)


def loss(code: Code, reason: str, offset: int | None = None) -> Problem:
    return Problem("loss", code, None, offset, reason)


def with_option(problem: Problem, option: str, effect: str) -> Problem:
    """Return `problem` with advice: `effect` ends a sentence that starts with the option's name."""
    return replace(problem, option=option, effect=effect)


def in_file(path: str, problem: Problem) -> Problem:
    """Return `problem` as one of the file at `path`. A file that it names already lies in that."""
    return replace(problem, file="/".join(filter(None, [path, problem.file]))) if path else problem


def seen_from(path: str, problem: Problem) -> Problem:
    """Return `problem` for someone who knows that it is about `path`: the reverse of `in_file`."""
    if f"{problem.file}/".startswith(f"{path}/"):
        return replace(problem, file=problem.file[len(path) + 1 :])
    return problem


def losses(problems: Iterable[Problem]) -> list[Problem]:
    return [problem for problem in problems if problem.severity == "loss"]


def with_code(problems: Iterable[Problem], *codes: Code) -> list[Problem]:
    return [problem for problem in problems if problem.code in codes]


def without_code(problems: Iterable[Problem], *codes: Code) -> list[Problem]:
    return [problem for problem in problems if problem.code not in codes]
