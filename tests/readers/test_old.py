"""Versions 2 to 4, on files built here by docs/format.md."""

import struct
from dataclasses import replace

import pytest

import sigmaconv
from tests.containers.builders import mac_file, macbinary
from tests.fixtures import codes, overwritten, roman, sans


def packet(kind, data):
    return kind + struct.pack(">I", len(data)) + data + b"\xee" * (len(data) % 2)


def string(text):
    return bytes([len(text)]) + roman(text) + b"\xee" * (1 - len(text) % 2)


def entry(ply, text, table=b""):
    body = table + roman(text) + bytes(len(text) % 2)
    return struct.pack(">4H", 8 + len(body), ply, len(table) // 2 or 1, len(text)) + body


def gmx(white="Tal", *packets, moves=(0x1434, 0x6444), start=b"\0\0", comment=""):
    info = b"".join(map(string, ["Open", "", "1959", "", white, "Keres"]))
    body = packet(b"INFO", info + struct.pack(">hhH", 2700, -1, 3) + string(comment))
    body += packet(b"INIT", start)
    body += packet(b"MOVE", struct.pack(f">{len(moves) + 2}H", 0, len(moves), *moves))
    body += b"".join(packets)
    return packet(b"SIZE", struct.pack(">IH", len(body) + 14, 0x101)) + body


def gcx(records, listed, wiped=0):
    """In MacBinary, with a resource fork that has the map."""
    starts = [sum(map(len, records[:index])) for index in range(len(records))]
    resource = struct.pack(">H32s32s256s8xI406x", 0x100, string("Old"), b"", b"", len(listed))
    resource += b"".join(struct.pack(">II", starts[index], len(records[index])) for index in listed)
    resource = resource[: len(resource) - wiped] + bytes(wiped)
    data = struct.pack(">I", len(resource)) + resource
    index = struct.pack(">24xHHH4sHHhhI4x", 28, 50, 0, b"\xb7CMP", 0, 10, 0, -1, 0)
    fork = struct.pack(">4I240x", 256, 256 + len(data), len(data), len(index)) + data + index
    return macbinary(mac_file(data=b"".join(records), rsrc=fork))


def board(**pieces):
    squares = bytearray(64)
    for name, piece in pieces.items():
        squares["abcdefgh".index(name[0]) + 8 * (int(name[1]) - 1)] = piece
    return bytes(squares)


def test_a_version_4_game_has_its_tags_layout_glyphs_and_comments():
    layout = packet(b"cinf", string("Café") + struct.pack(">I", 0x26))
    notes = packet(b"gmfl", b"\0\2\x08\x0d"), packet(b"ann ", entry(0, "Own") + entry(2, "Odd"))
    [game] = sigmaconv.read(gmx("Tal", layout, *notes, comment="On the game"), strict=True)
    assert (game.white, game.white_elo, game.black_elo, game.result) == ("Tal", 2700, None, "1-0")
    assert (game.heading, game.heading_type, game.page_break, game.include_info) == (
        "Café",
        "section",
        True,
        False,
    )
    assert game.comment == "On the game\n\nOwn"
    assert [(m.san, m.nag, m.comment) for m in game.moves] == [("e4", None, ""), ("e5", 5, "Odd")]


def test_a_comment_may_have_a_table_of_line_starts_first():
    [game] = sigmaconv.read(
        gmx("Tal", packet(b"ann ", entry(1, "ab\rcd", b"\0\0\0\3"))), strict=True
    )
    assert game.moves[0].comment == "ab\ncd"


def test_a_promotion_has_its_piece_in_place_of_the_rank():
    start = struct.pack(">HHHhHH", 1, 0, 15, -1, 0, 9) + board(e1=6, h1=4, a7=1, h8=0x16, h7=0x11)
    [game] = sigmaconv.read(gmx(start=start, moves=[0x6020, 0x7766, 0x0406]), strict=True)
    assert (game.fen, sans(game)) == ("7k/P6p/8/8/8/8/8/4K2R w K - 0 9", ["a8=N", "Kg7", "O-O"])


def test_an_unknown_packet_is_skipped_with_a_warning():
    [game] = sigmaconv.read(gmx("Tal", packet(b"xtra", b"abc"), packet(b"ann ", entry(1, "Kept"))))
    assert (codes(game), game.moves[0].comment) == (["unknown_packet"], "Kept")


def test_bytes_after_a_whole_game_do_not_become_its_text():
    book = sigmaconv.read(gmx() + b"Dear John, this is private")
    assert (book, codes(book)) == (sigmaconv.read(gmx()), ["trailing_bytes"])


def test_an_illegal_move_ends_the_moves_but_not_the_comments():
    [game] = sigmaconv.read(gmx("Tal", packet(b"ann ", entry(2, "Late")), moves=[0x1434, 0x6434]))
    assert (game.status, sans(game), game.moves[0].comment) == (
        "partial",
        ["e4"],
        "(at ply 2:) Late",
    )


def test_the_resource_fork_gives_order_title_and_deletions():
    data = gcx([gmx("A"), gmx("B"), gmx("C")], listed=[2, 0])
    book = sigmaconv.read(data, strict=True, include_deleted=True)
    assert (book.title, book.format) == ("Old", "gcx")
    assert [(game.white, game.deleted) for game in book] == [
        ("C", False),
        ("A", False),
        ("B", True),
    ]
    assert len(sigmaconv.read(data)) == 2


def test_a_wiped_map_is_not_taken_for_an_empty_one():
    book = sigmaconv.read(gcx([gmx("A"), gmx("B")], listed=[1, 0], wiped=512))
    assert ([game.white for game in book], codes(book)) == (["A", "B"], ["no_map"])
    assert codes(sigmaconv.read(gcx([gmx("A")], listed=[]))) == ["empty"]


def test_without_its_resource_fork_a_collection_comes_in_file_order_as_a_loss():
    book = sigmaconv.read(gmx("A") + gmx("B"))
    assert [(game.white, game.status) for game in book] == [("A", "recovered"), ("B", "recovered")]
    assert [(p.severity, p.code) for p in book.problems] == [("loss", "no_map")]


def test_damage_to_a_version_4_record_is_never_silent_and_spares_the_others():
    middle = gmx("B", packet(b"ann ", entry(1, "Some words") + entry(2, "More words")))
    records = [gmx("A"), middle, gmx("C")]
    first, whole, last = sigmaconv.read(gcx(records, [0, 1, 2]))
    for at in range(len(middle)):
        damaged = overwritten(middle, at, bytes(24))
        games = list(sigmaconv.read(gcx([records[0], damaged, records[2]], [0, 1, 2])))
        assert (games[0], games[2]) == (first, last)
        assert games[1] == whole or games[1].status != "ok", at
        if at >= 14:
            assert sigmaconv.read(middle[:at])[0].status != "ok"


@pytest.mark.parametrize(
    ("data", "fen", "moves"),
    [
        (b"\1\x14\x34\0\x64\x44\0\xff", None, ["e4", "e5"]),
        (
            b"\0\0" + board(e1=6, a1=4, e8=0x16) + b"\4\2\x40\x88",
            "4k3/8/8/8/8/8/8/R3K3 w Q - 0 1",
            ["O-O-O"],
        ),
        (
            b"\0\x10" + board(h1=6, a2=0x11, e8=0x16) + b"\x10\0\x14\x88",
            "4k3/8/8/8/8/8/p7/7K b - - 0 1",
            ["a1=R+"],
        ),
        (
            b"\0\0" + board(h1=6, e5=1, d5=0x11, h8=0x16) + b"\x44\x53\x80\x88",
            "7k/8/8/3pP3/8/8/8/7K w - d6 0 1",
            ["exd6"],
        ),
        (
            b"\2\0" + b"\3Tal".ljust(128, b"\0") + b"\0" + b"\xee" * 65 + b"\x14\x34\0\0\xff",
            None,
            ["e4"],
        ),
    ],
)
def test_version_2_and_earlier(data, fen, moves):
    [game] = sigmaconv.read(data, strict=True)
    assert (game.fen, sans(game), game.white) == (fen, moves, "Tal" if data[0] == 2 else "")


def test_a_version_2_game_without_moves_needs_its_type_code():
    with pytest.raises(sigmaconv.SigmaError):
        sigmaconv.read(b"\1\xff")
    assert (
        len(sigmaconv.read(macbinary(replace(mac_file(data=b"\1\xff", rsrc=b""), type="XLGM"))))
        == 1
    )


@pytest.mark.parametrize("end", [b"\x10", b"\xf6" * 20, b"\x90\x20\0\x60\x50\0\xff"])
def test_a_version_2_game_without_a_true_end_mark_is_partial(end):
    [game] = sigmaconv.read(b"\1\x14\x34\0\x64\x44\0\x13\x33\0\x63\x43\0" + end)
    assert (game.status, len(game.moves)) == ("partial", 4)
