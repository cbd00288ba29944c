"""A newcomer's likely mistakes, and the command that was meant."""

import os
from collections.abc import Sequence
from itertools import combinations

from sigmaconv.advice import COMMANDS, command

_MOST_WORDS_IN_A_NAME = 12


def correction(args: Sequence[str]) -> str | None:
    """Return a line with the command that was meant, if `args` hold such a mistake."""
    first, *rest = args or [""]
    if first == "help" and not os.path.lexists(first):
        meant = command(*(word for word in rest[:1] if word in COMMANDS), "--help")
        return f"there is no command 'help'; run: {meant}"
    if first == "convert" and not os.path.lexists(first):
        meant = command(*rest or ["FILE", "-o", "games.pgn"])
        return f"to convert, no command is needed; run: {meant}"
    if (corrected := with_option_renamed(args, "--format", "--to")) != list(args):
        return f"the option for the format is --to; run: {command(*corrected)}"
    return None


def with_option_renamed(args: Sequence[str], typed: str, meant: str) -> list[str]:
    """Return `args` with the option that was `meant` in place of the one that was `typed`."""
    end = args.index("--") if "--" in args else len(args)
    options = (word.partition("=") for word in args[:end])
    return [*("".join([meant if w == typed else w, *value]) for w, *value in options), *args[end:]]


def with_name_joined(args: Sequence[str], missing: str) -> list[str] | None:
    """Return `args` with the words around a `missing` file as one, if a file has that name."""
    if missing in args:
        at = args.index(missing)
        near = range(
            max(0, at - _MOST_WORDS_IN_A_NAME), min(len(args), at + _MOST_WORDS_IN_A_NAME) + 1
        )
        for start, end in combinations(near, 2):
            if start <= at < end and os.path.lexists(name := " ".join(args[start:end])):
                return [*args[:start], name, *args[end:]]
    return None
