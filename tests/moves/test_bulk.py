"""The fast path against python-chess."""

import random

import chess
import pytest

import sigmaconv
from sigmaconv.moves import codes, packed, replay
from sigmaconv.moves.bulk.lockstep import replay_flawless
from sigmaconv.moves.follower import Follower
from sigmaconv.moves.packed import Packed
from tests.corpus import corpus, corpus_names
from tests.fixtures.games import random_moves

TRAPS = {
    "a pinned knight": "e4 e5 d4 Bb4+ Nc3 a6",
    "castling out of check": "e4 e5 Nf3 a6 Bc4 a5 d3 Bb4+",
    "castling through check": "e4 b6 g3 Ba6 Bg2 e6 Nf3 d6",
    "castling into check": "e4 e5 f4 Bc5 Nf3 a6 Bc4 a5",
    "castling with b1 attacked": "d4 e6 c4 b6 Nc3 Bb7 Bf4 Be4 Qd2 a6",
    "castling with b1 occupied": "d4 e6 Bf4 b6 Qd2 a6",
    "castling after the rook came back": "e4 e5 Nf3 a6 Bc4 a5 Rg1 a4 Rh1 a3",
    "castling after the rook was taken": "g3 b6 Bh3 Bb7 e3 Bxh1 Ne2 a6",
    "en passant that exposes the king": "e4 a5 e5 Ra6 Ke2 Rb6 Kf3 Rb5 Kg4 e6 Kh5 f5",
    "en passant that ends a check": "e4 a6 e5 a5 Ke2 a4 Ke3 a3 Ke4 d5+",
    "en passant too late": "e4 a6 e5 d5 a3 a5",
    "a rival that is pinned": "e4 e5 d4 Bb4+ Nc3 Nf6",
    "three queens": "a4 b5 axb5 h5 b6 h4 bxa7 h3 axb8=Q hxg2 c4 d6 c5 f6 cxd6 Kf7 "
    "dxc7 g6 cxd8=Q Kg7 Qbb6 Kh7 Qbb3 Kg7 Qdd6 Kh7",
    "mate in one": "f3 e5 g4",
}


def pack(ucis):
    return Packed(packed.encode(Follower(), ucis), len(ucis))


def agree(games):
    """Not only right: the fast path must take every game that is flawless."""
    slow = [packed.decode(game) for game in games]
    assert list(replay_flawless(games)) == [None if each.fault else each.moves for each in slow]
    return slow


def every_next_move(ucis):
    """The game, followed by each string of bits that the next move could be."""
    bits = int.from_bytes(pack(ucis).bits), 8 * len(pack(ucis).bits)
    board, used = chess.Board(), 0
    for move in map(chess.Move.from_uci, ucis):
        used += codes.index_bits(board.occupied_co[board.turn].bit_count())
        used += codes.CODE_BITS[board.piece_type_at(move.from_square)] + 2 * bool(move.promotion)
        board.push(move)
    start, length = bits[0] >> bits[1] - used, used + codes.MAX_BITS
    streams = (
        (start << codes.MAX_BITS | tail) << -length % 8 for tail in range(1 << codes.MAX_BITS)
    )
    whole = [stream.to_bytes((length + 7) // 8) for stream in streams]
    shorter = [data[:-1] for data in whole if not data[-1]]
    return board, [Packed(data, len(ucis) + 1) for data in whole + shorter]


@pytest.mark.parametrize("line", TRAPS.values(), ids=TRAPS)
def test_of_all_bits_both_paths_take_exactly_the_legal_moves(line):
    board = chess.Board()
    board, games = every_next_move([board.push_san(san).uci() for san in line.split()])
    taken = [moves[-1] for moves in replay_flawless(games) if moves]
    assert sorted((m.uci, m.san) for m in taken) == sorted(
        (m.uci(), board.san(m)) for m in board.legal_moves
    )
    agree(games[::8])


@pytest.mark.parametrize("seed", range(12))
def test_of_all_bits_in_a_random_position_the_fast_path_takes_the_legal_moves(seed):
    board, games = every_next_move([move.uci for move in random_moves(seed, 20 + 15 * seed)])
    taken = {moves[-1].san for moves in replay_flawless(games) if moves}
    assert taken == {board.san(move) for move in board.legal_moves}


def test_random_legal_games_replay_as_python_chess_played_them():
    games = [random_moves(seed, seed * 3) for seed in range(100)]
    assert list(replay_flawless([pack([move.uci for move in game]) for game in games])) == games


@pytest.mark.parametrize("line", TRAPS.values(), ids=TRAPS)
def test_of_all_pairs_of_squares_the_fast_path_takes_exactly_the_legal_moves(line, monkeypatch):
    monkeypatch.setattr(replay, "BULK_FROM_PLIES", 0)
    board = chess.Board()
    start = [board.push_san(san).uci() for san in line.split()]
    origins = [chess.square_name(square) for square in [*board.piece_map(), chess.H5]]
    ucis = [a + b for a in origins for b in chess.SQUARE_NAMES] + [
        "",
        "0000",
        "e2e4q",
        "Q@e4",
        "E2E4",
        "e2e4 ",
    ]
    ucis += [move.uci()[:4] + piece for move in board.legal_moves for piece in "qnk"]
    replays = replay.replay_squares([[*start, uci] for uci in ucis])
    taken = {uci: moves[-1] for uci, moves in zip(ucis, replays, strict=True) if moves}
    assert taken == {m.uci(): sigmaconv.Move(m.uci(), board.san(m)) for m in board.legal_moves}


def test_both_paths_agree_on_random_bits():
    rng = random.Random(0)
    games = [Packed(rng.randbytes(rng.randrange(4)), rng.randrange(4)) for _ in range(3000)]
    games.append(Packed(b"", 1023))
    for seed in range(30):
        bits, plies, _ = pack([move.uci for move in random_moves(seed, 40)])
        for _ in range(20):
            flipped = int.from_bytes(bits) ^ 1 << rng.randrange(40)
            games.append(Packed(flipped.to_bytes(len(bits)), plies - rng.choice([0, 0, 1])))
    faults = {each.fault for each in agree(games)}
    assert faults == {None, "illegal", "bits_ran_out", "bits_left_over"}


@pytest.mark.parametrize("name", corpus_names("real/*.gc5", "sigma/*.gc5", "sigma/*.gm5"))
def test_both_paths_give_the_same_output_for_the_corpus(name, monkeypatch):
    outputs = []
    for threshold in 0, 10**9:
        monkeypatch.setattr(replay, "BULK_FROM_PLIES", threshold)
        book = sigmaconv.read(corpus(name), include_deleted=True)
        outputs.append([sigmaconv.dumps(book, format) for format in ("pgn", "json")])
    assert outputs[0] == outputs[1]
