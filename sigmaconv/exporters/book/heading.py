"""What stands above a game, and for it in the contents."""

from dataclasses import dataclass, replace
from typing import Literal

from sigmaconv.exporters.base import CollectionFacts
from sigmaconv.exporters.book.text import one_line, paragraphs
from sigmaconv.model.comments import COMMAND
from sigmaconv.model.game import Game, HeadingType, file_title

DIVISIONS = ("collection", "chapter", "section")
"""The kinds of heading that games lie under, the highest first."""

_STATUS_MARKS = {"partial": "damaged", "recovered": "recovered", "lost": "lost"}
_NO_SOURCE = CollectionFacts()


@dataclass(frozen=True, slots=True)
class Heading:
    """The heading of a game or, in a book that joins several, of a collection."""

    number: int
    title: str
    plain_title: str
    """The title without the game's number; empty if it has nothing else to go by."""
    kind: HeadingType | Literal["collection"]
    source: CollectionFacts
    players: str = ""
    sides: tuple[tuple[str, ...], ...] = ()
    """Each player's name and any rating; empty if both are unknown or hidden."""
    page_break: bool = False
    info: tuple[str, ...] = ()
    """Short lines: who played, unless that is the title; then where, when and how."""
    description: tuple[str, ...] = ()
    """A collection's, in paragraphs."""
    stands_alone: bool = False
    """Whether the game was a file of its own, and so belongs to no collection."""
    hides_info: bool = False
    """Whether the game has info that its author chose not to show."""
    has_commands: bool = False
    """Whether its comments hold commands for other programs, which no book shows."""
    marks: tuple[str, ...] = ()
    """A word for each way in which the game is not plainly whole."""

    @property
    def anchor(self) -> str:
        return f"{'collection' if self.kind == 'collection' else 'game'}-{self.number}"

    @property
    def divides_book(self) -> bool:
        return self.kind in DIVISIONS

    def without_number(self) -> "Heading":
        """Return the heading as contents show it if their numbers would jump about."""
        if self.title == self.plain_title:
            return self
        info = tuple(line for line in self.info if line != self.plain_title)
        return replace(self, title=self.plain_title or "Untitled game", info=info)


def collection_heading(source: CollectionFacts) -> Heading:
    """Return the heading of a collection's chapter. Without a title, it has its file's name."""
    header, number = source.header, source.place + 1
    title, author = one_line(header.title) or one_line(source.name), one_line(header.author)
    title = title or f"Collection {number}"
    if source.distinction:
        title += f" ({one_line(source.distinction)})"
    return Heading(
        number=number,
        title=title,
        plain_title=title,
        kind="collection",
        source=source,
        page_break=True,
        info=(author,) if author else (),
        description=tuple(paragraphs(header.description)),
    )


def heading_of(game: Game, source: CollectionFacts = _NO_SOURCE, result: str = "") -> Heading:
    """Return the game's heading, with `result` as the spelling of its own, if one is given."""
    sides, circumstances = _sides(game), _circumstances(game)
    players = " – ".join(map(" ".join, sides))
    title, plain_title = _titles(game, players if game.include_info else "")
    if circumstances and game.result != "*":
        circumstances.append(result or game.result)
    info = [players if players != title else "", " · ".join(circumstances)]
    info = info if game.include_info else []
    if game.single and source.arrangement == "chapters" and source.name and not file_title(game):
        info.append(f"from the file “{one_line(source.name)}”")
    is_listed = source.arrangement == "list"  # The author's layout no longer holds there.
    marks = ["deleted"] if game.deleted else []
    marks += [_STATUS_MARKS[game.status]] if game.status != "ok" else []
    return Heading(
        number=game.number,
        title=title,
        plain_title=plain_title,
        kind="none" if is_listed else game.heading_type,
        source=source,
        players=players,
        sides=sides if game.include_info else (),
        page_break=game.page_break and not is_listed,
        info=tuple(filter(None, info)),
        stands_alone=game.single,
        hides_info=not game.include_info and bool(players or circumstances),
        has_commands=bool(COMMAND.search(game.comment + "".join([m.comment for m in game.moves]))),
        marks=tuple(marks),
    )


def _titles(game: Game, players: str) -> tuple[str, str]:
    """Return the title and the plain title."""
    # A stored heading is shown even where its type is `none`: it has no other place.
    heading, numbered = one_line(game.heading or file_title(game)), f"Game {game.number}"
    plain = heading or players
    if game.heading_type == "game_no":
        return f"{numbered}: {heading}" if heading else numbered, plain
    return plain or numbered, plain


def _sides(game: Game) -> tuple[tuple[str, ...], ...]:
    sides = tuple(
        (_known(name) or "?",) + (() if elo is None else (f"({elo})",))
        for name, elo in ((game.white, game.white_elo), (game.black, game.black_elo))
    )
    return () if sides == (("?",), ("?",)) else sides


def _circumstances(game: Game) -> list[str]:
    facts = [
        ("", game.event),
        ("", game.site),
        ("", game.date.removesuffix(".??").removesuffix(".??")),
        ("round ", game.round),
        ("", game.eco),
        ("notes by ", game.annotator),
    ]
    return [label + known for label, value in facts if (known := _known(value))]


def _known(value: str) -> str:
    """Return a tag's value, or nothing for the question marks of a game imported from PGN."""
    return "" if value in ("?", "????") else one_line(value)
