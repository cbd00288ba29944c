"""A game of Sigma Chess 2 or earlier. It holds no result, castling rights or text."""

from typing import Any

import chess
from construct import Struct

from sigmaconv.formats.common.draft import Draft
from sigmaconv.formats.common.fields import parse
from sigmaconv.formats.common.holes import FILLER
from sigmaconv.formats.common.records import RawRecord
from sigmaconv.formats.v2 import schema as v2
from sigmaconv.formats.v4 import schema as v4
from sigmaconv.model.contents import Contents, Decoded
from sigmaconv.model.errors import FormatError
from sigmaconv.model.game import Game, Move
from sigmaconv.model.macfile import MacFile
from sigmaconv.moves.packed import play
from sigmaconv.moves.positions import ALL_CASTLING, from_0x88, pieces_of, setup_fen

_LONGEST_FILE = 1 << 16
_SEVERAL_PLIES = 4


def is_game(file: MacFile) -> bool:
    """A legal move and an end mark, or several legal moves before the damage."""
    game = _decode(file.data[:]) if len(file.data) <= _LONGEST_FILE else None
    return game is not None and len(game.moves) >= (1 if game.status == "ok" else _SEVERAL_PLIES)


def read_game(file: MacFile, include_deleted: bool) -> Contents:
    game = _decode(file.data[:_LONGEST_FILE])
    if game is None:
        raise FormatError("a Sigma Chess 2 game by its type code, but its start is destroyed")
    return Contents("gam", Decoded([game]))


def _decode(data: bytes) -> Game | None:
    if data[:1] not in v2.LAYOUTS:
        return None
    head_schema, move_schema = v2.LAYOUTS[data[:1]]
    head = parse(head_schema, data)
    if head is None:
        return None
    start, size = head_schema.sizeof(), move_schema.sizeof()
    fen = None
    if head.has_setup:
        fen = _fen(head.position, parse(move_schema, data[start : start + size]))
        if fen is None:
            return None
    draft = Draft(RawRecord(1, 0, len(data), data))
    draft.start_from(fen)
    for name in "white", "black":
        if head.get(name):
            draft.fields[name] = draft.text(head[name], f"the tag {name}", 0)
    return draft.finish(_read_moves(data, start, move_schema, draft))


def _read_moves(data: bytes, start: int, move_schema: Struct, draft: Draft) -> tuple[Move, ...]:
    board, size = chess.Board(draft.fields.get("fen", chess.STARTING_FEN)), move_schema.sizeof()
    moves: list[Move] = []
    for at in range(start, len(data) + 1, size):
        if at < len(data) and data[at] & v2.OFF_BOARD:
            # Any byte off the board is an end mark, so damage can make one.
            following = parse(move_schema, data[at + size : at + 2 * size])
            if FILLER.match(data, at) or (following and _move(following)):
                draft.lose_moves(len(moves), "is destroyed", at)
            break
        stored = parse(move_schema, data[at : at + size])
        if not (move := play(board, _move(stored)) if stored else None):
            draft.lose_moves(len(moves), "is not legal" if stored else "is cut off", at)
            break
        moves.append(move)
    return tuple(moves)


def _fen(position: Any, first_move: Any) -> str | None:
    pieces = pieces_of(position.board, v4.BLACK)
    kings = [piece.color for piece in (pieces or {}).values() if piece.piece_type == chess.KING]
    if not pieces or sorted(kings) != [False, True] or position.side_to_move not in (0, v4.BLACK):
        return None
    # The file has no en-passant square, but a first move that captures so proves one.
    takes_en_passant = first_move and first_move.kind == v2.EN_PASSANT
    return setup_fen(
        pieces,
        black_first=position.side_to_move == v4.BLACK,
        castling=ALL_CASTLING,
        en_passant=from_0x88(first_move.target) if takes_en_passant else None,
    )


def _move(stored: Any) -> chess.Move | None:
    origin, target = from_0x88(stored.origin), from_0x88(stored.target)
    if origin is None or target is None:
        return None
    if stored.kind in (v2.PLAIN, v2.KINGSIDE, v2.QUEENSIDE, v2.EN_PASSANT):
        return chess.Move(origin, target)
    piece = stored.kind & ~v4.BLACK
    return chess.Move(origin, target, piece) if chess.KNIGHT <= piece <= chess.QUEEN else None
