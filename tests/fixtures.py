"""Sigma files for the tests. The raw builders follow docs/format.md, and use no code of ours."""

import io
import json
import random
import struct
from dataclasses import asdict

import chess

import sigmaconv
from sigmaconv import Collection, Game, Move
from tests.corpus import ROOT, corpus

TUTORIAL = ROOT / "samples" / "tutorial.gc5"

# 1. e4 e5 2. Nf3 Nc6, as index and code: 12 and 1, 4 and 1, 6 and 7, 9 and 2.
OPEN_GAME = bytes.fromhex("c516f280")
OPEN_GAME_SAN = ["e4", "e5", "Nf3", "Nc6"]


def roman(text):
    return text.encode("mac_roman") if isinstance(text, str) else text


def block(body):
    return struct.pack(">H", len(body) + 2) + body


def field(tag, value):
    return struct.pack(">H", tag << 10 | len(roman(value)) + 2) + roman(value)


def note(ply, text=None, glyph=None):
    head = struct.pack(">H", (glyph is not None) << 15 | (text is not None) << 14 | ply)
    head += bytes([glyph]) if glyph is not None else b""
    return head + (struct.pack(">H", len(roman(text))) + roman(text) if text is not None else b"")


def record(white="Tal", *notes, bits=OPEN_GAME, plies=4, fields=b""):
    info = block(field(1, white) + field(2, "Smyslov") + fields)
    return (
        info + block(struct.pack(">H", plies) + bits) + (block(b"".join(notes)) if notes else b"")
    )


def collection(*records, title="Mine", listed=None, count=None):
    """`listed` has the indices of the records that the map lists; by default, all."""
    listed = range(len(records)) if listed is None else listed
    start = 1160 + 8 * len(listed)
    positions = [start + sum(map(len, records[:index])) for index in range(len(records))]
    end = start + sum(map(len, records))
    count = len(listed) if count is None else count
    header = struct.pack(
        ">H51s51s1001s3xIII20x5I",
        0x500,
        roman(title),
        b"",
        b"",
        0,
        count,
        0,
        1160,
        start,
        start,
        end,
        end,
    )
    entries = (struct.pack(">IH2x", positions[index], len(records[index])) for index in listed)
    return header + b"".join(entries) + b"".join(records)


def extents(data):
    """The position and size of each game of a collection."""
    [count] = struct.unpack_from(">I", data, 1112)
    return [struct.unpack_from(">IH", data, 1160 + 8 * index) for index in range(count)]


def overwritten(data, offset, new):
    return (data[:offset] + new + data[offset + len(new) :])[: len(data)]


def random_moves(seed, plies, fen=chess.STARTING_FEN):
    """Legal moves with python-chess's SAN, leaning toward the rare kinds."""
    rng, board, moves = random.Random(seed), chess.Board(fen), []
    while len(moves) < plies and (legal := list(board.legal_moves)):
        rare = [m for m in legal if board.is_castling(m) or board.is_en_passant(m) or m.promotion]
        move = rng.choice(rare if rare and rng.random() < 0.5 else legal)
        moves.append(Move(move.uci(), board.san_and_push(move)))
    return tuple(moves)


def game_of(sans, fen=None, comments=(), **fields):
    board, comments = chess.Board(fen or chess.STARTING_FEN), dict(comments)
    moves = [
        Move(board.push_san(san).uci(), san, comment=comments.get(ply, ""))
        for ply, san in enumerate(sans.split(), start=1)
    ]
    return Game(moves=tuple(moves), fen=fen, **fields)


def gc5(games, **header):
    stream = io.BytesIO()
    sigmaconv.write(Collection(games, **header), stream, "gc5", strict=True)
    return stream.getvalue()


def sans(game):
    return [move.san for move in game.moves]


def codes(thing):
    return [problem.code for problem in thing.problems]


def expected(name):
    return json.loads(corpus(name).with_suffix(".expected.json").read_text(encoding="utf-8"))


def as_expected(game):
    """A game, or our JSON of one, in the form of the corpus's expected files."""
    game = dict(game) if isinstance(game, dict) else asdict(game)
    moves = game.pop("moves")
    notes = list(enumerate([game, *moves]))
    return {
        **{
            k: v
            for k, v in game.items()
            if k not in ("number", "comment", "nag", "status", "deleted", "problems")
        },
        "uci": [move["uci"] for move in moves],
        "san": [move["san"] for move in moves],
        "glyphs": {str(ply): each["nag"] for ply, each in notes if each.get("nag")},
        "comments": {str(ply): each["comment"] for ply, each in notes if each.get("comment")},
    }
