"""Looking for games in every byte of a large image."""

import random
from pathlib import Path

from benchmarks import inputs
from benchmarks.measure import SIGMACONV, run, show
from tests.fixtures.containers import hfs, mac_file

MEGABYTES = 700


def carving() -> None:
    """A collection among 700 MB of random bytes"""
    image, games = Path("image"), inputs.small()
    for name, volume, options in (
        ("in an image of no known kind", bytes, []),
        ("deleted, on an HFS disk", _volume, ["--include-deleted"]),
    ):
        image.write_bytes(volume())
        _fill(image, games)
        done = run(*SIGMACONV, image, "-o", "carved.pgn", *options)
        assert Path("carved.pgn").read_text().count("[Event ") >= len(inputs.records_of(games))
        Path("carved.pgn").unlink()
        beyond = f"{done.seconds:.1f} s, {done.megabytes - MEGABYTES:.0f} MB"
        show(name, beyond, "under 300 MB beyond the mapped file")


def _volume() -> bytes:
    return hfs(mac_file(name="Read Me", data=b"Nothing to see."), size=MEGABYTES << 20)


def _fill(image: Path, games: bytes) -> None:
    """Fill all but the first and the last 10 MB, which a volume's own structures need."""
    dice = random.Random(0)
    with image.open("r+b") as stream:
        stream.truncate(MEGABYTES << 20)
        stream.seek(10 << 20)
        for _ in range(MEGABYTES - 20):
            stream.write(dice.randbytes(1 << 20))
        stream.seek(MEGABYTES // 2 << 20)
        stream.write(games)
