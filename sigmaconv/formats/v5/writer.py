"""Model in, version 5 bytes out. What Sigma could not hold is reported as a loss."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import accumulate
from typing import Any

import chess
from construct import ConstructError, GreedyBytes, Prefixed

from sigmaconv.formats.common.fields import ENCODING, NO_ELO, RESULT_CODES
from sigmaconv.formats.v5 import schema as v5
from sigmaconv.model.errors import FormatError
from sigmaconv.model.game import HEADER_TEXTS, Game, Header, Result
from sigmaconv.model.problems import Problem, loss, warning
from sigmaconv.model.text import fitted, with_newlines
from sigmaconv.moves import codes, packed
from sigmaconv.moves.follower import Follower
from sigmaconv.moves.positions import castling_flags, to_0x88

_SPARE_ENTRIES = 10  # As in a new collection of Sigma's own.
_MAX_OF_A_KIND = 15  # Pawns, or other pieces: each count has four bits.
_BLOCK = Prefixed(v5.BLOCK_SIZE, GreedyBytes, includelength=True)


def header_and_map(
    header: Header, sizes: Sequence[int], results: Mapping[Result, int], problems: list[Problem]
) -> Iterator[bytes]:
    """What comes before records of these sizes, which follow each other without a gap."""
    offsets = _offsets(len(sizes), sum(sizes))
    if offsets["file_size"] >= v5.MAX_FILE_BYTES:
        raise FormatError("a Sigma Chess collection cannot pass 2 GB; split it into parts")
    by_code = {RESULT_CODES[result]: count for result, count in results.items()}
    yield v5.HEADER.build(
        {name: _text(getattr(header, name), name, problems) for name in HEADER_TEXTS}
        | {
            "version": v5.VERSION,
            "flags": {"publishing": header.publishing},
            "result_counts": [by_code.get(code, 0) for code in range(5)],
            **offsets,
        }
    )
    start = offsets["records_start"]
    for position, size in zip(accumulate(sizes, initial=start), sizes, strict=False):
        yield v5.MAP_ENTRY.build({"position": position, "size": size})
    yield bytes(_SPARE_ENTRIES * v5.MAP_ENTRY.sizeof())


def is_our_header(start: bytes) -> bool:
    """Sigma grows its map and its file in steps, and leaves memory in the header's padding."""
    try:
        header = v5.HEADER.parse(start)
        ours = v5.HEADER.build({**header, **_offsets(header.game_count, header.game_bytes)})
    except ConstructError:
        return False
    return start.startswith(ours)


def _offsets(games: int, game_bytes: int) -> dict[str, int]:
    start = v5.HEADER.sizeof() + (games + _SPARE_ENTRIES) * v5.MAP_ENTRY.sizeof()
    return {
        "game_count": games,
        "game_bytes": game_bytes,
        "map_start": v5.HEADER.sizeof(),
        **dict.fromkeys(["map_end", "records_start"], start),
        **dict.fromkeys(["records_end", "file_size"], start + game_bytes),
    }


def record(game: Game, problems: list[Problem]) -> bytes:
    """One game, which is also a whole `∑GM5` file. It is what `RECORD` builds, part by part."""
    bare = _BLOCK.build(b"".join(_fields(game, problems))) + _BLOCK.build(_moves(game, problems))
    room = v5.MAX_RECORD_BYTES - len(bare) - v5.BLOCK_SIZE.sizeof()
    annotations = b"".join(_annotations(game, room, problems))
    return bare + _BLOCK.build(annotations) if annotations else bare


def _text(text: str, field: str, problems: list[Problem], where: str = "") -> str:
    text, lacking = fitted(with_newlines(text).replace("\n", "\r"), ENCODING)
    if lacking or "\0" in text:
        shown = (lacking + "\0" * ("\0" in text))[:20]
        message = f"Sigma Chess lacks {shown!r} in the {field}{where}; wrote the nearest form"
        problems.append(loss("encoding", message))
    if len(text) > (most := v5.MAX_CHARACTERS[field]):
        message = f"the {field}{where} was cut from {len(text):,} to Sigma's {most:,} characters"
        problems.append(loss("too_long", message))
    return text.replace("\0", "?")[:most]


def _fields(game: Game, problems: list[Problem]) -> Iterator[bytes]:
    for tag, (name, _) in v5.FIELDS.items():
        if (value := _field_value(game, name, problems)) is not None:
            yield _field(tag, value) if name == "layout" else _recurring_field(tag, value)


def _field(tag: int, value: object) -> bytes:
    return v5.FIELD.build({"head": {"tag": tag}, "value": value})


_recurring_field = lru_cache(maxsize=1 << 16)(_field)


