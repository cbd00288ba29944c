"""How games and collections show in a notebook.

Outputs share one page, and may be cleared in any order: so there are no scripts, style sheets or
ids here, each board is a picture of its own, and the colours are the theme's.
"""

from base64 import b64encode
from collections.abc import Sequence

from sigmaconv.exporters.base import Options
from sigmaconv.exporters.book import boards
from sigmaconv.exporters.book.heading import heading_of
from sigmaconv.exporters.book.templating import TEMPLATES
from sigmaconv.exporters.book.text import one_line, paragraphs
from sigmaconv.exporters.book.walk import walk
from sigmaconv.model.game import Game, Header


def game_page(game: Game) -> str:
    """The game as the book has it, and its last position, as there is no board to play on."""
    return TEMPLATES.get_template("notebook-game.html").render(
        heading=heading_of(game), blocks=walk(game, Options(), final_board=True), address=_address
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


def _address(fen: str) -> str:
    picture = boards.picture(fen, flip=False)
    return f"data:image/svg+xml;base64,{b64encode(picture.encode()).decode()}"
