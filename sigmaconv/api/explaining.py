"""`explain`, and what it returns."""

from sigmaconv.api.reading import findings_or_error
from sigmaconv.exporters.rows import COLUMNS, cells, lines
from sigmaconv.model.errors import FormatError
from sigmaconv.model.problems import Problem
from sigmaconv.model.rows import Row, Scope
from sigmaconv.pipeline.finding.find import Input


class Explanation(tuple[Row, ...]):
    """A file's data fork as a tuple of `Row`s. It prints, and shows in a notebook, as a table.

    Attributes:
        resource: The rows of a version 4 collection's header and map, from its resource fork.
        problems: Those of the file and of its games, without the games' names.
    """

    resource: tuple[Row, ...]
    problems: tuple[Problem, ...]

    def __str__(self) -> str:
        return "\n".join(lines(self))

    def _repr_html_(self) -> str:
        from html import escape

        rows = [(*COLUMNS, "game", "fault"), *((*cells(r), r.game or "", r.fault) for r in self)]
        marked = ("".join(f"<td>{escape(str(cell))}</td>" for cell in row) for row in rows)
        return f"<table><tr>{'</tr><tr>'.join(marked)}</tr></table>"


def explain(
    source: Input,
    game: int | None = None,
    *,
    show_all: bool = False,
    include_deleted: bool = False,
    no_text: bool = False,
) -> Explanation:
    """Say what each byte of a Sigma file is, as `sigmaconv explain` does. Damage is marked.

    Args:
        source: A path, bytes, a file opened with `"rb"`, or a `SigmaFile` from `find`.
        game: Explain only the record of the game with this number, from 1.
        show_all: Explain all of a large file; else its first games, and skip the rest.
        include_deleted: Show the bytes that may hold deleted games and leftover memory.
        no_text: Hide every name, title and comment, and all that is unexplained.

    Raises:
        FormatError: The source holds no Sigma file, or several; pick one from `find`.
        NoSuchIndexError: It has no such game.

    >>> [row.value for row in sigmaconv.explain("samples/tutorial.gc5", 2) if row.bits][:3]
    ['e4', 'e5', 'Nf3']
    """
    from sigmaconv.pipeline.finding.explain import explained  # Reading does not wait for it.

    found = findings_or_error(source, include_deleted=include_deleted)
    file, *more = explained(found, Scope(game, show_all, include_deleted, no_text))
    if more:
        raise FormatError(f"there are {len(more) + 1} Sigma files; pick one from sigmaconv.find")
    explanation = Explanation(file.rows)
    explanation.resource, explanation.problems = file.resource, tuple(file.problems)
    return explanation
