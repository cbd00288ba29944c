"""A version 3 or 4 record: its packets, and the game in them."""

import re
from collections.abc import Iterator, Sequence
from io import BytesIO
from typing import Any, NamedTuple

import chess
from construct import ConstructError, Struct

from sigmaconv.formats.common.draft import Draft
from sigmaconv.formats.common.fields import ENCODING, NO_ELO, TEXT, Memo, numbers, parse
from sigmaconv.formats.common.records import Extent, RawRecord, RecordFormat
from sigmaconv.formats.v4 import schema as v4
from sigmaconv.model.game import Game, Move
from sigmaconv.model.macfile import Data
from sigmaconv.moves.packed import attempt, play
from sigmaconv.moves.positions import from_0x88, pieces_of, setup_fen, unpack_game, unpack_move
from sigmaconv.moves.replay import replay_squares

LONGEST_RECORD = 1 << 24
KNOWN_HEAD = re.compile(rb"(?:%s)\x00" % b"|".join(v4.PACKETS))
_HEAD = v4.PACKET_HEAD.sizeof()
_RECORD_HEAD = v4.RECORD_HEAD.sizeof()
_MOVES_HEAD = Struct(*v4.MOVES.subcons[:-1])
_MOVES_AT = _MOVES_HEAD.sizeof()

_RECORD_HEADS = Memo(lambda data: parse(v4.RECORD_HEAD, data))
_PACKET_HEADS = Memo(v4.PACKET_HEAD.parse)
_MOVES_HEADS = Memo(lambda data: parse(_MOVES_HEAD, data))
_NORMAL_START = v4.START.build({"has_setup": 0, "position": None})


class Packet(NamedTuple):
    at: int
    data: bytes


Packets = dict[bytes, Packet]


def decode_records(records: Sequence[RawRecord]) -> Iterator[Game]:
    """Read each record up to its moves, replay the moves of all at once, and finish each game."""
    drafts = [Draft(raw) for raw in records]
    packets = [_read_tags(draft) for draft in drafts]
    replays = replay_squares([_squares(each) for each in packets])
    return map(_finish, drafts, packets, replays)


def decode_tags(raw: RawRecord) -> Game:
    draft = Draft(raw)
    _read_tags(draft)
    return draft.finish()


def scan(data: Data, start: int, end: int) -> Iterator[Extent]:
    """Find records by their magic number. One that runs into the next was partly overwritten."""
    position = data.find(v4.MAGIC, start, end)
    while position >= 0:
        following = data.find(v4.MAGIC, position + 1, end)
        limit = following if following >= 0 else end
        size = declared_size(data, position)
        if not size or (position + size > limit and limit < len(data)):
            size = min(limit - position, LONGEST_RECORD)
        if KNOWN_HEAD.search(data, position + 1, min(limit, position + size)):
            yield Extent(position, size)
        position = following


def declared_size(data: Data, position: int) -> int | None:
    head = _RECORD_HEADS[data[position : position + _RECORD_HEAD]]
    return head.size if head and _RECORD_HEAD < head.size <= LONGEST_RECORD else None


def size_adds_up(record: bytes, size: int | None = None) -> bool:
    """Return whether a record states its length or, if it is cut off, its full `size`."""
    size = len(record) if size is None else size
    return declared_size(record, 0) in (size, size - 1)


def is_annotated(record: bytes) -> bool:
    return b"ann " in record


RECORD_FORMAT = RecordFormat(decode_records, decode_tags, scan, size_adds_up, is_annotated)


def _read_tags(draft: Draft) -> Packets:
    """Fill `draft` with the layout and the tags, and return all the record's packets."""
    if not draft.raw.data:
        return {}
    packets = _packets(draft)
    if packet := packets.get(b"cinf"):
        _read_layout(packet, draft)
    _read_info(packets.get(b"INFO"), draft)
    return packets


def _squares(packets: Packets) -> list[str]:
    """The moves as the bulk replay takes them, if the game starts as usual."""
    count, words = _move_words(packets.get(b"MOVE"))
    return unpack_game(words[:count]) if count and _starts_as_usual(packets) else []


def _starts_as_usual(packets: Packets) -> bool:
    return b"INIT" in packets and packets[b"INIT"].data.startswith(_NORMAL_START)


def _finish(draft: Draft, packets: Packets, replayed: tuple[Move, ...] | None) -> Game:
    if not draft.raw.data:
        return draft.lost()
    if _starts_as_usual(packets):
        draft.start_from(None)
    else:
        _read_setup(packets.get(b"INIT"), draft)
    moves, plies = _read_moves(packets.get(b"MOVE"), replayed, draft)
    if packet := packets.get(b"gmfl"):
        _read_glyphs(packet, plies, draft)
    if packet := packets.get(b"ann "):
        _read_annotations(packet, plies, draft)
    return draft.finish(moves)


def _packets(draft: Draft) -> Packets:
    """The known packets. After a destroyed head, go on at the next known one."""
    data, size, packets, at = draft.raw.data, draft.raw.size, {}, 0
    if not size_adds_up(data, size):
        draft.lose("bad_size", "the record is not as long as it says", _HEAD)
    while at + _HEAD <= len(data):
        head, start = _PACKET_HEADS[data[at : at + _HEAD]], at + _HEAD
        end, known = start + head.size, head.type in v4.PACKETS
        if head.type in packets:
            draft.lose("damaged_packet", "a packet comes twice; the rest is left out", at)
            break  # It may be another record's, perhaps a deleted one's.
        sound = end <= size and (known or v4.PACKET_TYPE.fullmatch(head.type))
        if not sound:
            following = KNOWN_HEAD.search(data, at + 1)
            end = following.start() if following else len(data)
            draft.lose("damaged_packet", "part of its record is destroyed", at)
        if known:
            packets[head.type] = Packet(start, data[start:end])
        elif sound:
            name = head.type.decode(ENCODING)
            draft.warn("unknown_packet", f"skipped the unknown packet {name!r}", at)
        elif b"MOVE" in packets:
            draft.keep_words(data[at:end])
        at = end + (end % 2 if sound else 0)
    return packets


