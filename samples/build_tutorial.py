"""Build tutorial.gc5 from tutorial.toml, which explains its own layout."""

import re
import tomllib
from dataclasses import replace
from pathlib import Path
from typing import Any

import chess

import sigmaconv
from sigmaconv.sidelines.glyphs import GLYPHS

FOLDER = Path(__file__).parent
NAGS = {glyph: nag for nag, glyph in GLYPHS.items()}
MOVE = re.compile(r"([A-Za-z][^\s!?]*)([!?]*)")


def tutorial() -> sigmaconv.Collection:
    source = tomllib.loads((FOLDER / "tutorial.toml").read_text(encoding="utf-8"))
    return sigmaconv.Collection(
        [game(number, entry) for number, entry in enumerate(source["entry"], start=1)],
        title=source["title"],
        author=source["author"],
        description=unwrapped(source["description"]),
        publishing=True,
    )


def game(number: int, entry: dict[str, Any]) -> sigmaconv.Game:
    fields: dict[str, Any] = {"include_info": False} | entry
    board = chess.Board(entry.get("fen", chess.STARTING_FEN))
    moves: list[sigmaconv.Move] = []
    paragraphs_at: list[list[str]] = [[]]
    for paragraph in fields.pop("text", "").split("\n\n"):
        if not paragraph.startswith(">"):
            paragraphs_at[-1].append(unwrapped(paragraph))
            continue
        for san, glyph in MOVE.findall(paragraph):
            moves.append(sigmaconv.Move(board.push_san(san).uci(), san, NAGS.get(glyph)))
            paragraphs_at.append([])
    first, *later = ("\n\n".join(paragraphs) for paragraphs in paragraphs_at)
    commented = (replace(move, comment=text) for move, text in zip(moves, later, strict=True))
    return sigmaconv.Game(number=number, comment=first, moves=tuple(commented), **fields)


def unwrapped(paragraph: str) -> str:
    return re.sub(r"\n(?!•)", " ", paragraph.strip())


if __name__ == "__main__":
    sigmaconv.write(tutorial(), FOLDER / "tutorial.gc5")
