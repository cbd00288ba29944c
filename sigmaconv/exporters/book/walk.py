"""The one walk through a game: its text, moves and diagrams, in reading order."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from typing import ClassVar, NamedTuple

from sigmaconv.exporters.base import remarks
from sigmaconv.exporters.book.text import glyph, one_line, visible, written
from sigmaconv.exporters.options import Options
from sigmaconv.model.comments import is_diagram_marker
from sigmaconv.model.game import Game, numbered, score_of
from sigmaconv.moves.follower import Follower
from sigmaconv.sidelines.letters import with_figurines


class Span(NamedTuple):
    """Where a text holds a move of a variation. A game's variations are numbered from 1."""

    start: int
    end: int
    line: int


@dataclass(frozen=True, slots=True)
class Paragraph:
    """The author's words."""

    kind: ClassVar[str] = "paragraph"
    text: str
    spans: tuple[Span, ...] = ()

    def pieces(self) -> Iterator[tuple[str, int]]:
        """The whole text: each move with the number of its variation, and the rest with 0."""
        done = 0
        for start, end, line in self.spans:
            yield self.text[done:start], 0
            yield self.text[start:end], line
            done = end
        yield self.text[done:], 0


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
    """Whether this is a starting board that neither the author nor the user asked for."""


Block = Paragraph | Remark | Run | Diagram


class _Diagrams:
    """A game's diagrams, asked for in order. Its moves are followed only as far as the last."""

    def __init__(self, game: Game) -> None:
        self._moves, self._board, self._played = game.moves, Follower(game.fen), 0
        self.first_ply = self._board.ply

    def after(self, ply: int, caption: str, *, automatic: bool = False) -> Diagram:
        for move in self._moves[self._played : ply]:
            self._board.play(move.uci)
        self._played = ply
        return Diagram(ply, self._board.fen(), caption, automatic)


def walk(
    game: Game,
    options: Options,
    letters: tuple[str, ...] = (),
    spans: Mapping[int, Sequence[Span]] | None = None,
) -> list[Block]:
    """Return the game's page. Its comments use `letters`; `spans` are their moves, by ply."""
    diagrams, spans, score = _Diagrams(game), spans or {}, score_of(game)
    said = with_figurines(score, letters) if options.notation == "figurine" else score.comments
    blocks: list[Block] = [Remark(one_line(remark)) for remark in remarks(game)]
    blocks += _before_the_moves(game, said[0], diagrams, spans.get(0, ()))
    result = "" if game.result == "*" else game.result
    texts, start = written(game.moves, options), 0
    for ply, comment in enumerate(said[1:], start=1):
        is_last = ply == len(texts)
        if not (comment or is_last):
            continue
        caption = f"After {numbered(diagrams.first_ply + ply - 1, texts[ply - 1])}"
        draw = partial(diagrams.after, ply, caption)
        notes = list(_comment(comment, draw, spans.get(ply, ())))
        if options.add_diagrams == "comments" and notes and not _has_diagram(notes):
            notes.insert(0, draw())
        if options.add_diagrams == "final" and is_last and not _has_diagram(notes):
            notes.append(draw())
        if notes or is_last:
            run = _with_numbers(texts[start:ply], diagrams.first_ply + start)
            blocks += [Run(run, result if is_last else ""), *notes]
            start = ply
    if result and not game.moves:
        blocks.append(Run((), result))
    return blocks


def _with_numbers(texts: list[str], first_ply: int) -> tuple[str, ...]:
    """Number White's moves, and Black's only at the start."""
    return tuple(
        [
            text if ply % 2 and ply != first_ply else numbered(ply, text)
            for ply, text in enumerate(texts, first_ply)
        ]
    )


def position_is_known(game: Game) -> bool:
    """Return whether the start is known: damage can take a set-up along with the moves."""
    return game.status in ("ok", "recovered") or bool(game.fen or game.moves)


def _before_the_moves(
    game: Game, text: str, diagrams: _Diagrams, spans: Sequence[Span]
) -> list[Block]:
    caption = f"{'Black' if diagrams.first_ply % 2 else 'White'} to move" if game.fen else ""
    draw = partial(diagrams.after, 0, caption) if position_is_known(game) else None
    blocks = list(_comment(text, draw, spans))
    # Sigma showed a board beside the text, so authors wrote "in the diagram" without a marker.
    wants_board = game.fen or (blocks and not game.moves)
    if draw and wants_board and not _has_diagram(blocks):
        blocks.insert(0, draw(automatic=True))
    if game.nag:
        blocks.append(Remark(f"Marked {glyph(game.nag).strip()} before the first move."))
    return blocks


def _comment(
    comment: str, draw: Callable[[], Diagram] | None, spans: Sequence[Span]
) -> Iterator[Block]:
    start, waiting = 0, deque(sorted(spans))
    for kind, group in groupby(visible(comment).split("\n"), key=_kind_of_line):
        lines = list(group)
        text = "\n".join(lines)
        if kind == "text":
            yield Paragraph(text, tuple(_take_spans(waiting, start, start + len(text))))
        elif kind == "marker" and draw:
            yield from (draw() for _ in lines)
        elif kind == "marker":
            yield Remark("A diagram stood here; its position is lost.")
        start += len(text) + 1


def _kind_of_line(line: str) -> str:
    return "marker" if is_diagram_marker(line) else "text" if line.strip() else "blank"


def _take_spans(waiting: deque[Span], start: int, end: int) -> Iterator[Span]:
    """Yield the spans of the paragraph from `start` to `end`, counted from its own start."""
    while waiting and waiting[0].start < end:
        span = waiting.popleft()
        yield Span(span.start - start, span.end - start, span.line)


def _has_diagram(blocks: list[Block]) -> bool:
    return any(isinstance(block, Diagram) for block in blocks)
