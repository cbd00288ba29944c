"""HTML: a book in one file that needs nothing else, with a board to play each game on."""

from codecs import iterdecode
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sigmaconv.exporters.base import Exporter, Part, Source
from sigmaconv.exporters.book.heading import Heading, heading_of
from sigmaconv.exporters.book.outline import Outline
from sigmaconv.exporters.book.replay import steps, variations
from sigmaconv.exporters.book.templating import TEMPLATES, macro
from sigmaconv.exporters.book.walk import walk
from sigmaconv.exporters.options import Options
from sigmaconv.exporters.spool import spool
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

    def render(self, game: Game, source: Source, problems: list[Problem]) -> Page:
        lines = variations(game, source.letters)
        body = TEMPLATES.get_template("game.html").render(
            blocks=walk(game, self.options, spans=lines.spans),
            steps=steps(game) if game.moves or lines.steps else "",
            lines=lines.steps,
            flip=self.options.flip,
        )
        return Page(heading_of(game, source), body)

    def assemble(self, pieces: Iterable[Page], part: Part) -> Iterator[str]:
        outline = Outline(part)
        listing, entry = macro("listing"), macro("entry")
        with spool() as numbered, spool() as unnumbered, spool() as entries:
            for page in pieces:
                for heading, depth in outline.add(page.heading):
                    numbered.add(listing(heading, depth, True))
                    unnumbered.add(listing(heading.without_number(), depth, False))
                    entries.add(entry(heading, depth, page.body if heading is page.heading else ""))
            front = outline.finish()
            yield from TEMPLATES.get_template("book.html").generate(
                front=front,
                part_number=part.number,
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
    source = Source(letters=(options.comment_letters,) if options.comment_letters else ())
    return "".join(exporter.assemble([exporter.render(game, source, [])], part))
