"""HTML: a book in one file that needs nothing else, with a board to play each game on."""

from codecs import iterdecode
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sigmaconv.exporters.base import Exporter, Part, Source
from sigmaconv.exporters.book.heading import Heading, heading_of
from sigmaconv.exporters.book.outline import Outline
from sigmaconv.exporters.book.replay import steps, variations
from sigmaconv.exporters.book.templating import TEMPLATES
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
    understands = frozenset({"notation", "piece_letters", "flip", "variations", "comment_letters"})
    counts_parts = True
    max_games = 1000  # Two or three megabytes, which a phone still opens.

    def render(self, game: Game, source: Source, problems: list[Problem]) -> Page:
        lines = variations(game, source.letters[0])
        body = TEMPLATES.get_template("game.html").render(
            blocks=walk(game, self.options, spans=lines.spans),
            steps=steps(game) if game.moves or lines.steps else "",
            lines=lines.steps,
            flip=self.options.flip,
        )
        return Page(heading_of(game), body)

    def assemble(self, pieces: Iterable[Page], part: Part) -> Iterator[str]:
        outline = Outline(part)
        listing, entry = map(TEMPLATES.get_template, ["listing.html", "entry.html"])
        with spool() as contents, spool() as entries:
            for heading, body in pieces:
                depth = outline.add(heading)
                contents.add(listing.render(heading=heading, depth=depth))
                entries.add(entry.render(heading=heading, depth=depth, body=body))
            yield from TEMPLATES.get_template("book.html").generate(
                front=outline.finish(),
                part_number=part.number,
                contents=iterdecode(contents, "utf-8"),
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
        problems=(),
        report=lambda problem: None,
        add_picture=lambda name, text: None,
    )
    source = Source(letters=(options.comment_letters or "KQRBN",))
    return "".join(exporter.assemble([exporter.render(game, source, [])], part))
