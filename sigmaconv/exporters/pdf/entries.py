"""A game's page of the book, as the plain data that the template reads."""

import re
from collections.abc import Iterable, Sequence
from itertools import takewhile

from sigmaconv.exporters.book.heading import Heading
from sigmaconv.exporters.book.walk import Block, Diagram, Paragraph, Remark, Run
from sigmaconv.model.game import Game

Data = dict[str, object]

RESULTS = {"1-0": "1–0", "0-1": "0–1", "1/2-1/2": "½–½"}

_HEADING_FIELDS = "number", "title", "players", "sides", "info", "marks", "kind", "page_break"
_NO_BREAK_SPACE = "\xa0"
_SPACE_AFTER_MOVE_NUMBER = re.compile(r"(?<=[\d.]\.) (?=[\w♔-♘]{0,3}[a-h][1-8]|O-O)")


def heading_data(heading: Heading, depth: int) -> Data:
    """Return an entry whose blocks are a collection's description, if it is one."""
    fields = {name: getattr(heading, name) for name in _HEADING_FIELDS}
    fields["plain_title"] = heading.without_number().title
    return {**fields, "depth": depth, **game_data(map(Paragraph, heading.description))}


def game_data(blocks: Iterable[Block]) -> Data:
    return {"blocks": [_block_data(block) for block in blocks]}


def exercise_data(game: Game, heading: Heading, blocks: Sequence[Block]) -> Data:
    """Part the text that sets the task from all that could give the solution away."""
    opening = list(takewhile(lambda block: not isinstance(block, Run), blocks))
    remarks = [block for block in opening if isinstance(block, Remark)]
    remarks += [] if game.moves else [Remark("The file has no moves for this position.")]
    return {
        # The game's number in its collection would be at odds with that of the exercise.
        "title": heading.plain_title,
        "info": heading.without_number().info,
        "fen": game.fen,
        "task": [_block_data(block) for block in opening if isinstance(block, Paragraph)],
        **game_data([*remarks, *blocks[len(opening) :]]),
    }


def _block_data(block: Block) -> Data:
    match block:
        case Paragraph() | Remark():
            text = _SPACE_AFTER_MOVE_NUMBER.sub(_NO_BREAK_SPACE, block.text.expandtabs(4))
            return {"kind": block.kind, "text": text}
        case Run():
            moves = " ".join(move.replace(" ", _NO_BREAK_SPACE) for move in block.moves)
            text = f"{moves}{_NO_BREAK_SPACE}{RESULTS.get(block.result, '')}"
            return {"kind": block.kind, "text": text.strip()}
        case Diagram():
            return {"kind": block.kind, "fen": block.fen, "text": block.caption}
