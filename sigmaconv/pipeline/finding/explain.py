"""Explaining Sigma files: their rows, marked with the reader's problems, and safe to paste."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from sigmaconv.formats.common.records import Records
from sigmaconv.formats.explain.files import MANY_GAMES, forks
from sigmaconv.model.contents import Contents
from sigmaconv.model.errors import FormatError, NoSuchIndexError
from sigmaconv.model.formats import SIGMA_FORMATS
from sigmaconv.model.problems import Problem, in_file, loss, with_code
from sigmaconv.model.rows import Row, Scope
from sigmaconv.pipeline.finding.find import Findings, SigmaFile, path_of
from sigmaconv.pipeline.finding.read import deleted_games
from sigmaconv.pipeline.finding.summary import LISTED_OF_MANY, LISTED_WHOLE

_ONLY_JSON = loss(
    "needs_source",
    "the archive has only its JSON, so its bytes cannot be shown; give the file that it came from",
)


class Explained(NamedTuple):
    heading: str
    rows: Iterable[Row]
    resource: tuple[Row, ...]
    problems: list[Problem]


def explained(found: Findings, scope: Scope) -> list[Explained]:
    """Explain each Sigma file of an input, or each that has the game. Rows are made on demand."""
    read = [(file, _contents(file, scope)) for file in found.files if file.format in SIGMA_FORMATS]
    lost = [in_file(f.path, _ONLY_JSON) for f in found.files if f.format not in SIGMA_FORMATS]
    if not read and lost[0].file == path_of(found.name, ()):
        raise FormatError("this is sigmaconv's own JSON, which any text editor shows")
    if not read:
        raise FormatError(lost[0].message)
    wanted = [(f, c) for f, c in read if scope.game is None or scope.game in range(1, c.size + 1)]
    if not wanted:
        raise NoSuchIndexError(f"there is no game {scope.game!r}")
    (first, contents), *rest = wanted
    first = replace(first, problems=(*found.problems, *lost, *first.problems))
    return [_explained(*each, scope) for each in [(first, contents), *rest]]


def _explained(file: SigmaFile, contents: Contents, scope: Scope) -> Explained:
    checked = contents.only([scope.game - 1]) if scope.game else contents
    if checked.size > LISTED_WHOLE and not scope.show_all:  # As in `info`.
        checked = checked.first(LISTED_OF_MANY)
    games = (game for game in checked.games() if scope.include_deleted or not game.deleted)
    own = [*contents.problems, *(replace(p, game_name="") for g in games for p in g.problems)]
    quoting = set(with_code(own, "unknown_tag", "unknown_packet", "damaged_tags"))
    own = [_only_its_code(each) if each in quoting else each for each in own]
    outer = [_only_its_code(each) if scope.no_text else each for each in file.problems]
    rows, resource = forks(file, file._match.reader, contents, scope)
    kind = " in ".join([contents.format.description, *reversed(file.wrappers)])
    heading = kind if scope.no_text else f"{file.path}: {kind}"
    in_fork = tuple(_shown(resource, [], scope))
    return Explained(heading, _shown(rows, own, scope), in_fork, outer + own)


def _contents(file: SigmaFile, scope: Scope) -> Contents:
    """Read `file` as it is, with nothing mended, and its deleted games if they may get rows."""
    try:
        contents = file._match._replace(is_mangled=False).read(file, b"")
    except FormatError as error:
        contents = Contents(file._match.format, problems=[loss("unreadable", str(error))])
    if file._match.is_mangled:
        contents = contents.with_problems(loss("text_mode", "mangled by a text-mode transfer"))
    is_whole = not scope.game and (scope.show_all or contents.size <= MANY_GAMES)
    if isinstance(records := contents.source, Records) and (is_whole or scope.include_deleted):
        records.add(deleted_games(contents), mark=records.deleted)
    return contents


def _only_its_code(problem: Problem) -> Problem:
    """Return `problem` without the words that may quote a name or a text."""
    return replace(problem, file="", reason=f"a problem whose words are hidden ({problem.code})")


def _shown(rows: Iterable[Row], problems: Iterable[Problem], scope: Scope) -> Iterator[Row]:
    """Mark each row with the problems in its bytes, and hide what `scope` does not show."""
    waiting = sorted(((p.offset, p.reason) for p in problems if p.offset is not None), reverse=True)
    for row in rows:
        may_be_deleted = row.kind == "leftover" and not scope.include_deleted
        if may_be_deleted or (scope.no_text and row.kind != "field"):
            fault = row.fault and "these bytes do not fit here"  # Its own would quote them.
            row = replace(row, data=None, value=None, meaning="", fault=fault)
        while waiting and waiting[-1][0] < row.end:
            offset, reason = waiting.pop()
            if offset >= row.offset:
                row = replace(row, fault="; ".join(filter(None, [row.fault, reason])))
        yield row