def _read_layout(packet: Packet, draft: Draft) -> None:
    layout = parse(v4.LAYOUT, packet.data)
    if layout is None:
        draft.lose("damaged_tags", "its heading is destroyed", packet.at)
        return
    kinds = (kind for kind in ("chapter", "section", "game_no") if layout.flags[kind])
    draft.fields |= {
        "heading": draft.text(layout.heading, "the heading", packet.at),
        "heading_type": next(kinds, "none"),
        "page_break": layout.flags.page_break,
        "include_info": layout.flags.show_info,
    }


def _read_info(packet: Packet | None, draft: Draft) -> None:
    at, data = packet or (len(draft.raw.data), b"")
    stream = BytesIO(data)
    values: dict[Any, Any] = {}
    try:
        for field in v4.INFO.subcons:  # One by one, since a damaged packet still has its first few.
            values[field.name] = field.parse_stream(stream, _io=stream)
    except ConstructError:
        draft.lose("damaged_tags", "some of its tags are destroyed", at)
    if comment := values.pop("comment", ""):
        draft.annotate(0, None, comment, at)
    result = values.pop("result", None)
    if has_result := isinstance(result, str):  # An unknown code stays a number.
        draft.fields["result"] = str(result)
    elif "black_elo" in values:
        draft.lose("damaged_tags", "its result and ratings are unreadable", at)
    for name, value in values.items():
        if value and isinstance(value, str):
            draft.fields[name] = draft.text(value, f"the tag {name}", at)
        elif has_result and isinstance(value, int) and value != NO_ELO:
            draft.fields[name] = value


def _read_setup(packet: Packet | None, draft: Draft) -> None:
    at, data = packet or (len(draft.raw.data), b"")
    start = parse(v4.START, data)
    if start and (pieces := pieces_of(start.position.board, v4.BLACK)):
        position = start.position
        fen = setup_fen(
            pieces,
            black_first=bool(position.side_to_move),
            castling=position.castling,
            en_passant=from_0x88(position.en_passant),
            halfmove_clock=position.halfmove_clock,
            move_number=position.move_number,
        )
        draft.start_from(fen, at)
    else:
        draft.lose("bad_setup", "its start position is destroyed, and so are its moves", at)


def _move_words(packet: Packet | None) -> tuple[int | None, Sequence[int]]:
    """How many moves the packet says that it has, and those that it has."""
    data = packet.data if packet else b""
    head = _MOVES_HEADS[data[:_MOVES_AT]]
    return head["count"] if head else None, numbers(2, data[_MOVES_AT:])


def _read_moves(
    packet: Packet | None, replayed: tuple[Move, ...] | None, draft: Draft
) -> tuple[tuple[Move, ...], int | None]:
    """The legal moves, and how many the record says that there are."""
    at = packet.at if packet else len(draft.raw.data)
    count, words = _move_words(packet)
    if count is None:
        draft.lose("no_moves", "its moves are destroyed", at)
    if count is None or not draft.start_known:
        return (), count
    moves = replayed or tuple(_while_legal(words[:count], at + _MOVES_AT, draft))
    if len(moves) == len(words) < count:
        draft.lose_moves(len(moves), "is missing", at)
    elif len(moves) == count < len(words):
        draft.lose("bad_move", "its moves do not fill their packet: some may be missing", at)
    return moves, count


def _while_legal(words: Sequence[int], at: int, draft: Draft) -> Iterator[Move]:
    board = chess.Board(draft.fields.get("fen") or chess.STARTING_FEN)
    for ply, word in enumerate(words):
        stored = unpack_move(board, word)
        if not (move := play(board, stored)):
            why = f"is not legal: {attempt(board, stored.from_square, stored.to_square)}"
            draft.lose_moves(ply, why, at + 2 * ply)
            break
        yield move


def _read_glyphs(packet: Packet, plies: int | None, draft: Draft) -> None:
    count, glyphs = parse(v4.GLYPHS.count, packet.data), packet.data[v4.GLYPHS.count.sizeof() :]
    if count is None or count > len(glyphs):
        draft.lose("bad_glyph", "some of its glyphs are destroyed", packet.at)
    for ply, flags in enumerate(glyphs[:count], start=1):
        if flags & v4.GLYPH_MASK:
            draft.annotate(ply, flags & v4.GLYPH_MASK, "", packet.at, plies)


def _size_is_plausible(head: Any) -> bool:
    """Return whether an entry has room for its text, a table of lines and padding, and no more."""
    spare = head.size - v4.ANNOTATION_HEAD.sizeof() - head.text_length
    return bool(0 <= spare <= 2 * head.lines + 3)


def _read_annotations(packet: Packet, plies: int | None, draft: Draft) -> None:
    data, at, head_size = packet.data, 0, v4.ANNOTATION_HEAD.sizeof()
    while at < len(data):
        head = parse(v4.ANNOTATION_HEAD, data[at : at + head_size])
        if head is None or not _size_is_plausible(head):
            draft.lose("damaged_comments", "some of its comments are destroyed", packet.at + at)
            draft.keep_words(data[at:])
            return
        body = data[at + head_size : at + head.size].ljust(head.size - head_size, b"\0")
        text = body[v4.line_starts_size(head, body) :][: head.text_length]
        draft.annotate(head.ply, None, TEXT.parse(text), packet.at + at, plies)
        at += head.size
