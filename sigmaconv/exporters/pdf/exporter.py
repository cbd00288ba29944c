"""The exporter: it gathers the entries of one part, and hands them to the typesetter."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict
from typing import NamedTuple

from sigmaconv.exporters.base import CollectionFacts, Exporter, Part
from sigmaconv.exporters.book.boards import CREDIT
from sigmaconv.exporters.book.heading import Heading, heading_of
from sigmaconv.exporters.book.outline import Outline
from sigmaconv.exporters.book.walk import Block, Diagram, walk
from sigmaconv.exporters.options import Options
from sigmaconv.exporters.pdf.entries import RESULTS, Data, exercise_data, game_data, heading_data
from sigmaconv.exporters.pdf.pictures import pictures
from sigmaconv.exporters.pdf.typesetter import typeset
from sigmaconv.model.errors import FormatError, OptionError
from sigmaconv.model.game import Game
from sigmaconv.model.problems import Problem, losses, warning, with_option
from sigmaconv.model.text import counted

_MAX_GAMES = 1000
# The bytes of memory that Typst was seen to need for each thing, and how many a part may need.
_ENTRY, _PAGE_BREAK, _BOARD, _LINE, _CHARACTER = 150_000, 500_000, 270_000, 35_000, 400
_PART = 720_000_000


class Page(NamedTuple):
    heading: Heading
    body: Data
    """Empty if a worksheet has no use for the game."""
    memory: int = 0


class PdfExporter(Exporter[Page]):
    format = "pdf"
    is_book = True
    understands = frozenset(
        {"notation", "piece_letters", "flip", "add_diagrams", "paper", "worksheet"}
    )
    max_games: int | None = _MAX_GAMES

    def __init__(self, options: Options, file_name: str | None = None) -> None:
        super().__init__(options, file_name)
        self._is_stream = file_name is None
        self._entries_so_far = self._left_out = 0
        if options.worksheet:
            self.understands -= {"flip"}
            self.max_games = None  # What is left out takes no room.

    def render(self, game: Game, source: CollectionFacts, problems: list[Problem]) -> Page:
        heading = heading_of(game, source, RESULTS.get(game.result, ""))
        if self.options.worksheet and not game.fen:
            return Page(heading, {})
        blocks = walk(game, self.options, source.letters)
        if (memory := _memory(blocks)) > _PART:  # Out of memory, Typst would end the process.
            reason = f"“{heading.title}” has too many diagrams or lines for a PDF; try HTML"
            raise FormatError(": ".join(filter(None, [source.file, reason])))
        if not self.options.worksheet:
            return Page(heading, game_data(blocks), memory + _PAGE_BREAK * heading.page_break)
        if not game.moves:
            unsolved = warning("no_exercise", "has no moves, so the worksheet has no solution")
            problems.append(with_option(unsolved, "played", "leaves out such positions"))
        return Page(heading, exercise_data(game, heading, blocks), max(memory, _PART // _MAX_GAMES))

    def counts(self, piece: Page) -> bool:
        return bool(piece.body)

    def room(self) -> Callable[[Page], bool]:
        memory = 0

        def fits(page: Page) -> bool:
            nonlocal memory
            memory += page.memory
            if memory > _PART and self._is_stream:
                raise OptionError("a PDF this long comes in parts, so it needs a file's name")
            return memory <= _PART

        return fits

    def assemble(self, pieces: Iterable[Page], part: Part) -> Iterator[bytes]:
        outline, entries = Outline(part), []
        for heading, body, _ in pieces:
            if not body:
                self._left_out += 1
                continue
            *above, own = (heading_data(*entry) for entry in outline.add(heading))
            if self.options.worksheet:
                entries.append(own | body | {"collections": above})
            else:
                entries += [*above, own | body]
        first_number = self._entries_so_far + 1
        self._entries_so_far += len(entries)
        if self.options.worksheet and not part.has_next():
            self._tell_left_out(part)
        book = {
            **asdict(outline.finish()),
            "part": f"Part {part.number}" if part.number > 1 or part.has_next() else "",
            "entries": entries,
            "first_number": first_number,
            "is_sorted": part.arrangement == "list",
            "paper": self.options.paper,
            "flip": self.options.flip,
            "worksheet": self.options.worksheet,
            "pictures": pictures(),
            "credit": CREDIT,
        }
        yield typeset(book, part.report)

    def _tell_left_out(self, part: Part) -> None:
        # If all games are lost, the error about that says more.
        all_are_lost = not self._left_out and losses(part.problems())
        if not (self._entries_so_far or all_are_lost):
            raise FormatError(
                "no game starts from a set-up position, so there is no exercise for a worksheet; "
                "make a book instead"
            )
        if self._left_out:
            what = counted(self._left_out, "entry", "entries")
            message = f"the worksheet leaves out {what} without a set-up position"
            part.report(warning("no_exercise", message))


def _memory(blocks: Iterable[Block]) -> int:
    return _ENTRY + sum(
        _BOARD
        if isinstance(block, Diagram)
        else _LINE * (1 + block.text.count("\n")) + _CHARACTER * len(block.text)
        for block in blocks
    )
