"""What only the whole of a file shows: how headings nest, and what goes on its first page."""

from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import quote

from sigmaconv.exporters.base import Part
from sigmaconv.exporters.book.damage import DamageLog, DamageNote
from sigmaconv.exporters.book.heading import DIVISIONS, Heading, collection_heading
from sigmaconv.exporters.book.text import one_line, paragraphs
from sigmaconv.model.problems import warning
from sigmaconv.model.text import counted

_FEW_GAMES = 30
_HIDDEN = "the author hid the players and event of"
_COMMANDS = "clock times, arrows or other commands for programs stand in the comments of"


class PartLink(NamedTuple):
    """A link to the part before (`prev`) or after (`next`); or, without an address, this part."""

    text: str
    address: str = ""
    relation: str = ""


@dataclass(frozen=True, kw_only=True)
class FrontMatter:
    title: str
    page_title: str
    """What a browser calls the page. A lone game lends its name to a book that has none."""
    author: str
    description: list[str]
    damage: DamageNote | None
    """What was saved and lost of the files that gave games, why, and what to try."""
    other_files: DamageNote | None
    """Of damaged files that gave no game. It belongs at the book's end."""
    contents_title: str
    """Empty if there is too little to list."""
    is_database: bool
    """Whether this is a plain list of games, with no chapter or section."""
    has_search: bool
    shows_numbers: bool
    """Whether the contents show the games' numbers: only if these ascend."""
    parts: list[PartLink]
    """Empty unless the book is split."""


def address_of(part: Part, number: int) -> str:
    """Return the address of the part with this number, as seen from `part`."""
    return "" if number == part.number else quote(part.name_of(number), errors="surrogateescape")


class Outline:
    """Is told of each game's heading in turn, and keeps only the last."""

    def __init__(self, part: Part) -> None:
        self._part = part
        self._damage = DamageLog(part)
        self._last: Heading | None = None
        self._entries = 0
        self._hidden = self._with_commands = 0
        self._numbers_ascend = True
        self._is_divided = False
        self._above: list[int] = []  # The ranks of the headings that the next game lies under.

    def add(self, heading: Heading) -> list[tuple[Heading, int]]:
        """Return the heading and its depth, after its collection's if it is the first of one."""
        last, source, headings = self._last, heading.source, [heading]
        if source.arrangement == "chapters" and not (last and last.source.place == source.place):
            self._above = []
            if not heading.stands_alone:
                headings.insert(0, collection_heading(source))
        self._damage.add(heading)
        self._last = heading
        self._entries += 1
        self._hidden += heading.hides_info
        self._with_commands += heading.has_commands
        self._numbers_ascend &= not last or last.number < heading.number
        return [(each, self._nest(each)) for each in headings]

    def _nest(self, heading: Heading) -> int:
        """Return its depth, from 0 with no gaps. If it divides the book, the rest goes below it."""
        if not heading.divides_book:
            return len(self._above)
        rank = DIVISIONS.index(heading.kind)
        self._above = [*(each for each in self._above if each < rank), rank]
        self._is_divided = True
        return len(self._above) - 1

    def finish(self) -> FrontMatter:
        """Report what the book leaves out, and give its first page."""
        for games, reason in (self._hidden, _HIDDEN), (self._with_commands, _COMMANDS):
            if games:
                said = f"{reason} {counted(games, 'game')}, so the book leaves them out"
                self._part.report(warning("hidden_info", f"{said}; PGN and JSON keep them"))
        header, is_database = self._part.header, not self._is_divided
        title, parts = one_line(header.title), self._parts()
        is_lone = self._entries < 2 and not parts
        name = title or (self._last.title if self._last and is_lone else "") or "Untitled"
        damage, other_files = self._damage.finish()
        return FrontMatter(
            title=title,
            page_title=f"{name}, part {self._part.number}" if parts else name,
            author=one_line(header.author),
            description=paragraphs(header.description),
            damage=damage,
            other_files=other_files,
            contents_title="" if is_lone else "Games" if is_database else "Contents",
            is_database=is_database,
            has_search=not is_lone and (is_database or bool(parts) or self._entries > _FEW_GAMES),
            shows_numbers=self._numbers_ascend,
            parts=parts,
        )

    def _parts(self) -> list[PartLink]:
        part, before, after = self._part, self._part.number - 1, self._part.number + 1
        links = [PartLink(f"← Part {before}", address_of(part, before), "prev")] if before else []
        links.append(PartLink(f"Part {part.number} of {part.count}"))
        if part.has_next():
            links.append(PartLink(f"Part {after} →", address_of(part, after), "next"))
        return links if len(links) > 1 else []
