"""The summary of a Sigma file, which the command, the migration and the page all show."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from datetime import datetime

from sigmaconv.main_lines import MainLine, main_lines
from sigmaconv.model.contents import Contents
from sigmaconv.model.errors import FormatError
from sigmaconv.model.formats import SIGMA_FORMATS
from sigmaconv.model.game import Game, HeadingType, Result, Status, label
from sigmaconv.model.problems import Problem, Progress, in_file, loss
from sigmaconv.pipeline.finding.find import SigmaFile
from sigmaconv.pipeline.finding.read import deleted_games, read
from sigmaconv.pipeline.finding.samples import Sampler

LISTED_WHOLE, LISTED_OF_MANY = 1000, 20
"""A collection of up to so many games is listed and checked whole; of a larger one, so many."""


@dataclass(frozen=True, slots=True)
class GameInfo:
    """A line of a collection's contents: a game's `name` and `plies`, and the rest as in `Game`."""

    number: int
    name: str
    heading_type: HeadingType
    date: str
    result: Result
    plies: int
    status: Status
    deleted: bool


@dataclass(frozen=True, kw_only=True)
class FileInfo:
    """What `info` says of one Sigma file. The fields are the keys of `sigmaconv info --json`.

    Those from `title` to `samples` are None where they do not apply, or the file cannot be read.

    Attributes:
        path, format, type, creator, created, modified, volume, wrappers: As in `SigmaFile`.
        kind: Its format, in words.
        mac_name: Its own name.
        title, author, description, publishing: What it says about itself.
        games: How many games it has.
        deleted: How many more `include_deleted=True` would add.
        contents: A `GameInfo` for each game that was read.
        positions, unreached: For an opening library, how many of each it has.
        main_lines: For an opening library, its largest lines, each with `moves` and a `note`.
        samples: A few of its words that `source_encoding` changes, to tell its script by.
        problems: Its own, and those of the games that were read.
    """

    path: str
    format: str
    kind: str
    mac_name: str
    type: str | None
    creator: str | None
    created: datetime | None
    modified: datetime | None
    volume: str | None
    wrappers: tuple[str, ...]
    title: str | None = None
    author: str | None = None
    description: str | None = None
    publishing: bool | None = None
    games: int | None = None
    deleted: int | None = None
    contents: tuple[GameInfo, ...] | None = None
    positions: int | None = None
    unreached: int | None = None
    main_lines: tuple[MainLine, ...] | None = None
    samples: tuple[str, ...] | None = None
    problems: tuple[Problem, ...]


def summarise(
    file: SigmaFile,
    *,
    include_deleted: bool,
    source_encoding: str,
    every_game: bool = False,
    progress: Progress | None = None,
    on_game: Callable[[Game], None] = lambda game: None,
) -> FileInfo:
    """Return the summary of `file`. `on_game` is given each game that is read for it."""
    info = FileInfo(
        path=file.path,
        format=file.format,
        kind=file._match.format.description,
        mac_name=file.name,
        type=file.type,
        creator=file.creator,
        created=file.created,
        modified=file.modified,
        volume=file.volume,
        wrappers=file.wrappers,
        problems=file.problems,
    )
    try:
        contents = read(file, include_deleted=include_deleted, source_encoding=source_encoding)
    except FormatError as error:
        failure = in_file(file.path, loss("unreadable", str(error)))
        return replace(info, problems=(*info.problems, failure))
    info, problems, sampler = _with_header(info, contents), [*contents.problems], Sampler(contents)
    if not contents.library:
        is_whole, lines = every_game or contents.size <= LISTED_WHOLE, []
        for game in (contents if is_whole else contents.first(LISTED_OF_MANY)).games(progress):
            lines.append(_line(game))
            problems += game.problems
            sampler.add(game)
            on_game(game)
        info = replace(info, contents=tuple(lines), deleted=len(deleted_games(contents)))
    samples = sampler.samples() if file.format in SIGMA_FORMATS else ()  # Our JSON is in Unicode.
    return replace(info, samples=samples, problems=tuple(problems))


def _with_header(info: FileInfo, contents: Contents) -> FileInfo:
    """Add what a library or a collection says before any game is read."""
    if library := contents.library:
        return replace(
            info,
            description=library.description,
            positions=len(library.positions),
            unreached=len(library.unreached),
            main_lines=tuple(main_lines(library)),
        )
    return replace(
        info,
        format=contents.format.name,  # Only reading tells JSON Lines from JSON.
        kind=contents.format.description,
        games=contents.size,
        **asdict(contents.header),
    )


def _line(game: Game) -> GameInfo:
    return GameInfo(
        number=game.number,
        name=label(game),
        heading_type=game.heading_type,
        date=game.date,
        result=game.result,
        plies=len(game.moves),
        status=game.status,
        deleted=game.deleted,
    )
