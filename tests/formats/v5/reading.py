"""Reading one record, as the only game of a collection."""

import sigmaconv
from tests.fixtures.v5 import collection


def only(record, missing=0):
    """`missing` is how many bytes are cut off the end of the file."""
    data = collection(record)
    [game] = sigmaconv.read(data[: len(data) - missing])
    return game


def comments(game):
    """The texts, by ply."""
    return {ply: each.comment for ply, each in enumerate([game, *game.moves]) if each.comment}
