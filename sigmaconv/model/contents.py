"""`Contents`: what a reader returns, and what `pipeline.writing.export` takes."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from typing import NamedTuple, Protocol, Self, TypeVar

from sigmaconv.model.checked import Origin, mark_checked
from sigmaconv.model.formats import JSON, LIBRARY_JSON, SIGMA_FORMATS, Format
from sigmaconv.model.game import HEADER_TEXTS, Game, Header
from sigmaconv.model.library import Library
from sigmaconv.model.problems import Problem, Progress, in_file, warning

T = TypeVar("T")


class FileFacts(NamedTuple):
    """What each game is told of the file that it lies in, since its record does not say."""

    file: str = ""
    single: bool = False
    origins: tuple[Origin, ...] = ()
    path: str = ""
    """The way to the file, for its games' problems."""


class Batch(Protocol):
    """Some games, perhaps not yet decoded. It is complete, so it can go to another process."""

    def __len__(self) -> int: ...

    def byte_size(self) -> int:
        """Return about how much work and memory its games take, in bytes of records."""

    def games(self) -> Iterable[Game]: ...


@dataclass(frozen=True)
class GameBatch:
    """A batch of games that are decoded already."""

    decoded: tuple[Game, ...]

    def __len__(self) -> int:
        return len(self.decoded)

    def byte_size(self) -> int:
        return len(self) * 8192  # A high guess: such games gain nothing from larger batches.

    def games(self) -> Iterable[Game]:
        return self.decoded


class GameSource(Protocol):
    """Games by index, which are decoded only when they are asked for."""

    def __len__(self) -> int: ...

    def batches(self, indices: Sequence[int]) -> Iterator[Batch]: ...

    def number(self, index: int) -> int: ...

    def tags(self, index: int) -> Game:
        """The game, perhaps without its moves and text, at next to no cost."""

    def is_annotated(self, index: int) -> bool:
        """Whether the game seems to have comments, at next to no cost."""

    def set_file(self, facts: FileFacts) -> None:
        """Say which file the games lie in."""


class Decoded:
    """Games that are in memory already."""

    def __init__(self, games: Iterable[Game] = ()) -> None:
        self._games = tuple(games)

    def __len__(self) -> int:
        return len(self._games)

    def batches(self, indices: Sequence[int]) -> Iterator[Batch]:
        return _batches_of(self._games[index] for index in indices)

    def number(self, index: int) -> int:
        return self._games[index].number

    def tags(self, index: int) -> Game:
        return self._games[index]

    def is_annotated(self, index: int) -> bool:
        game = self._games[index]
        return bool(game.comment) or any(move.comment for move in game.moves)

    def set_file(self, facts: FileFacts) -> None:
        """Tell each game of its file. One from our JSON keeps the first file that it names."""
        self._games = tuple(
            mark_checked(_in_its_file(game, facts), facts.origins) for game in self._games
        )


def _in_its_file(game: Game, facts: FileFacts) -> Game:
    if game.problems:
        game = replace(game, problems=tuple(in_file(facts.path, each) for each in game.problems))
    return game if game.file else replace(game, file=facts.file, single=facts.single)


class OnePass(Decoded):
    """Games that can be gone through once, for `write`. Only `batches` works, and gives all."""

    def __init__(self, games: Iterable[Game]) -> None:
        super().__init__()
        self._stream = games

    def batches(self, indices: Sequence[int]) -> Iterator[Batch]:
        return _batches_of(self._stream)


def _batches_of(games: Iterable[Game]) -> Iterator[Batch]:
    remaining = iter(games)
    while batch := tuple(islice(remaining, 256)):
        yield GameBatch(batch)


def with_progress(items: Iterable[T], total: int, progress: Progress | None) -> Iterator[T]:
    """`items`, of which `progress` is told now and then, and at the last."""
    for done, item in enumerate(items, start=1):
        if progress and (done == total or not done % 1000):
            progress(done, total)
        yield item


@dataclass(frozen=True)
class Contents:
    """One file's header, problems and games, or else its opening library."""

    format: Format = JSON
    source: GameSource = field(default_factory=Decoded)
    header: Header = field(default_factory=Header)
    problems: Sequence[Problem] = ()
    library: Library | None = None
    name: str = ""
    """The path of its file, which its problems and its games' have as `file`; may be empty."""
    origins: Iterable[Origin] = ()
    picked: Sequence[int] | None = None
    """The indices of the source's games that count; None for all."""
    recode: Callable[[Game], Game] | None = None
    """Puts the text of a game that a batch gives into the file's true script."""
    is_script_assumed: bool = False
    """Whether its text is read in the usual script only because the user named none."""

    @classmethod
    def of_library(cls, library: Library) -> Self:
        return cls(
            SIGMA_FORMATS.get(library.format, LIBRARY_JSON),
            problems=library.problems,
            library=library,
        )

    @property
    def indices(self) -> Sequence[int]:
        return range(len(self.source)) if self.picked is None else self.picked

    @property
    def size(self) -> int:
        """The number of games."""
        return len(self.indices)

    def batches(self) -> Iterator[Batch]:
        return self.source.batches(self.indices)

    def games(self, progress: Progress | None = None) -> Iterator[Game]:
        games = chain.from_iterable(batch.games() for batch in self.batches())
        return with_progress(map(self.recode, games) if self.recode else games, self.size, progress)

    def tags(self, progress: Progress | None = None) -> Iterator[Game]:
        """The games, perhaps without their moves and text, at next to no cost."""
        games = map(self.source.tags, self.indices)
        return with_progress(map(self.recode, games) if self.recode else games, self.size, progress)

    def only(self, indices: Sequence[int]) -> Self:
        return replace(self, picked=indices)

    def with_problems(self, *problems: Problem) -> Self:
        """Return the same with more problems of its file."""
        placed = (in_file(self.name, problem) for problem in problems)
        return replace(self, problems=(*self.problems, *placed))

    def first(self, count: int) -> Self:
        return self.only(self.indices[:count])


def header_dropped(header: Header, kept: Sequence[str], why: str) -> list[Problem]:
    """Return a warning if `header` has any text but those that are `kept`."""
    dropped = [name for name in HEADER_TEXTS if getattr(header, name) and name not in kept]
    said = ", ".join(f"title {header.title!r}" if name == "title" else name for name in dropped)
    message = f"part of its header is left out ({said}): {why}"
    return [warning("header_dropped", message)] if dropped else []
