"""The screens that a book is read on, and what they show."""

import chess

import sigmaconv
from tests.fixtures.games import game_of, random_moves

DESKTOP = {"width": 1280, "height": 800}
PHONE = {"width": 320, "height": 640}
SIDEWAYS = {"width": 667, "height": 340}
SCREENS = {"desktop": DESKTOP, "phone": PHONE, "sideways": SIDEWAYS}

_IS_IN_VIEW = """element => [...element.getClientRects()].every(({left, top, right, bottom}) =>
    [[left + 3, top + 3], [right - 3, bottom - 3]].every(
        ([x, y]) => element.contains(document.elementFromPoint(x, y))))"""


def database(size):
    moves = [random_moves(seed, 2 + seed * 40) for seed in range(5)]
    return [
        sigmaconv.Game(number=n, white=f"Player {n}", moves=moves[n % 5])
        for n in range(1, size + 1)
    ]


def after(sans, fen=None):
    return game_of(sans, fen).board().board_fen()


def settle(page):
    """Waits until the page has done what follows a scroll."""
    page.wait_for_timeout(300)


def is_in_view(element):
    """Whether it is on the screen from corner to corner, with nothing over it."""
    return element.is_visible() and element.evaluate(_IS_IN_VIEW)


def position(page, number=1, *, flipped=False):
    """What is on a game's board, going by where each piece is drawn."""
    board = chess.BaseBoard.empty()
    drawn = page.locator(f"#game-{number} .player use[x]").evaluate_all(
        "uses => uses.map(use => [use.href.baseVal, use.x.baseVal.value, use.y.baseVal.value])"
    )
    for name, x, y in drawn:
        color, kind = name.removeprefix("#").split("-")
        square = chess.square(int(x) // 45, 7 - int(y) // 45)
        piece = chess.Piece(chess.PIECE_NAMES.index(kind), color == "white")
        board.set_piece_at(63 - square if flipped else square, piece)
    return board.board_fen()
