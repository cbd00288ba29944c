"""The one walk through a game: its text, moves and diagrams, in reading order."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import ClassVar, NamedTuple

from sigmaconv.exporters.base import Options, remarks
from sigmaconv.exporters.book.text import glyph, one_line, paragraphs, written
from sigmaconv.model.game import Game, is_diagram_marker, numbered
from sigmaconv.moves.follower import Follower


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


class _Boards:
    """A game's diagrams, asked for in order. Its moves are followed only as far as the last."""

    def __init__(self, game: Game) -> None:
        self._moves, self._board, self._played = game.moves, Follower(game.fen), 0
        self.first_ply = self._board.ply

    def fen_after(self, ply: int) -> str:
        for move in self._moves[self._played : ply]:
            self._board.play(move.uci)
        self._played = ply
        return self._board.fen()


class _Place(NamedTuple):
    """Where the walk stands."""

    ply: int
    boards: _Boards
    caption: str

    def diagram(self, *, automatic: bool = False) -> Diagram:
        return Diagram(self.ply, self.boards.fen_after(self.ply), self.caption, automatic)


def walk(game: Game, options: Options, *, final_board: bool = False) -> list[Block]:
    """The game's page. With `final_board`, the last move gets a diagram if it has none."""
    boards = _Boards(game)
    blocks: list[Block] = [Remark(one_line(remark)) for remark in remarks(game)]
    blocks += _before_the_moves(game, boards)
    result = "" if game.result == "*" else game.result
    texts, start = written(game.moves, options), 0
    for ply, move in enumerate(game.moves, start=1):
        is_last = ply == len(texts)
        if not (move.comment or is_last):
            continue
        place = _Place(ply, boards, f"After {numbered(boards.first_ply + ply - 1, texts[ply - 1])}")
        notes = list(_comment(move.comment, place))
        if is_last and final_board and not _has_diagram(notes):
            notes.append(place.diagram(automatic=True))
        if notes or is_last:
            run = _with_numbers(texts[start:ply], boards.first_ply + start)
            blocks += [Run(run, result if is_last else ""), *notes]
            start = ply
    if result and not game.moves:
        blocks.append(Run((), result))
    return blocks


def _with_numbers(texts: list[str], first_ply: int) -> tuple[str, ...]:
    """White's moves are numbered, and Black's only at the start."""
    return tuple(
        [
            text if ply % 2 and ply != first_ply else numbered(ply, text)
            for ply, text in enumerate(texts, first_ply)
        ]
    )


def _before_the_moves(game: Game, boards: _Boards) -> list[Block]:
    # Damage can take the set-up along with the moves, and the usual start would then be a guess.
    position_is_known = game.status in ("ok", "recovered") or game.fen or game.moves
    caption = f"{'Black' if boards.first_ply % 2 else 'White'} to move" if game.fen else ""
    place = _Place(0, boards, caption) if position_is_known else None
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
