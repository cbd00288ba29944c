"""A version 5 collection, as an output format."""

from array import array
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from sigmaconv.exporters.base import CollectionFacts, Exporter, Part, remarks
from sigmaconv.exporters.spool import Spool
from sigmaconv.formats.v5 import writer
from sigmaconv.formats.v5.schema import MAX_GAMES
from sigmaconv.model.game import Game, Result, file_title
from sigmaconv.model.problems import Problem, warning


class Gc5Exporter(Exporter[tuple[bytes, Result]]):
    format = "gc5"
    max_games = MAX_GAMES

    def render(
        self, game: Game, source: CollectionFacts, problems: list[Problem]
    ) -> tuple[bytes, Result]:
        # The format has no place for these marks but the text.
        if game.deleted or game.status == "partial":
            said = [f"[{remark}]" for remark in remarks(game)]
            game = replace(game, comment="\n\n".join(filter(None, [*said, game.comment])))
        if file_title(game):
            message = "its file's name, which is its only name, is left out"
            problems.append(warning("header_dropped", message))
        return writer.record(game, problems), game.result

    def assemble(self, pieces: Iterable[tuple[bytes, Result]], part: Part) -> Iterator[bytes]:
        sizes, results = array("H"), Counter[Result]()
        with Spool() as records:
            for record, result in pieces:
                records.add(record)
                sizes.append(len(record))
                results[result] += 1
            problems: list[Problem] = []
            yield from writer.header_and_map(part.header, sizes, results, problems)
            for problem in problems:
                part.report(problem)
            yield from records
