"""Which piece letters the comments of a collection use."""

from sigmaconv.model.contents import Contents
from sigmaconv.model.problems import Problem


def letters_of(contents: Contents, given: str | None) -> tuple[tuple[str, ...], list[Problem]]:
    """Return the sets of letters to read its comments with, and what to tell the user of that."""
    return (given or "KQRBN",), []
