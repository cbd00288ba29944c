"""HTML: a book in one file that needs nothing else, with a board to play each game on."""

from codecs import iterdecode
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

from sigmaconv.exporters.base import CollectionFacts, Exporter, Part
from sigmaconv.exporters.book.heading import Heading, collection_heading, heading_of
from sigmaconv.exporters.book.outline import Outline, address_of
from sigmaconv.exporters.book.replay import steps, variations
from sigmaconv.exporters.book.templating import TEMPLATES, macro
from sigmaconv.exporters.book.walk import walk
from sigmaconv.exporters.options import Options
from sigmaconv.exporters.spool import Spool
from sigmaconv.model.game import Game, Header
from sigmaconv.model.problems import Problem


class Page(NamedTuple):
    heading: Heading
    body: str


class HtmlExporter(Exporter[Page]):
    format = "html"
    is_book = True
    understands = frozenset(
        {"notation", "piece_letters", "flip", "add_diagrams", "variations", "comment_letters"}
    )
    counts_parts = True
    max_games = 1000  # Two or three megabytes, which a phone still opens.

    def __init__(self, options: Options, file_name: str | None = None) -> None:
        super().__init__(options, file_name)
        # For a joined book's overview, by each collection's place. Single games count as None.
        self._starts: dict[int | None, tuple[Heading, int]] = {}
        self._sizes = Counter[int | None]()

    def foresee(self, piece: Page, part_number: int) -> None:
        heading, source = piece.heading, piece.heading.source
        if source.arrangement == "chapters":
            place = None if heading.stands_alone else source.place
            self._sizes[place] += 1
            start = heading if place is None else collection_heading(source)
            self._starts.setdefault(place, (start, part_number))

    def render(self, game: Game, source: CollectionFacts, problems: list[Problem]) -> Page:
        lines = variations(game, source.letters)
        body = TEMPLATES.get_template("game.html").render(
            blocks=walk(game, self.options, source.letters, lines.spans),
            steps=steps(game) if game.moves or lines.steps else "",
            lines=lines.steps,
            flip=self.options.flip,
        )
        return Page(heading_of(game, source), body)

    def assemble(self, pieces: Iterable[Page], part: Part) -> Iterator[str]:
        outline = Outline(part)
        listing, entry = macro("listing"), macro("entry")
        with Spool() as numbered, Spool() as unnumbered, Spool() as entries:
            for page in pieces:
                source = page.heading.source
                is_named = part.is_joined and source.arrangement != "own"
                home = collection_heading(source).title if is_named else ""
                for heading, depth in outline.add(page.heading):
                    numbered.add(listing(heading, depth, True, home))
                    unnumbered.add(listing(heading.without_number(), depth, False, home))
                    body = page.body if heading is page.heading else ""
                    entries.add(entry(heading, depth, body, home))
            front = outline.finish()
            yield from TEMPLATES.get_template("book.html").generate(
                front=front,
                part_number=part.number,
                overview=[(*start, self._sizes[place]) for place, start in self._starts.items()],
                address_of=partial(address_of, part),
                contents=iterdecode(numbered if front.shows_numbers else unnumbered, "utf-8"),
                entries=iterdecode(entries, "utf-8"),
                flip=self.options.flip,
            )


def lone_page(game: Game, options: Options) -> str:
    """The book of one game, for display: there is no file, and nobody to report to."""
    exporter = HtmlExporter(options)
    part = Part(
        header=Header(),
        source_format="",
        number=1,
        name_of=str,
        has_next=lambda: False,
        problems=tuple,
        report=lambda problem: None,
        add_picture=lambda name, text: None,
    )
    source = CollectionFacts(letters=(options.comment_letters,) if options.comment_letters else ())
    return "".join(exporter.assemble([exporter.render(game, source, [])], part))
