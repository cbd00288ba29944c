"""A small home folder, nearly all of which is of no interest."""

import shutil
import subprocess
import sysconfig
from pathlib import Path

from benchmarks import inputs
from benchmarks.measure import SIGMACONV, in_turns, ratio, show
from tests.fixtures import containers, v2, v5

FONTS = Path("/usr/share/fonts")
MOST_FONT_BYTES = 20 << 20
# Python's own tests hold archives that are damaged on purpose.
LEFT_OUT = shutil.ignore_patterns("site-packages", "test", "*.opt-?.pyc")


def home() -> None:
    """Three Sigma files among Python's library and some fonts"""
    fill(Path("home"))
    sizes = [path.stat().st_size for path in Path("home").rglob("*") if path.is_file()]
    show("the folder", f"{len(sizes):,} files, {sum(sizes) >> 20} MB")
    search = [*SIGMACONV, "home", "-o", "out.pgn"]
    hashing = ["find", "home", "-type", "f", "-exec", "sha256sum", "{}", "+"]
    t = in_turns({"sha256sum": hashing, "PGN": search})
    ratio("time against sha256sum", t["PGN"], t["sha256sum"], "")
    done = subprocess.run(search, capture_output=True, text=True)
    pgn = Path("out.pgn").read_text()
    found = sum(f'"{name}"' in pgn for name in ("Anna", "Bert", "Cleo"))
    show("Sigma files found", str(found), "3")
    show("lines of messages", str(len(done.stderr.splitlines())), "at most 25")
    show("exit code", str(done.returncode), "0")


def fill(folder: Path) -> None:
    shutil.copytree(sysconfig.get_path("stdlib"), folder / "python", ignore=LEFT_OUT)
    (folder / "Fonts").mkdir()
    room = MOST_FONT_BYTES
    for font in sorted(FONTS.rglob("*.[ot]tf")):
        if font.stat().st_size <= room:
            room -= font.stat().st_size
            shutil.copy(font, folder / "Fonts")
    (folder / "My fonts").symlink_to("Fonts")
    book = inputs.collection([v5.record("Anna"), *inputs.records_of(inputs.small())])
    (folder / "Fonts" / "Lessons").write_bytes(book)
    (folder / "python" / "json" / "Old game").write_bytes(v2.gam("Bert"))
    (folder / "Club.zip").write_bytes(containers.zip_of({"Game": v5.record("Cleo")}))
