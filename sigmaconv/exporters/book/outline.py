"""What only the whole of a file shows: how headings nest, and what goes on its first page."""

from dataclasses import dataclass
from urllib.parse import quote

from sigmaconv.exporters.base import Part
from sigmaconv.exporters.book.heading import Heading
from sigmaconv.exporters.book.text import one_line, paragraphs
from sigmaconv.model.problems import losses, warning
from sigmaconv.model.text import counted


@dataclass(frozen=True, kw_only=True)
class FrontMatter:
    title: str
    author: str
    description: list[str]
    losses: list[str]
    """Those that no game on the page can speak of: the file's own, and games lost whole."""
    contents_title: str
    """Empty if there is too little to list."""
    is_database: bool
    """Whether this is a plain list of games, with no chapter or section."""
    other_parts: list[tuple[str, str]]
    """The text and address of a link to each neighbour."""


class Outline:
    """Is told of each heading in turn, and keeps none."""

    def __init__(self, part: Part) -> None:
        self._part = part
        self._entries = 0
        self._hidden = 0
        self._damaged: set[int] = set()
        self._in_chapter = False
        self._game_depth = 0

    def add(self, heading: Heading) -> int:
        """How deep the heading lies, from 0. No level is skipped."""
        self._entries += 1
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
        return FrontMatter(
            title=one_line(header.title),
            author=one_line(header.author),
            description=paragraphs(header.description),
            losses=[
                one_line(problem.message)
                for problem in losses(self._part.problems)
                if problem.game not in self._damaged
            ],
            contents_title="" if self._entries < 2 else "Games" if is_database else "Contents",
            is_database=is_database,
            other_parts=self._other_parts(),
        )

    def _other_parts(self) -> list[tuple[str, str]]:
        part = self._part
        links = [(f"← Part {part.number - 1}", part.number - 1)] if part.number > 1 else []
        links += [(f"Part {part.number + 1} →", part.number + 1)] if part.has_next() else []
        return [
            (text, quote(part.name_of(number), errors="surrogateescape")) for text, number in links
        ]
