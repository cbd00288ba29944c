"""The one walk through a game: its text, moves and diagrams, in reading order."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import ClassVar, NamedTuple

import chess

from sigmaconv.exporters.base import Options, remarks
from sigmaconv.exporters.book.text import glyph, one_line, paragraphs, written
from sigmaconv.model.game import Game, is_diagram_marker


@dataclass(frozen=True, slots=True)
class Paragraph:
    """The author's words."""

    kind: ClassVar[str] = "paragraph"
    text: str


@dataclass(frozen=True, slots=True)
class Remark:
    """Our words, to be set apart from the author's."""

    kind: ClassVar[str] = "remark"
    text: str


@dataclass(frozen=True, slots=True)
class Run:
    """Moves with nothing between them, each with its number where it needs one."""

    kind: ClassVar[str] = "run"
    moves: tuple[str, ...]
    result: str = ""

    @property
    def text(self) -> str:
        return " ".join([*self.moves, self.result]).strip()


@dataclass(frozen=True, slots=True)
class Diagram:
    kind: ClassVar[str] = "diagram"
    ply: int
    fen: str
    caption: str
    automatic: bool = False
    """Whether no marker asked for it."""


Block = Paragraph | Remark | Run | Diagram


class _Place(NamedTuple):
    """Where the walk stands. The board moves on with it."""

    ply: int
    board: chess.Board
    caption: str

    def diagram(self, *, automatic: bool = False) -> Diagram:
        return Diagram(self.ply, self.board.fen(en_passant="fen"), self.caption, automatic)


def walk(game: Game, options: Options, *, final_board: bool = False) -> list[Block]:
    """The game's page. With `final_board`, the last move gets a diagram if it has none."""
    board = game.board(0)
    blocks: list[Block] = [Remark(one_line(remark)) for remark in remarks(game)]
    blocks += _before_the_moves(game, board)
    result = "" if game.result == "*" else game.result
    run: list[str] = []
    for ply, move in enumerate(game.moves, start=1):
        text = written(move, options)
        numbered = f"{board.fullmove_number}{'.' if board.turn else '...'} {text}"
        run.append(numbered if board.turn == chess.WHITE or not run else text)
        board.push(chess.Move.from_uci(move.uci))
        place, is_last = _Place(ply, board, f"After {numbered}"), ply == len(game.moves)
        notes = list(_comment(move.comment, place)) if move.comment else []
        if is_last and final_board and not _has_diagram(notes):
            notes.append(place.diagram(automatic=True))
        if notes or is_last:
            blocks += [Run(tuple(run), result if is_last else ""), *notes]
            run = []
    if result and not game.moves:
        blocks.append(Run((), result))
    return blocks


def _before_the_moves(game: Game, board: chess.Board) -> list[Block]:
    # Damage can take the set-up along with the moves, and the usual start would then be a guess.
    position_is_known = game.status in ("ok", "recovered") or game.fen or game.moves
    caption = f"{chess.COLOR_NAMES[board.turn].title()} to move" if game.fen else ""
    place = _Place(0, board, caption) if position_is_known else None
    blocks = list(_comment(game.comment, place))
    # Sigma showed a board beside the text, so authors wrote "in the diagram" without a marker.
    wants_board = game.fen or (blocks and not game.moves)
    if place and wants_board and not _has_diagram(blocks):
        blocks.insert(0, place.diagram(automatic=True))
    if game.nag:
        blocks.append(Remark(f"Marked {glyph(game.nag).strip()} before the first move."))
    return blocks


def _comment(comment: str, place: _Place | None) -> Iterator[Block]:
    for are_markers, lines in groupby(comment.split("\n"), key=is_diagram_marker):
        if not are_markers:
            yield from map(Paragraph, paragraphs("\n".join(lines)))
        elif place:
            yield from (place.diagram() for _ in lines)
        else:
            yield Remark("A diagram stood here; its position is lost.")


def _has_diagram(blocks: list[Block]) -> bool:
    return any(isinstance(block, Diagram) for block in blocks)
