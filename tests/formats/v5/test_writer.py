import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sigmaconv
from sigmaconv import Collection, Game, Move
from sigmaconv.formats.v5 import writer
from sigmaconv.moves.follower import Follower
from sigmaconv.moves.packed import Packed, decode, encode
from sigmaconv.schemas import RECORD
from tests.fixtures.games import codes, game_of, gc5, random_moves
from tests.fixtures.strategies import games, setups, text
from tests.fixtures.v5 import note, record


@given(st.lists(games(), max_size=3), text(50), text(1000), st.booleans())
def test_what_is_written_reads_back(games, title, description, publishing):
    header = {"title": title, "description": description, "publishing": publishing}
    assert sigmaconv.read(gc5(games, **header), strict=True) == Collection(games, **header)


@given(games())
def test_the_parts_of_a_record_are_what_the_whole_schema_builds(game):
    data = writer.record(game, [])
    assert RECORD.build(RECORD.parse(data)) == data


@given(setups(), st.integers(0, 10**6))
def test_moves_from_any_set_up_are_packed_as_python_chess_reads_them(fen, seed):
    moves = random_moves(seed, 20, fen)
    bits = encode(Follower(fen), [move.uci for move in moves])
    assert decode(Packed(bits, len(moves), fen)) == (moves, None)


@pytest.mark.parametrize(
    ("game", "said"),
    [
        (Game(comment="x" * 9_999), None),
        (Game(comment="x" * 10_000), "the comment at ply 0 has more than 9,999 characters"),
        (game_of("e4", comments={1: "x\n" * 999 + "x"}), None),
        (game_of("e4", comments={1: "x\n" * 1000 + "x"}), "the comment at ply 1 has more"),
        (Game(fen="k7/8/8/8/8/8/PPPPPPPP/KNNNNNNN w - - 0 1"), None),
        (Game(fen="k7/8/8/8/8/N7/PPPPPPPP/KNNNNNNN w - - 0 1"), "White has more than 16 pieces"),
        (Game(fen="8/8/8/8/8/8/8/K7 w - - 0 1"), "Black has no king"),
    ],
    ids=range(7),
)
def test_what_would_overrun_sigmas_buffers_is_written_whole_with_a_warning(game, said):
    stream = io.BytesIO()
    report = sigmaconv.write(game, stream, "gc5", strict=True)
    messages = [problem.message for problem in report.problems if problem.code == "sigma_overrun"]
    assert [said in message for message in messages] == ([True] if said else [])
    assert sigmaconv.read(stream.getvalue())[0] == game


def test_a_record_has_the_documented_bytes():
    game = game_of("e4 e5 Nf3 Nc6", comments={2: "a\nb"}, white="Tal", black="Smyslov")
    assert writer.record(game, []) == record("Tal", note(2, "a\rb"))


@pytest.mark.parametrize(
    "game",
    [
        Game(white="x" * 50, eco="x" * 10, result="0-1"),
        Game(white_elo=32_767, black_elo=-32_768),
        Game(heading="Pins"),
        Game(heading_type="chapter"),
        Game(page_break=True),
        Game(include_info=False),
        Game(nag=1),
        game_of("e4", nags={1: 2}),
        Game(fen="4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 1"),
        Game(fen="4k3/8/8/8/6pP/8/8/4K3 b - h3 0 1"),
        Game(fen="k7/8/8/8/8/8/NNNNNNNN/KNNNNNNN w - - 127 511"),
    ],
)
def test_a_value_that_stands_alone_or_at_its_limit_is_kept(game):
    assert sigmaconv.read(gc5([game]), strict=True)[0] == game


def written(game):
    stream = io.BytesIO()
    report = sigmaconv.write(game, stream, "gc5")
    with pytest.raises(sigmaconv.SigmaError):
        sigmaconv.write(game, io.BytesIO(), "gc5", strict=True)
    losses = [code for code in codes(report) if code != "sigma_overrun"]
    return sigmaconv.read(stream.getvalue(), strict=True)[0], losses


@pytest.mark.parametrize(
    ("given", "kept", "code"),
    [
        ({"white": "Łasker"}, {"white": "Lasker"}, "encoding"),
        ({"comment": "a\0b"}, {"comment": "a?b"}, "encoding"),
        ({"white": "x" * 51}, {"white": "x" * 50}, "too_long"),
        ({"date": "x" * 11}, {"date": "x" * 10}, "too_long"),
        ({"comment": "x" * 30_000}, {"comment": "x" * 29_999}, "too_long"),
        ({"white_elo": 32_768}, {}, "too_long"),
        ({"white_elo": -32_769}, {}, "too_long"),
        ({"white_elo": -1}, {}, "too_long"),  # It stands for no rating.
        (
            {"fen": "k7/8/8/8/8/8/8/K7 w - - 128 1"},
            {"fen": "k7/8/8/8/8/8/8/K7 w - - 127 1"},
            "too_long",
        ),
        (
            {"fen": "k7/8/8/8/8/8/8/K7 w - - 0 600"},
            {"fen": "k7/8/8/8/8/8/8/K7 w - - 0 511"},
            "too_long",
        ),
    ],
)
def test_what_sigma_cannot_hold_is_a_loss(given, kept, code):
    assert written(Game(**given)) == (Game(**kept), [code])


def test_an_en_passant_square_on_the_wrong_rank_is_not_moved_to_another():
    game, problems = written(Game(fen="k7/8/8/8/8/8/8/K7 w - e3 0 1"))
    assert (game.fen, problems) == ("k7/8/8/8/8/8/8/K7 w - - 0 1", ["impossible_position"] * 2)


def test_a_game_that_is_too_long_is_cut_as_a_loss():
    game, problems = written(game_of("Nf3 Nf6 Ng1 Ng8 " * 200))
    assert (len(game.moves), problems) == (799, ["too_long"])


def test_a_record_that_is_too_long_is_cut_as_a_loss():
    comments = dict.fromkeys([1, 2, 3], "x" * 29_000)
    game, problems = written(game_of("e4 e5 d4", comments=comments, nags={1: 1}))
    assert (len(writer.record(game, [])), problems) == (64_000, ["too_long"])


@pytest.mark.parametrize(
    "game",
    [
        Game(moves=(Move("e2e5", "e5"),)),
        Game(fen="kk6/8/8/8/8/8/8/K7 w - - 0 1"),
        Game(fen="k7/8/8/8/8/N7/NNNNNNNN/KNNNNNNN w - - 0 1"),
    ],
)
def test_what_cannot_be_stored_at_all_is_an_error_and_leaves_no_file(game, tmp_path):
    with pytest.raises(sigmaconv.SigmaError, match="game 1"):
        sigmaconv.write(game, tmp_path / "x.gc5")
    assert list(tmp_path.iterdir()) == []


def test_the_headers_texts_are_cut_to_leave_room_for_their_ends():
    stream = io.BytesIO()
    long = Collection([Game()], title="t" * 51, author="a" * 51, description="d" * 1001)
    assert codes(sigmaconv.write(long, stream, "gc5")) == ["too_long"] * 3
    assert stream.getvalue()[2:1105] == b"t" * 50 + b"\0" + b"a" * 50 + b"\0" + b"d" * 1000 + b"\0"
