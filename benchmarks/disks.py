"""A small Mac OS X disk, and one of a tenth its size. Both are sparse files."""

import random
from collections.abc import Iterator
from pathlib import Path

from benchmarks import inputs
from benchmarks.measure import SIGMACONV, in_turns, ratio, run, show
from sigmaconv.model.macfile import MacFile
from tests.fixtures import hfsplus

BYTES_A_FILE = (4 << 30) // 100_000
STARTS = b"\xff\xd8\xff\xe0\0\x10JFIF\0", b"%PDF-1.3\n", b"\xca\xfe\xba\xbe\0\0\0\2"


def disks() -> None:
    """An HFS+ volume of 4 GB with 100,000 files"""
    commands = {}
    for name, count in ("a tenth of it", 10_000), ("all of it", 100_000):
        write_volume(Path(f"{count}.img"), count)
        commands[name] = [*SIGMACONV, f"{count}.img", "-o", "out.pgn"]
    t = in_turns(commands)
    ratio("time against the tenth", t["all of it"], t["a tenth of it"], "at most 11")
    whole = run(*commands["all of it"])
    assert whole.status == 0
    show("its peak memory", f"{whole.megabytes:.0f} MB", "under 400")


def write_volume(path: Path, count: int) -> None:
    with path.open("wb") as stream:
        hfsplus.write(stream, _items(count), size=count * BYTES_A_FILE)


def _items(count: int) -> Iterator[hfsplus.Item]:
    """A third are short texts, one in 50 is of no known kind, and one in 10,000 a collection."""
    dice, games = random.Random(0), inputs.small()
    for n in range(count):
        if n % 10_000 == 0:
            data = games
        elif n % 3 == 0:
            data = b"A line of a note.\n" * dice.randrange(1, 200)
        else:
            start = b"\xf3" if n % 33 == 1 else dice.choice(STARTS)
            data = start + dice.randbytes(2000) + bytes(dice.randrange(108_000))
        folders = "Users", "anna", f"Folder {n // 500}", f"Folder {n // 10}"
        yield hfsplus.Item(MacFile(f"Document number {n}", data), folders)
