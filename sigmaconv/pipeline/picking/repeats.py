"""Noticing, cheaply, that joined files share games. Which copies are spare, `unique` decides."""

from collections.abc import Iterable, Iterator
from hashlib import blake2b

from sigmaconv.model.game import Game
from sigmaconv.model.problems import Problem, warning, with_option
from sigmaconv.model.text import single_spaced


def fingerprints(games: Iterable[Game]) -> Iterator[bytes]:
    """Yield what the copies of each game share, whatever their spacing and added notes.

    Damaged games and bare headings have none. Unlike `hash`, it is the same in every process.
    """
    for game in games:
        if game.status in ("ok", "recovered") and (game.moves or game.fen or game.comment):
            moves = "".join([move.uci for move in game.moves])
            names = [game.white, game.black] if game.white or game.black else [game.heading]
            facts = [f"{game.fen} {game.year}", moves or game.comment, *names]
            text = "\0".join(map(single_spaced, facts))
            yield blake2b(text.encode(errors="replace"), digest_size=8).digest()


class Repeats:
    """Counts the games that are in more than one file. A book may repeat its own on purpose."""

    def __init__(self) -> None:
        self._first_file: dict[bytes, int] = {}
        self._repeated: set[bytes] = set()

    def add(self, file: int, fingerprints: Iterable[bytes]) -> None:
        """Note some games of the file with this number."""
        first_file = self._first_file.setdefault
        self._repeated.update(each for each in fingerprints if first_file(each, file) != file)

    def problems(self) -> list[Problem]:
        count = len(self._repeated)
        games = "1 game comes" if count == 1 else f"{count:,} games come"
        repeated = warning("repeated", f"{games} more than once, from different files")
        return [with_option(repeated, "unique", "leaves out the spare copies")] if count else []
