"""What an exporter is, what it is given, and what all of them say about a damaged game."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import ClassVar, Generic, Literal, NamedTuple, TypeVar

from sigmaconv.exporters.options import Options
from sigmaconv.model.game import Game, Header
from sigmaconv.model.library import Library
from sigmaconv.model.problems import Problem, loss, with_option

Piece = TypeVar("Piece")


Arrangement = Literal["own", "chapters", "list"]
"""How a book is laid out: as its one collection is; with a chapter for each of several; or, if
its games were sorted, as a plain list."""


class CollectionFacts(NamedTuple):
    """What an exporter knows of the collection that a game comes from."""

    header: Header = Header()
    arrangement: Arrangement = "own"
    place: int = 0
    """Among the collections that give games, from 0."""
    name: str = ""
    """That of its file, without any folder; may be empty."""
    letters: tuple[str, ...] = ()
    """The piece letters in its comments: several sets that fit equally well, or none if unknown."""
    file: str = ""
    """The path of its file."""
    distinction: str = ""
    """The end of its file's path, if another collection in the output has the same title."""
    letters_by_file: dict[str, tuple[str, ...]] | None = None
    """Where files were joined: what `letters` become for a game, by its `file`."""


@dataclass(frozen=True, kw_only=True)
class Part:
    """One output file: the whole, or one part of a split."""

    header: Header
    source_format: str
    arrangement: Arrangement = "own"
    is_joined: bool = False
    """Whether it is made from several files, whose problems then name them."""
    number: int
    """From 1."""
    count: int = 1
    """How many parts there are, if the exporter `counts_parts`."""
    name_of: Callable[[int], str]
    """The file name of the part with this number."""
    has_next: Callable[[], bool]
    """Whether a part follows; known once this one's pieces are used up."""
    problems: Callable[[], Sequence[Problem]]
    """The inputs' problems and those of this part's games; whole once its pieces are used up."""
    elsewhere: Sequence[Problem] = ()
    """The problems of files that gave nothing to convert."""
    report: Callable[[Problem], None]
    add_picture: Callable[[str, str], None]
    """Puts a file, given by name and text, into the exporter's `picture_folder`."""


class Exporter(ABC, Generic[Piece]):
    """Writes one format, in two steps, so that worker processes can share the first.

    `render` turns a game into a piece, of whatever picklable type suits the format, and keeps no
    state. `assemble` strings the pieces together, and holds few of them at a time.
    """

    format: ClassVar[str]
    """Its name in the table of exporters."""
    understands: frozenset[str] = frozenset()
    """The options that have an effect, `split` aside."""
    header_in_games: ClassVar[tuple[str, ...]] = ()
    """The header's texts that go with the games. If none does, the file has one header for all."""
    is_book: ClassVar[bool] = False
    """Whether it lays several collections out by their `Arrangement`."""
    joins_libraries: ClassVar[bool] = False
    """Whether an opening library can stand among games, or needs a file of its own."""
    keeps_lost_games: ClassVar[bool] = False
    max_games: int | None = None
    """Past this many, a file is split unasked."""
    counts_parts: ClassVar[bool] = False
    """Whether a part says how many there are. All games are then rendered before the first."""

    def __init__(self, options: Options, file_name: str | None = None) -> None:
        self.options = options
        if self.is_book and options.notation == "figurine":
            self.understands |= {"comment_letters"}
        self.picture_folder = f"{PurePath(file_name).stem}-diagrams" if file_name else None
        """The name of a folder beside the output; None if the output is no file."""

    @abstractmethod
    def render(self, game: Game, source: CollectionFacts, problems: list[Problem]) -> Piece:
        """Return the piece for one game. What it cannot hold is added to `problems`."""

    @abstractmethod
    def assemble(self, pieces: Iterable[Piece], part: Part) -> Iterator[str | bytes]:
        """The content of one file. Text is encoded by the caller."""

    def render_library(self, library: Library, name: str, problems: list[Problem]) -> list[Piece]:
        """The pieces that stand for an opening library among games; `problems` has its own."""
        message = f"an opening library cannot join games in {self.format}, and is left out"
        left_out = loss("library_left_out", f"{message}; PGN can hold both")
        problems.append(with_option(left_out, "migrate", "gives each file its own output"))
        return []

    def assemble_library(
        self, library: Library, problems: Sequence[Problem], report: Callable[[Problem], None]
    ) -> Iterator[str | bytes]:
        """The content of a file that holds one library, in a format of `LIBRARY_FORMATS`."""
        raise NotImplementedError

    def foresee(self, piece: Piece, part_number: int) -> None:
        """Be shown each piece before the first part is finished, if it `counts_parts`."""

    def counts(self, piece: Piece) -> bool:
        """Whether the game of this piece will be in the output."""
        return True

    def room(self) -> Callable[[Piece], bool]:
        """A test for a new part, asked once for each piece in turn: does this one still fit?"""
        return lambda piece: True


def remarks(game: Game) -> list[str]:
    """Our own sentences, to be set apart from the author's text."""
    said = []
    if game.deleted:
        said.append("Deleted: this game had been removed from its collection, or replaced.")
    if game.status == "recovered":
        said.append("Recovered by scanning: its place is unknown, and it may have been deleted.")
    if game.status == "partial":
        said.append(f"Damaged: {game.damage or 'part of this game is lost'}.")
    return said
