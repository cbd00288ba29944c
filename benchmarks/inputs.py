"""The benchmarks' inputs, made by the tests' builders where the corpus does not have them."""

import random
import struct
from collections import deque
from pathlib import Path

import chess

import sigmaconv
from sigmaconv import Game
from sigmaconv.formats.openings.zobrist import hash_of
from sigmaconv.formats.v5 import writer
from tests.corpus import CORPUS
from tests.fixtures import v4
from tests.fixtures.games import TUTORIAL, random_moves
from tests.fixtures.v5 import extents, move_word, note, record


def collection(records: list[bytes], entries: list[int] | None = None, count: int = 0) -> bytes:
    """`entries` index the records; by default, each is listed once."""
    entries = list(range(len(records))) if entries is None else entries
    start = end = 1160 + 8 * len(entries)
    packed = []
    for each in records:
        packed.append(struct.pack(">IH2x", end, len(each)))
        end += len(each)
    counts = count or len(entries), 1160, start, start, end, end
    header = struct.pack(">H1110xI24x5I", 0x500, *counts)
    return header + b"".join(packed[index] for index in entries) + b"".join(records)


def _corpus_or(name: str, make) -> bytes:
    return (CORPUS / name).read_bytes() if (CORPUS / name).exists() else make()


def small() -> bytes:
    return _corpus_or("real/rules-of-chess.gc5", TUTORIAL.read_bytes)


def large() -> bytes:
    """100,000 games; without the corpus, 2,000 random ones of 77 plies on average, repeated."""

    def make() -> bytes:
        rng = random.Random(0)
        games = (
            Game(
                white=f"White {n}",
                black=f"Black {n}",
                site="Here",
                date="1990.??.??",
                result="1-0",
                moves=random_moves(n, rng.randrange(30, 126)),
            )
            for n in range(2000)
        )
        return collection([writer.record(game, []) for game in games] * 50)

    return _corpus_or("large/games-100k.gc5", make)


def records_of(data: bytes) -> list[bytes]:
    return [data[position : position + size] for position, size in extents(data)]


def ten_thousand() -> bytes:
    return collection(records_of(large())[:10_000])


def as_version_4(data: bytes) -> bytes:
    """The players and the moves of a collection, in MacBinary for the sake of the map."""
    records = [
        v4.gmx(game.white, moves=[move_word(move.uci) for move in game.moves])
        for game in sigmaconv.read(data)
    ]
    return v4.gcx(records, range(len(records)))


def library() -> bytes:
    """20,000 positions; without the corpus, those of a random tree."""

    def make() -> bytes:
        rng, queue, hashes = random.Random(0), deque([chess.Board()]), (set(), set())
        while sum(map(len, hashes)) < 20_000:
            board = queue.popleft()
            legal = list(board.legal_moves)
            for move in rng.sample(legal, min(2, len(legal))):
                queue.append(board.copy(stack=False))
                queue[-1].push(move)
                hashes[not queue[-1].turn].add(hash_of(queue[-1]))
        body = b"".join(struct.pack(">I", each) for table in hashes for each in sorted(table))
        return struct.pack(">5I", 20 + len(body), *map(len, hashes), 0, 0) + body

    return _corpus_or("sigma/library-large.lb6", make)


def nonsense() -> dict[str, bytes]:
    long = record("A", note(0, "x" * 29_999), note(1, "x" * 29_999))
    return {
        "a header that claims four billion games": collection([record()], count=4_000_000_000),
        "a million entries for one 60 KB record": collection([long], [0] * 1_000_000),
        "10 MB of random bytes": random.Random(0).randbytes(10**7),
        "10 MB of zeros": bytes(10**7),
        "10 MB of text": b"Some words" * 10**6,
    }


def fill(folder: Path, records: list[bytes], files: int) -> None:
    """Collections of two games each, a hundred to a folder."""
    for number in range(files):
        path = folder / f"disk {number // 100}" / f"Games {number}"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(collection([record(f"Player {number}"), records[number]]))


def fill_with_single_games(folder: Path, records: list[bytes]) -> None:
    folder.mkdir()
    for number, data in enumerate(records):
        (folder / f"Game {number}").write_bytes(data)
