"""What an output says, in the game itself, about a game that is not plainly whole."""

import re

from sigmaconv.model.game import Game, label
from sigmaconv.model.problems import losses


def remarks(game: Game) -> list[str]:
    """Our own sentences, to be set apart from the author's text."""
    said = []
    if game.deleted:
        said.append("Deleted: this game had been removed from its collection, or replaced.")
    if game.status == "recovered":
        said.append("Recovered by scanning: its place is unknown, and it may have been deleted.")
    if game.status == "partial":
        games_name = re.compile(rf"^game \d+( \({re.escape(label(game))}\))?: ")
        each = (games_name.sub("", lost.message) for lost in losses(game.problems))
        causes = "; ".join(dict.fromkeys(each))
        said.append(f"Damaged: {causes or 'part of this game is lost'}.")
    return said
