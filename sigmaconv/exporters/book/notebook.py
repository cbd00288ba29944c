"""How games and collections show in a notebook.

Outputs share one page, and may be cleared in any order: so there are no scripts, style sheets or
ids here, each board is a picture of its own, and the colours are the theme's. The player needs all
of these, and so is a page of its own, in a frame.
"""

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass, field

from sigmaconv.exporters.book import boards
from sigmaconv.exporters.book.heading import heading_of
from sigmaconv.exporters.book.html import lone_page
from sigmaconv.exporters.book.templating import TEMPLATES
from sigmaconv.exporters.book.text import one_line, paragraphs
from sigmaconv.exporters.book.walk import walk
from sigmaconv.exporters.options import Options
from sigmaconv.main_lines import main_lines
from sigmaconv.model.game import Game, Header
from sigmaconv.model.library import Library


@dataclass(frozen=True)
class Player:
    """A game's page of the HTML book, which a notebook shows with a board to play it on."""

    title: str
    page: str = field(repr=False)

    def _repr_html_(self) -> str:
        return TEMPLATES.get_template("notebook-player.html").render(player=self)


def player(game: Game, *, flip: bool = False, comment_letters: str | None = None) -> Player:
    """The game, to be stepped through."""
    page = lone_page(game, Options(flip=flip, comment_letters=comment_letters))
    return Player(heading_of(game).title, page)


def game_page(game: Game) -> str:
    """The game as the book has it, and its last position, as there is no board to play on."""
    return TEMPLATES.get_template("notebook-game.html").render(
        heading=heading_of(game), blocks=walk(game, Options(add_diagrams="final")), address=_address
    )


def contents_page(header: Header, games: Sequence[Game], total: int) -> str:
    """The title and a list of `games`, which are the first of `total`."""
    return TEMPLATES.get_template("notebook-contents.html").render(
        title=one_line(header.title),
        author=one_line(header.author),
        description=paragraphs(header.description),
        headings=[heading_of(game) for game in games],
        total=total,
    )


def library_page(library: Library) -> str:
    """Its description and its main lines."""
    return TEMPLATES.get_template("notebook-library.html").render(
        library=library, description=paragraphs(library.description), lines=main_lines(library)
    )


def _address(fen: str) -> str:
    picture = boards.picture(fen, flip=False)
    return f"data:image/svg+xml;base64,{b64encode(picture.encode()).decode()}"
