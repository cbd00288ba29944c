"""PGN: each game with its collection's name and its place in the book."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain, count

from sigmaconv.exporters.base import CollectionFacts, Exporter, Part, remarks
from sigmaconv.exporters.options import Options
from sigmaconv.exporters.pgn import lichess
from sigmaconv.exporters.pgn.syntax import WIDTH, PgnText, movetext
from sigmaconv.model.game import (
    GLYPHS,
    HEADER_TEXTS,
    VARIATIONS_TAG,
    Game,
    Header,
    first_ply,
    numbered,
    pgn_tags,
    score_of,
)
from sigmaconv.model.library import Library
from sigmaconv.model.problems import Problem
from sigmaconv.sidelines.tree import SideMove, descendants

_LINE = re.compile(rf"(.{{1,{WIDTH}}})(?: |$)")
_TIE = "\0"  # Holds a move's number to the move while lines are broken.


PgnGame = tuple[Header, str, str]
"""A game's collection, its tags and its moves. A plain tuple, for that pickles fastest."""
Variations = Mapping[int, Sequence[SideMove]]
"""The moves that can stand in for one of the game's, by its index."""


class PgnExporter(Exporter[PgnGame]):
    format = "pgn"
    understands = frozenset({"encoding", "wrap", "variations"})
    header_in_games = HEADER_TEXTS
    joins_libraries = True

    def __init__(self, options: Options, file_name: str | None = None) -> None:
        super().__init__(options, file_name)
        self.text = PgnText(options)
        self.for_lichess = options.split == "lichess"
        self.understands |= {"flip"} if self.for_lichess else set()
        self.understands |= {"comment_letters"} if options.variations else set()
        self._described: set[Header] = set()

    def render(self, game: Game, source: CollectionFacts, problems: list[Problem]) -> PgnGame:
        tags, header = pgn_tags(game), source.header
        if header.title:
            tags["Collection"] = header.title
        has_own_title = header.title and self.options.title is None
        if source.arrangement != "own" and game.file and not has_own_title:
            tags["SourceFile"] = game.file
        if header.author:
            tags["CollectionAuthor"] = header.author
        bare = _bare_movetext(game)
        variations = {} if bare else self._variations(game, source)
        if variations:
            tags |= VARIATIONS_TAG
        moves = bare or movetext(self._tokens(game, variations, problems))
        if self.for_lichess:
            nodes = descendants(chain.from_iterable(variations.values()))
            plies = max([len(game.moves), *(node.ply + 1 for node in nodes)])
            problems += lichess.excesses(plies=plies, moves=len(game.moves) + len(nodes))
        return self._checked(header, self.text.tags(tags, problems), moves, problems)

    def render_library(self, library: Library, name: str, problems: list[Problem]) -> list[PgnGame]:
        from sigmaconv.exporters.pgn.library import library_pgn  # Games are converted without it.

        games = library_pgn(library, name, self.text, problems)
        return [self._checked(Header(), tags, moves, problems) for tags, moves in games]

    def _variations(self, game: Game, source: CollectionFacts) -> Variations:
        if not self.options.variations:
            return {}
        from sigmaconv.sidelines.finder import variations  # Its patterns are slow to compile.

        return variations(score_of(game), source.letters)

    def _checked(self, header: Header, tags: str, moves: str, problems: list[Problem]) -> PgnGame:
        if self.for_lichess:
            at_most = _prefaced(moves, self._preface(header, True, []))
            problems += lichess.excesses(characters=len(f"{tags}\n{at_most}\n\n"))
        return header, tags, moves

    def assemble(self, pieces: Iterable[PgnGame], part: Part) -> Iterator[str]:
        current = None
        for header, tags, moves in pieces:
            if header is not current and header != current:
                problems: list[Problem] = []
                preface = self._preface(header, header not in self._described, problems)
                for problem in problems:
                    part.report(problem)
                moves = _prefaced(moves, preface)
                self._described.add(header)
            current = header
            yield f"{tags}\n{moves}\n\n"

    def room(self) -> Callable[[PgnGame], bool]:
        if not self.for_lichess:
            return super().room()
        chapters = count(1)
        return lambda entry: next(chapters) <= lichess.MAX_CHAPTERS

    def _preface(self, header: Header, with_description: bool, problems: list[Problem]) -> str:
        # lichess drops tags that it does not know, so there the title must be text too.
        credit = "\n".join(filter(None, [header.title, header.author])) if self.for_lichess else ""
        text = "\n\n".join(filter(None, [credit, header.description if with_description else ""]))
        return self.text.comment(text, problems) if text else ""

    def _tokens(self, game: Game, variations: Variations, problems: list[Problem]) -> Iterator[str]:
        # A NAG before the first move reads as a game of its own in pgn-extract.
        opening = [f"[{remark}]" for remark in remarks(game)]
        opening += filter(None, [GLYPHS.get(game.nag or 0), game.comment])
        if opening:
            yield self.text.comment("\n\n".join(opening), problems)
        start, needs_number = first_ply(game), True
        for ply, move in enumerate(game.moves, start):
            yield numbered(ply, move.san) if needs_number or not ply % 2 else move.san
            if move.nag:
                yield f"${move.nag}"
            if move.comment:
                yield self.text.comment(move.comment, problems)
            nodes = variations.get(ply - start, ())
            for node in nodes:
                yield from _variation(node, start)
            needs_number = bool(move.comment or move.nag or nodes)
        yield game.result


def _variation(first: SideMove, start: int) -> Iterator[str]:
    """Yield the tokens of a variation and of those within it, which may be too deep to recurse."""
    # What is left to write, last first: a bracket, or the choices of a move and if it is numbered.
    pending: list[str | tuple[list[SideMove], bool]] = [")", ([first], True), "("]
    while pending:
        item = pending.pop()
        if isinstance(item, str):
            yield item
            continue
        (node, *others), needs_number = item
        ply = start + node.ply
        yield numbered(ply, node.san) if needs_number or not ply % 2 else node.san
        if node.nag:
            yield f"${node.nag}"
        if node.replies:
            pending.append((list(node.replies.values()), bool(node.nag or others)))
        for other in reversed(others):
            pending += [")", ([other], True), "("]


def _prefaced(moves: str, preface: str) -> str:
    """Put a preface first, inside any first comment: two in a row break some readers."""
    if preface and moves.startswith("{"):
        return f"{preface[:-1]}\n\n{moves[1:]}"
    return f"{preface}\n{moves}" if preface else moves


def _bare_movetext(game: Game) -> str | None:
    """A short cut for the bulk of a database, which has moves and nothing else."""
    if game.fen or game.comment or game.nag or game.deleted or game.status != "ok":
        return None
    sans = [move.san for move in game.moves if not (move.nag or move.comment)]
    if len(sans) < len(game.moves):
        return None
    text = _numbered_blanks(len(sans)) % (*sans, game.result)
    return "\n".join(_LINE.findall(text)).replace(_TIE, " ")


@cache
def _numbered_blanks(plies: int) -> str:
    return "".join("%s " if ply % 2 else f"{ply // 2 + 1}.{_TIE}%s " for ply in range(plies)) + "%s"
