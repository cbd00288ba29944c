"""Reading a file of this computer."""

import errno
import json
import mmap
import os
import subprocess
import sys
from datetime import datetime, timedelta
from pathlib import Path
from types import SimpleNamespace

import pytest

from sigmaconv.containers import host
from tests.fixtures.v5 import collection, record

FINDER_INFO = b"\xb7GC5\xb7CHS".ljust(32, b"\0")


@pytest.fixture
def games(tmp_path):
    (tmp_path / "Games").write_bytes(collection(record()))
    return tmp_path / "Games"


@pytest.fixture
def like_macos(monkeypatch):
    """The fork of `x` is the file `x-fork`, and `getxattr` takes macOS's six arguments."""

    def getxattr(path, name, value, size, position, options):
        if (Path(os.fsdecode(path)).name, name) != ("Games", b"com.apple.FinderInfo"):
            return -1
        value.raw = FINDER_INFO[position : size.value]
        return size.value

    def fstat(descriptor, real=os.fstat):
        status = real(descriptor)
        known = {name: getattr(status, name) for name in dir(status) if name.startswith("st_")}
        return SimpleNamespace(**known | {"st_birthtime": datetime(1998, 7, 6, 5).timestamp()})

    monkeypatch.setattr(host, "OWN_FORK", "{}-fork")
    monkeypatch.setattr(host, "_c_library", lambda: SimpleNamespace(getxattr=getxattr))
    monkeypatch.setattr(os, "fstat", fstat)


def test_on_macos_a_file_has_its_own_fork_codes_and_creation_date(games, like_macos):
    Path(f"{games}-fork").write_bytes(b"fork")
    file, problems = host.read(games, "Games")
    assert (file.rsrc, file.type, file.creator, problems) == (b"fork", "∑GC5", "∑CHS", [])
    assert file.created == datetime(1998, 7, 6, 5)


def test_on_macos_a_file_may_have_no_fork_and_no_codes(games, like_macos):
    file, problems = host.read(games.rename(games.with_name("plain")), "plain")
    assert (file.rsrc, file.type, file.creator, problems) == (b"", None, None, [])


def test_on_macos_a_fork_that_cannot_be_read_is_a_loss(games, like_macos, run):
    Path(f"{games}-fork").mkdir()
    result = run("Games", "-q")
    assert (result.exit_code, result.stdout.count("[Event ")) == (3, 1)
    assert result.stderr.startswith("loss: Games: its resource fork cannot be read")


@pytest.mark.skipif(sys.platform != "darwin", reason="needs macOS itself")
def test_the_fork_and_the_codes_that_macos_stores_are_read(games):
    Path(games, "..namedfork", "rsrc").write_bytes(b"fork")
    subprocess.run(["xattr", "-wx", "com.apple.FinderInfo", FINDER_INFO.hex(), games], check=True)
    file, problems = host.read(games, "Games")
    assert (file.rsrc, file.type, file.creator, problems) == (b"fork", "∑GC5", "∑CHS", [])
    assert file.created == datetime.fromtimestamp(int(games.stat().st_birthtime))


@pytest.mark.parametrize("date", ["1904-01-01T00:10:00", "1956-08-27T12:00:00"])
def test_a_date_before_1970_is_kept(date, games, run):
    """A Mac with a flat battery gives these."""
    seconds = (datetime.fromisoformat(date) - datetime(1970, 1, 1)).total_seconds()
    os.utime(games, (seconds, seconds))
    if games.stat().st_mtime != seconds:
        pytest.skip("this file system cannot hold the date")
    [summary] = json.loads(run("info", "--json", games).stdout)
    off_by = datetime.fromisoformat(summary["modified"]) - datetime.fromisoformat(date)
    assert abs(off_by) <= timedelta(hours=14)  # It is local time, in any zone.


def test_a_source_that_shrinks_after_it_was_opened_is_still_read_whole(tmp_path):
    (tmp_path / "x").write_bytes(collection(record("A"), record("Z")) + bytes(40 << 20))
    script = (
        "import os, sys, sigmaconv; book = sigmaconv.read(sys.argv[1]);"
        "os.truncate(sys.argv[1], 0); print(book[-1].white, end='')"
    )
    assert subprocess.check_output([sys.executable, "-c", script, tmp_path / "x"]) == b"Z"


def shrink(path):
    os.truncate(path, 10)


def fail(path):
    raise OSError(errno.EIO, "Input/output error")


@pytest.mark.parametrize(
    ("fault", "said"),
    [(shrink, "it shrank while it was being read; try again"), (fail, "input/output error")],
)
def test_a_source_that_shrinks_or_fails_as_it_is_read_is_one_error_and_costs_only_itself(
    fault, said, run, monkeypatch
):
    def gather(pieces):
        data = b"".join(pieces)
        if b"Faulty" in data:
            fault("in/a")
        return data

    monkeypatch.setattr(host, "gather", gather)
    Path("in").mkdir()
    Path("in/a").write_bytes(faulty := collection(record("Faulty")))
    Path("in/b").write_bytes(collection(record("Sound")))
    result = run("in/a", "-o", "a.pgn")
    assert (result.exit_code, result.stderr) == (1, f"error: {Path('in/a')}: {said}\n")
    Path("in/a").write_bytes(faulty)
    assert run("migrate", "in", "-o", "out", "-j1").exit_code == 3
    assert [path.name for path in Path("out").rglob("*.pgn")] == ["b.pgn"]
    assert said in Path("out/manifest.json").read_text(encoding="utf-8")


def test_only_a_very_large_file_is_mapped(games, monkeypatch):
    monkeypatch.setattr(host, "MAP_FROM", games.stat().st_size + 1)
    assert isinstance(host.read(games, "Games")[0].data, bytes)
    monkeypatch.setattr(host, "MAP_FROM", games.stat().st_size)
    assert isinstance(host.read(games, "Games")[0].data, mmap.mmap)
