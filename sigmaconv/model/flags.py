"""How an option or a filter appears on the command line. It stands beside the option's type."""

from typing import Literal, NamedTuple

Group = Literal["Output", "Reading", "Picking", "Joining", "PGN", "Books"]
"""What the user is doing; `--help` lists the options under these headings."""


class Flag(NamedTuple):
    group: Group
    help: str
    metavar: str | None = None
    repeats: bool = False
    """Whether it may be given several times, for alternatives."""