def _field_value(game: Game, name: str, problems: list[Problem]) -> Any:
    """None for a value that is left out."""
    if name == "layout":
        flags = {"hide_info": not game.include_info, "page_break": game.page_break}
        if not (game.heading or game.heading_type != "none" or any(flags.values())):
            return None
        heading = _text(game.heading, "heading", problems)
        return {"flags": flags | {"heading_type": game.heading_type}, "heading": heading}
    value = getattr(game, name)
    if name == "result":
        return None if value == "*" else value
    if isinstance(value, str):
        return (value and _text(value, name, problems)) or None
    if value is not None and (value == NO_ELO or not -(1 << 15) <= value < 1 << 15):
        problems.append(loss("too_long", f"Sigma Chess cannot hold the rating {value}"))
        return None
    return value


def _moves(game: Game, problems: list[Problem]) -> bytes:
    plies = min(len(game.moves), v5.MAX_PLIES)
    start = _setup_start(game, plies, problems) if game.fen else _normal_start(plies)
    if plies < len(game.moves):
        message = f"cut from {len(game.moves):,} to Sigma's {plies} plies, with the later comments"
        problems.append(loss("too_long", message))
    return start + packed.encode(Follower(game.fen), [move.uci for move in game.moves[:plies]])


@cache
def _normal_start(plies: int) -> bytes:
    """What comes before the bits in the move block of a game with no set-up."""
    head = {"has_setup": False, "black_first": False, "castling": 0, "plies": plies}
    return v5.MOVES.build({"head": head, "setup": None, "bits": b""})


def _setup_start(game: Game, plies: int, problems: list[Problem]) -> bytes:
    board = game.board(0)
    head = {"has_setup": True, "black_first": not board.turn, "castling": castling_flags(board)}
    setup = _setup(game, board, problems)
    return v5.MOVES.build({"head": head | {"plies": plies}, "setup": setup, "bits": b""})


def _setup(game: Game, board: chess.Board, problems: list[Problem]) -> dict[str, Any]:
    kings, armies = [], []
    for color in chess.WHITE, chess.BLACK:
        own = sorted((s, p.piece_type) for s, p in board.piece_map().items() if p.color == color)
        pawns = [to_0x88(square) for square, kind in own if kind == chess.PAWN]
        pieces = [
            {"kind": codes.PROMOTIONS.index(kind), "square": square}
            for square, kind in own
            if kind in codes.PROMOTIONS
        ]
        king = [to_0x88(square) for square, kind in own if kind == chess.KING]
        if len(king) > 1 or max(len(pawns), len(pieces)) > _MAX_OF_A_KIND:
            raise FormatError(
                f"game {game.number}: Sigma Chess cannot hold so many pieces or kings"
            )
        side = chess.COLOR_NAMES[color].title()
        if not king:
            problems.append(_overrun(f"{side} has no king"))
        if len(own) > v5.MAX_SHOWN_PIECES:
            problems.append(_overrun(f"{side} has more than {v5.MAX_SHOWN_PIECES} pieces"))
        kings.append(king[0] if king else v5.NO_KING)
        armies.append({"pawns": pawns, "pieces": pieces})
    clock, number = min(board.halfmove_clock, 127), min(board.fullmove_number, 511)
    if (clock, number) != (board.halfmove_clock, board.fullmove_number):
        problems.append(loss("too_long", "its halfmove clock or move number was lowered to fit"))
    if board.ep_square is not None and board.ep_square // 8 != (5 if board.turn else 2):
        message = "Sigma Chess cannot hold an en-passant square on that rank; it is left out"
        problems.append(loss("impossible_position", message))
        board.ep_square = None
    return {
        "clocks": {"halfmove_clock": clock, "move_number": number},
        "en_passant_file": v5.NO_EN_PASSANT if board.ep_square is None else board.ep_square % 8,
        "kings": kings,
        "armies": armies,
    }


def _annotations(game: Game, room: int, problems: list[Problem]) -> Iterator[bytes]:
    moves = enumerate(game.moves[: v5.MAX_PLIES], start=1)
    written = [(0, game.nag, game.comment)] if game.nag or game.comment else []
    written += [(ply, move.nag, move.comment) for ply, move in moves if move.nag or move.comment]
    room -= sum(2 + bool(nag) + 2 * bool(text) for _, nag, text in written)
    cut_at = []
    for ply, nag, comment in written:
        text = _text(comment, "comment", problems, f" at ply {ply}")
        if len(text) > room:
            text = text[:room]
            cut_at.append(ply)
        room -= len(text)
        if len(text) > v5.MAX_SHOWN_CHARACTERS or text.count("\r") >= v5.MAX_SHOWN_LINES:
            limits = f"{v5.MAX_SHOWN_CHARACTERS:,} characters or {v5.MAX_SHOWN_LINES:,} lines"
            problems.append(_overrun(f"the comment at ply {ply} has more than {limits}"))
        if nag or text:
            head = {"has_glyph": bool(nag), "has_text": bool(text), "reserved": 0, "ply": ply}
            yield v5.ANNOTATION.build({"head": head, "glyph": nag, "text": text})
    if cut_at:
        message = f"its comments were cut from ply {cut_at[0]} on, to fit Sigma's longest record"
        problems.append(loss("too_long", message))


def _overrun(what: str) -> Problem:
    return warning("sigma_overrun", f"{what}; saved as it is, but Sigma Chess may crash showing it")
