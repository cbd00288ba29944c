"""What an output says, in the game itself, about a game that is not plainly whole."""

from sigmaconv.model import Game
from sigmaconv.problems import losses


def remarks(game: Game) -> list[str]:
    """Our own sentences, to be set apart from the author's text."""
    said = []
    if game.deleted:
        said.append("Deleted: this game had been removed from its collection, or replaced.")
    if game.status == "recovered":
        said.append("Recovered by scanning: its place is unknown, and it may have been deleted.")
    if game.status == "partial":
        causes = "; ".join(_without_name(problem.message) for problem in losses(game.problems))
        said.append(f"Damaged: {causes or 'part of this game is lost'}.")
    return said


def _without_name(message: str) -> str:
    """Undo `model.about`: within the game, there is no need to say which one is meant."""
    name, _, rest = message.partition(": ")
    return message.partition("): ")[2] if "(" in name else rest or message
