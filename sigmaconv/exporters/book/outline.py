"""What only the whole of a file shows: how headings nest, and what goes on its first page."""

from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import quote

from sigmaconv.advice import Tally, explain, tally
from sigmaconv.exporters.base import Part
from sigmaconv.exporters.book.heading import Heading
from sigmaconv.exporters.book.text import one_line, paragraphs
from sigmaconv.model.problems import losses, warning
from sigmaconv.model.text import counted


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
    damage: str
    """What was saved and lost, why, and what to try; empty if nothing is lost."""
    losses: list[str]
    """Those that no game on the page can speak of: the file's own, and games lost whole."""
    contents_title: str
    """Empty if there is too little to list."""
    is_database: bool
    """Whether this is a plain list of games, with no chapter or section."""
    parts: list[PartLink]
    """Empty unless the book is split."""


class Outline:
    """Is told of each heading in turn, and keeps only the last one's title."""

    def __init__(self, part: Part) -> None:
        self._part = part
        self._entries = 0
        self._last_title = ""
        self._hidden = 0
        self._damaged: set[int] = set()
        self._in_chapter = False
        self._game_depth = 0

    def add(self, heading: Heading) -> int:
        """How deep the heading lies, from 0. No level is skipped."""
        self._entries += 1
        self._last_title = heading.title
        self._hidden += heading.hides_info
        if "damaged" in heading.marks:
            self._damaged.add(heading.number)
        if not heading.divides_book:
            return self._game_depth
        depth = 1 if heading.kind == "section" and self._in_chapter else 0
        self._in_chapter |= heading.kind == "chapter"
        self._game_depth = depth + 1
        return depth

    def finish(self) -> FrontMatter:
        """Report what the book leaves out, and give its first page."""
        if self._hidden:
            message = (
                f"the author hid the players and event of {counted(self._hidden, 'game')}, "
                "so the book leaves them out; PGN and JSON keep them"
            )
            self._part.report(warning("hidden_info", message))
        header, is_database = self._part.header, self._game_depth == 0
        title, parts = one_line(header.title), self._parts()
        is_lone = self._entries < 2 and not parts
        name = title or (self._last_title if is_lone else "") or "Untitled"
        return FrontMatter(
            title=title,
            page_title=f"{name}, part {self._part.number}" if parts else name,
            author=one_line(header.author),
            description=paragraphs(header.description),
            damage=self._damage(),
            losses=[
                one_line(problem.message)
                for problem in losses(each.named for each in self._part.problems)
                if problem.game not in self._damaged
            ],
            contents_title="" if is_lone else "Games" if is_database else "Contents",
            is_database=is_database,
            parts=parts,
        )

    def _damage(self) -> str:
        problems = losses(each.problem for each in self._part.problems)
        if not problems:
            return ""
        lost = tally(problems, self._entries).lost
        said = explain(problems, Tally(self._entries, len(self._damaged), lost))
        return one_line(f"In this part: {said}" if self._part.count > 1 else str(said))

    def _parts(self) -> list[PartLink]:
        part = self._part
        if part.number == 1 and not part.has_next():
            return []

        def link(text: str, number: int, relation: str) -> PartLink:
            address = quote(part.name_of(number), errors="surrogateescape")
            return PartLink(text.format(number), address, relation)

        links = [link("← Part {}", part.number - 1, "prev")] if part.number > 1 else []
        links.append(PartLink(f"Part {part.number} of {part.count}"))
        links += [link("Part {} →", part.number + 1, "next")] if part.has_next() else []
        return links
