"""Markdown: a book, with its boards as picture files beside it or as code blocks."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from urllib.parse import quote

from sigmaconv.exporters.base import CollectionFacts, Exporter, Part
from sigmaconv.exporters.book import boards
from sigmaconv.exporters.book.damage import DamageNote
from sigmaconv.exporters.book.heading import Heading, heading_of
from sigmaconv.exporters.book.outline import FrontMatter, Outline
from sigmaconv.exporters.book.walk import Block, Diagram, Paragraph, Remark, Run, walk
from sigmaconv.exporters.spool import Spool
from sigmaconv.model.game import Game
from sigmaconv.model.problems import Problem

_MARKUP = re.compile(r"[\\`*_\[\]<>&|~$]|(?<!\S)#")
_MARKUP_AT_START = re.compile(r"^(\d+(?=[.)])|(?=[-+=:]))")
_SPACES_THAT_WOULD_VANISH = re.compile(r"^\s+|(?<= ) +")
_LINE_BREAK = "  \n"


class Page(NamedTuple):
    heading: Heading
    body: str
    pictures: dict[str, str]
    """The FEN that each file is to show."""


class MarkdownExporter(Exporter[Page]):
    format = "md"
    is_book = True
    understands = frozenset({"diagrams", "notation", "piece_letters", "flip", "add_diagrams"})
    counts_parts = True

    def render(self, game: Game, source: CollectionFacts, problems: list[Problem]) -> Page:
        heading = heading_of(game, source)
        pictures: dict[str, str] = {}
        blocks = walk(game, self.options, source.letters)
        return Page(heading, _spaced(self._block(b, heading, pictures) for b in blocks), pictures)

    def assemble(self, pieces: Iterable[Page], part: Part) -> Iterator[str | bytes]:
        outline, has_pictures = Outline(part), False
        with Spool() as numbered, Spool() as unnumbered, Spool() as entries:
            for page in pieces:
                for heading, depth in outline.add(page.heading):
                    line, plain = _contents_line(heading, depth), heading.without_number()
                    numbered.add(line)
                    unnumbered.add(line if plain is heading else _contents_line(plain, depth))
                    entries.add(_heading(heading, depth))
                entries.add(page.body)
                for name, fen in page.pictures.items():
                    part.add_picture(name, boards.picture(fen, flip=self.options.flip))
                    has_pictures = True
            front = outline.finish()
            links = " · ".join(f"[{text}]({to})" if to else text for text, to, _ in front.parts)
            yield _spaced([*_title_page(front), links])
            if front.contents_title:
                yield f"## {front.contents_title}\n\n"
                yield from numbered if front.shows_numbers else unnumbered
                yield "\n"
            yield from entries
            last_words = [*_note(front.other_files)]
            last_words += [f"*{boards.CREDIT}.*"] if has_pictures else []
            yield _spaced([links, "---" if last_words else "", *last_words])

    def _block(self, block: Block, heading: Heading, pictures: dict[str, str]) -> str:
        match block:
            case Paragraph():
                return _paragraph(block.text)
            case Remark():
                return _remark(block.text)
            case Run():
                return f"**{_escaped(block.text)}**"
            case Diagram() if self.picture_folder and self.options.diagrams == "pictures":
                name = f"{heading.anchor}-ply-{block.ply}.svg"
                pictures[name] = block.fen
                folder = quote(self.picture_folder, errors="surrogateescape")
                caption = f"{_LINE_BREAK}*{_escaped(block.caption)}*" if block.caption else ""
                return f"![{block.fen}]({folder}/{name}){caption}"
            case Diagram():
                board = boards.as_text(block.fen, flip=self.options.flip)
                return f"```text\n{board}\n\n{block.fen}\n```"


def _title_page(front: FrontMatter) -> Iterator[str]:
    if front.title:
        yield f"# {_escaped(front.title)}"
    if front.author:
        yield f"*{_escaped(front.author)}*"
    yield from map(_paragraph, front.description)
    yield from _note(front.damage)


def _note(note: DamageNote | None) -> Iterator[str]:
    if note:
        yield from map(_remark, note.paragraphs)
    if note and note.details:
        yield "<details><summary>Details</summary>"
        yield "\n".join(f"- {_paragraph(message)}" for message in note.details)
        yield "</details>"


def _heading(heading: Heading, depth: int) -> str:
    # An anchor of our own: headings repeat, and each renderer has its own way to name them.
    # It is inside the heading, since an e-book is cut into chapters just above one.
    anchor = f'<span id="{heading.anchor}"></span>'
    title = f"{'#' * (depth + 2)} {_escaped(heading.title)}{anchor}"
    info = _LINE_BREAK.join(f"*{_escaped(line)}*" for line in heading.info)
    rule = "---" if heading.page_break else ""
    return _spaced([rule, title, info, *map(_paragraph, heading.description)])


def _contents_line(heading: Heading, depth: int) -> str:
    words = [f"[{_escaped(heading.title)}](#{heading.anchor})"]
    words += [
        f"· {_escaped(line)}" for line in heading.info if heading.kind not in ("chapter", "section")
    ]
    words += [f"**({mark})**" for mark in heading.marks]
    return f"{'  ' * depth}- {' '.join(words)}\n"


def _remark(text: str) -> str:
    return f"> **sigmaconv:** {_escaped(text)}"


def _paragraph(text: str) -> str:
    lines = (_escaped(line.rstrip()) for line in text.split("\n"))
    return _LINE_BREAK.join(_MARKUP_AT_START.sub(r"\1\\", line) for line in lines)


def _escaped(line: str) -> str:
    line = _MARKUP.sub(r"\\\g<0>", line)
    return _SPACES_THAT_WOULD_VANISH.sub(lambda run: "&nbsp;" * len(run[0].expandtabs(4)), line)


def _spaced(blocks: Iterable[str]) -> str:
    return "".join(f"{block}\n\n" for block in blocks if block)
