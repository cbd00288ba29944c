import pytest

import sigmaconv
from sigmaconv import Collection, Game, Move
from tests.fixtures.games import codes, game_of, random_moves
from tests.fixtures.v5 import collection, note, record
from tests.programs import pgn_extract, python_chess, scid


def movetext(game, **options):
    return sigmaconv.dumps(game, **options).partition("\n\n")[2].removesuffix("\n\n")


def test_a_game_in_a_book():
    game = game_of(
        "Kd7 O-O",
        "4k3/8/8/8/8/8/8/4K2R b K - 0 7",
        {1: "Why?\n[diagram]"},
        comment="Own text",
        white='A "B" \\',
        date="12/03/1998",
        white_elo=0,
        heading="Ends",
        heading_type="section",
        page_break=True,
        include_info=False,
    )
    assert sigmaconv.dumps(Collection([game], title="Café", author="Me", description="About")) == (
        '[Event "Ends"]\n[Site "?"]\n[Date "1998.??.??"]\n[Round "?"]\n[White "A \\"B\\" \\\\"]\n'
        '[Black "?"]\n[Result "*"]\n[OriginalDate "12/03/1998"]\n[WhiteElo "0"]\n[SetUp "1"]\n'
        '[FEN "4k3/8/8/8/8/8/8/4K2R b K - 0 7"]\n[ChapterName "Ends"]\n'
        '[SigmaLayout "section pagebreak hideinfo"]\n[Collection "Café"]\n[CollectionAuthor "Me"]\n'
        "\n{About\n\nOwn text} 7... Kd7 {Why?\n [#]} 8. O-O *\n\n"
    )


@pytest.mark.parametrize(
    ("typed", "date"),
    [
        ("1974.05.15", "1974.05.15"),
        ("1997.??.??", "1997.??.??"),
        ("1997", "1997.??.??"),
        ("1997-5-3", "1997.05.03"),
        ("25/03/1998", "1998.03.25"),
        ("03/25/1998", "1998.03.25"),
        ("03.03.1998", "1998.03.03"),
        ("12/03/1998", "1998.??.??"),
        ("12/03/98", "????.??.??"),
        ("3 May 1961", "1961.05.03"),
        ("1997.02.30", "1997.??.??"),
        ("2001/02", "2001.??.??"),
        ("1984-1985", "????.??.??"),
        ("", "????.??.??"),
    ],
)
def test_dates_are_never_guessed(typed, date):
    [game] = python_chess(sigmaconv.dumps(Game(date=typed)))
    assert game.headers["Date"] == date
    assert game.headers.get("OriginalDate", "") == ("" if typed == date else typed)


def test_braces_become_parentheses_with_a_warning(tmp_path):
    report = sigmaconv.write(Game(comment="{a} }"), tmp_path / "out.pgn", strict=True)
    assert (codes(report), movetext(Game(comment="{a} }"))) == (["braces"], "{(a) )} *")


def test_no_line_of_text_starts_with_a_bracket_or_a_percent_sign():
    assert movetext(Game(comment="a\n\n[b]\n%c\n    d")) == "{a\n\n [b]\n %c\n    d} *"


def test_a_glyph_before_the_first_move_is_text():
    assert movetext(Game(nag=3, moves=(Move("e2e4", "e4", 5),))) == "{!!} 1. e4 $5 *"


def test_text_wraps_only_on_request_and_never_inside_a_word():
    text = "word " * 15 + "%" + "long-" * 20 + " end"
    assert movetext(Game(comment=text)) == f"{{{text}}}\n*"
    assert movetext(Game(comment=text), wrap=True).split("\n") == [
        "{" + "word " * 14 + "word",
        " %" + "long-" * 20,
        "end} *",
    ]


@pytest.mark.parametrize("plies", [0, 1, 17, 120, 301])
def test_moves_wrap_at_79_columns_alike_with_and_without_comments(plies):
    moves = random_moves(plies, plies)
    bare = movetext(Game(moves=moves))
    assert max(map(len, bare.split("\n"))) <= 79
    assert movetext(Game(moves=moves, comment="x" * 80)).partition("\n")[2] == bare


def test_another_encoding_gets_the_nearest_forms(tmp_path):
    report = sigmaconv.write(
        Game(white="“Søren”", comment="a – b…"), tmp_path / "x.pgn", encoding="latin-1"
    )
    data = (tmp_path / "x.pgn").read_bytes()
    assert b'[White "\\"S\xf8ren\\""]' in data
    assert (b"{a - b...}" in data, codes(report)) == (True, ["encoding"])


def test_a_tag_has_one_line_and_at_most_255_bytes(tmp_path):
    report = sigmaconv.write(Game(white="a\nb", black="é" * 200), tmp_path / "x.pgn")
    [game] = python_chess((tmp_path / "x.pgn").read_text(encoding="utf-8"))
    assert (game.headers["White"], game.headers["Black"]) == ("a b", "é" * 127)
    assert codes(report) == ["tag_line_break", "too_long"]


def test_control_characters_do_not_reach_a_terminal():
    assert movetext(Game(comment="\x1b[2J")) == "{?[2J} *"


@pytest.mark.parametrize("other", [pgn_extract, scid])
def test_a_damaged_game_says_so_and_a_lost_one_is_left_out(other, tmp_path):
    data = collection(record("A", note(4, "Late"), bits=bytes.fromhex("c5100080")), bytes(20))
    sigmaconv.convert(data, tmp_path / "x.pgn")
    [game] = python_chess((tmp_path / "x.pgn").read_text())
    assert game.comments == [
        "[Damaged: ply 3 is not legal: the rook on a1 would go nowhere; "
        "kept the 2 plies before it.]"
    ]
    assert other(tmp_path / "x.pgn") == (1, "")


def test_split_numbers_its_parts_and_describes_the_book_once(tmp_path):
    report = sigmaconv.write(
        Collection([Game()] * 5, description="About"), tmp_path / "x.pgn", split=2
    )
    assert [path.name for path in report.outputs] == ["x-01.pgn", "x-02.pgn", "x-03.pgn"]
    texts = [path.read_text() for path in sorted(tmp_path.iterdir())]
    assert [(text.count("[Event "), text.count("About")) for text in texts] == [
        (2, 1),
        (2, 0),
        (1, 0),
    ]
