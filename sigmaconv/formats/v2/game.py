"""A game of Sigma Chess 2 or earlier. It holds no result or castling rights."""

from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

import chess

from sigmaconv.formats.common.draft import Draft
from sigmaconv.formats.common.fields import TEXT, parse
from sigmaconv.formats.common.holes import FILL_BYTES, is_padding
from sigmaconv.formats.common.records import RawRecord
from sigmaconv.formats.v2 import schema as v2
from sigmaconv.formats.v4 import schema as v4
from sigmaconv.model import formats
from sigmaconv.model.contents import Contents, Decoded
from sigmaconv.model.errors import FormatError
from sigmaconv.model.game import Game, Move
from sigmaconv.model.macfile import Data, MacFile
from sigmaconv.moves.packed import attempt, play
from sigmaconv.moves.positions import ALL_CASTLING, from_0x88, pieces_of, setup_fen

_LONGEST_FILE = 1 << 16
_SEVERAL_PLIES = 4
_FILLER = FILL_BYTES.replace(b"\xff", b"")  # That one is Sigma's own end mark.


class _Stored(NamedTuple):
    """A move or the end mark, as it is stored."""

    at: int
    end: int
    fields: Any
    """None for the end mark, and for a move that is cut off."""
    comment: bytes = b""
    is_mark: bool = False


def is_game(file: MacFile) -> bool:
    """Look for a legal move and an end mark, or several legal moves before any damage."""
    data = file.data[:_LONGEST_FILE]
    game = _decode(data, plies=_SEVERAL_PLIES)
    plies = len(game.moves) if game else 0
    if plies in (0, _SEVERAL_PLIES):
        return bool(plies)
    return next(islice(_stored_moves(data), plies, None)).is_mark


def game_size(file: MacFile) -> int:
    """Return the size up to its end mark, whether or not the moves before that are legal."""
    end = moves_end(file.data)
    return len(file.data) if is_padding(file.data, end) else end


def moves_end(data: Data) -> int:
    """Return where the end mark ends, or else the data."""
    stored = _stored_moves(data[:_LONGEST_FILE]) if data[:1] in v2.LAYOUTS else ()
    mark = next((each for each in stored if each.is_mark), None)
    if mark is None:
        return len(data)
    # Sigma 6 writes a whole move, with the mark as both its squares; but one byte would do.
    is_whole = data[mark.at + 1 : mark.at + 2] == data[mark.at : mark.at + 1]
    return min(mark.end, len(data)) if is_whole or is_padding(data, mark.end) else mark.at + 1


def read_game(file: MacFile, letters: bytes) -> Contents:
    game = _decode(file.data[:_LONGEST_FILE], letters=letters)
    if game is None:
        raise FormatError("a Sigma Chess 2 game by its type code, but its start is destroyed")
    return Contents(formats.GAM, Decoded([game]))


def _decode(data: bytes, plies: int | None = None, letters: bytes = b"") -> Game | None:
    """The game, or only its first `plies`."""
    if data[:1] not in v2.LAYOUTS:
        return None
    head = parse(v2.LAYOUTS[data[:1]][0], data)
    if head is None:
        return None
    fen = None
    if head.has_setup:
        fen = _fen(head.position, next(_stored_moves(data)).fields)
        if fen is None:
            return None
    draft = Draft(RawRecord(1, 0, len(data), data, letters=letters))
    draft.start_from(fen)
    for name in "white", "black":
        if head.get(name):
            draft.fields[name] = draft.text(head[name], f"the tag {name}", 0)
    return draft.finish(tuple(islice(_read_moves(data, draft), plies)))


def _stored_moves(data: bytes) -> Iterator[_Stored]:
    """Yield the moves up to the end mark or the end of the data, and so always at least one."""
    head_schema, move_schema = v2.LAYOUTS[data[:1]]
    at, size = head_schema.sizeof(), move_schema.sizeof()
    while True:
        is_mark = at < len(data) and bool(data[at] & v2.OFF_BOARD)
        end, comment = at + size, b""
        if move_schema is v2.LONG_MOVE and (found := v2.COMMENT.match(data, end - 1)):
            end, comment = found.end(), found[1]
        fields = None if is_mark else parse(move_schema, data[at : at + size])
        yield _Stored(at, end, fields, comment, is_mark)
        if fields is None:
            return
        at = end


def _read_moves(data: bytes, draft: Draft) -> Iterator[Move]:
    board = chess.Board(draft.fields.get("fen", chess.STARTING_FEN))
    for ply, stored in enumerate(_stored_moves(data)):
        move = play(board, _move(stored.fields)) if stored.fields else None
        # Any byte off the board is an end mark, so damage can make one, and so can filler.
        is_end = stored.is_mark and data[stored.at] not in _FILLER and is_padding(data, stored.end)
        if stored.comment and (move or is_end):
            draft.annotate(ply, None, TEXT.parse(stored.comment), stored.at)
        if move:
            yield move
            continue
        if stored.fields and (origin := from_0x88(stored.fields.origin)) is not None:
            words = attempt(board, origin, from_0x88(stored.fields.target))
            draft.lose_moves(ply, f"is not legal: {words}", stored.at)
        elif not stored.is_mark:
            draft.lose_moves(ply, "is cut off", stored.at)
        elif not is_end:
            message = f"its end after ply {ply} may be damage, with more moves lost"
            draft.lose("bad_move", message, stored.at)
        return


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
