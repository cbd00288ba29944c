"""PGN: each game with its collection's name and its place in the book."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache

from sigmaconv.exporters.base import Exporter, Options, Part, remarks
from sigmaconv.exporters.pgn.library import library_pgn
from sigmaconv.exporters.pgn.syntax import WIDTH, PgnText, movetext
from sigmaconv.model.game import GLYPHS, HEADER_TEXTS, Game, Header, first_ply, numbered, pgn_tags
from sigmaconv.model.library import Library
from sigmaconv.model.problems import Problem, warning

LICHESS_GAMES, LICHESS_CHARACTERS, LICHESS_PLIES = 64, 100_000, 600

_LINE = re.compile(rf"(.{{1,{WIDTH}}})(?: |$)")
_TIE = "\0"  # Holds a move's number to the move while lines are broken.


PgnGame = tuple[Header, str, str]
"""A game's collection, its tags and its moves. A plain tuple, for that pickles fastest."""


class PgnExporter(Exporter[PgnGame]):
    format = "pgn"
    understands = frozenset({"encoding", "wrap"})
    header_in_games = HEADER_TEXTS
    joins_libraries = True

    def __init__(self, options: Options, file_name: str | None = None) -> None:
        super().__init__(options, file_name)
        self.text = PgnText(options)
        self.for_lichess = options.split == "lichess"
        self._described: Header | None = None

    def render(self, game: Game, header: Header, problems: list[Problem]) -> PgnGame:
        tags = pgn_tags(game)
        if header.title:
            tags["Collection"] = header.title
        if header.author:
            tags["CollectionAuthor"] = header.author
        if self.for_lichess and len(game.moves) > LICHESS_PLIES:
            message = f"it has {len(game.moves)} plies, and lichess takes {LICHESS_PLIES}"
            problems.append(warning("lichess_limit", message))
        moves = _bare_movetext(game) or movetext(self._tokens(game, problems))
        return self._checked(header, self.text.tags(tags, problems), moves, problems)

    def render_library(self, library: Library, name: str, problems: list[Problem]) -> list[PgnGame]:
        tags, moves = library_pgn(library, name, self.text, problems)
        return [self._checked(Header(), tags, moves, problems)]

    def _checked(self, header: Header, tags: str, moves: str, problems: list[Problem]) -> PgnGame:
        entry = header, tags, moves
        if self.for_lichess and self._characters(entry, opens=True) > LICHESS_CHARACTERS:
            problems.append(warning("lichess_limit", "it is longer than lichess takes at once"))
        return entry

    def assemble(self, pieces: Iterable[PgnGame], part: Part) -> Iterator[str]:
        current = None
        for header, tags, moves in pieces:
            if header is not current and header != current:
                problems: list[Problem] = []
                preface = self._preface(header, header != self._described, problems)
                for problem in problems:
                    part.report(problem)
                moves = _prefaced(moves, preface)
                self._described = header
            current = header
            yield f"{tags}\n{moves}\n\n"

    def room(self) -> Callable[[PgnGame], bool]:
        if not self.for_lichess:
            return super().room()
        headers: list[Header] = []
        characters = 0

        def fits(entry: PgnGame) -> bool:
            nonlocal characters
            header, _, _ = entry
            characters += self._characters(entry, opens=headers[-1:] != [header])
            headers.append(header)
            return len(headers) <= LICHESS_GAMES and characters <= LICHESS_CHARACTERS

        return fits

    def _characters(self, entry: PgnGame, *, opens: bool) -> int:
        header, tags, moves = entry
        preface = self._preface(header, True, []) if opens else ""
        return len(tags) + len(_prefaced(moves, preface)) + len("\n\n\n")

    def _preface(self, header: Header, with_description: bool, problems: list[Problem]) -> str:
        # lichess drops tags that it does not know, so there the title must be text too.
        credit = "\n".join(filter(None, [header.title, header.author])) if self.for_lichess else ""
        text = "\n\n".join(filter(None, [credit, header.description if with_description else ""]))
        return self.text.comment(text, problems) if text else ""

    def _tokens(self, game: Game, problems: list[Problem]) -> Iterator[str]:
        # A NAG before the first move reads as a game of its own in pgn-extract.
        opening = [f"[{remark}]" for remark in remarks(game)]
        opening += filter(None, [GLYPHS.get(game.nag or 0), game.comment])
        if opening:
            yield self.text.comment("\n\n".join(opening), problems)
        needs_number = True
        for ply, move in enumerate(game.moves, start=first_ply(game)):
            yield numbered(ply, move.san) if needs_number or not ply % 2 else move.san
            if move.nag:
                yield f"${move.nag}"
            if move.comment:
                yield self.text.comment(move.comment, problems)
            needs_number = bool(move.comment or move.nag)
        yield game.result


def _prefaced(moves: str, preface: str) -> str:
    """Two comments in a row break some readers, so a preface joins the game's own first one."""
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
