"""Locked files, old dates, narrow locales and failing disks."""

import errno
import os
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from pathlib import Path

import pytest

import sigmaconv
from sigmaconv.migration import supply
from sigmaconv.migration.disk import unlimited
from sigmaconv.migration.folder import Folder
from tests.fixtures.containers import macbinary, zip_of
from tests.fixtures.v5 import collection, note, record
from tests.migration.folders import WRAPPED, codes, statuses, verified


@pytest.fixture
def locked(monkeypatch):
    """Holds a file open, which on Windows forbids moving or replacing it. Elsewhere we pretend."""

    @contextmanager
    def locked(path):
        def refusing(move):
            def refuse(old, new):
                if path in (Path(old), Path(new)):
                    raise PermissionError(errno.EACCES, "Access is denied")
                return move(old, new)

            return refuse

        with path.open("rb"), monkeypatch.context() as patch:
            if sys.platform != "win32":
                patch.setattr(os, "replace", refusing(os.replace))
                patch.setattr(os, "rename", refusing(os.rename))
            yield

    return locked


@pytest.mark.parametrize("name", ["manifest.csv", "manifest.json", "SHA256SUMS", "index.html"])
def test_a_locked_report_is_a_loss_until_it_is_free(name, source, tmp_path, run, locked):
    out = tmp_path / "out"
    sigmaconv.migrate(source, out)
    (source / "new").write_bytes(record("New"))
    with locked(out / name):
        result = run("migrate", source, "-o", out, "-j1")
    assert (result.exit_code, f"loss: {name} is locked" in result.stderr) == (3, True)
    assert (sigmaconv.verify(out).ok, sigmaconv.verify(out).foreign) == (True, ())
    assert codes(sigmaconv.migrate([], out)) == []
    assert b"disks/new.pgn" in (out / name).read_bytes()


def test_a_locked_output_costs_only_itself_and_only_until_it_is_free(source, tmp_path, locked):
    out = tmp_path / "out"
    sigmaconv.migrate(source, out)
    with locked(out / "disks/book.pgn"):
        book = sigmaconv.migrate(source, out, encoding="utf-16").files[0]
    assert (book.status, "book.pgn is locked" in book.problems[0].message) == ("partial", True)
    assert "disks/book.pgn" in verified(out)
    assert sigmaconv.migrate([], out).files[0].status == "converted"
    assert "Tal" in (out / "disks/book.pgn").read_text(encoding="utf-16")


def test_originals_keep_their_forks_on_a_macs_fat_disk(monkeypatch):
    def replace_with_fork(old, new, replace=Path.replace):
        """As macOS does there: `._name` goes with `name`, or else the target's is deleted."""
        replace(old, new)
        if not old.name.startswith("._"):
            old_fork, new_fork = (path.with_name(f"._{path.name}") for path in (old, new))
            replace(old_fork, new_fork) if old_fork.exists() else new_fork.unlink(missing_ok=True)

    monkeypatch.setattr(Path, "replace", replace_with_fork)
    Path("x").write_bytes(macbinary(replace(WRAPPED, name="Games", rsrc=b"fork")))
    for gone in "Games", "._Games", "nothing":
        manifest = sigmaconv.migrate("x", "out", originals=True)
        [found] = sigmaconv.find("out/originals")
        assert (found.rsrc, codes(manifest.files[1])) == (b"fork", [])
        assert sigmaconv.verify("out")
        Path("out/originals/x", gone).unlink(missing_ok=True)


@pytest.fixture
def flat_battery(tmp_path):
    (tmp_path / "x").write_bytes(macbinary(replace(WRAPPED, modified=datetime(1956, 8, 27))))
    return tmp_path / "x"


def test_a_date_before_1970_reaches_the_outputs(flat_battery, tmp_path):
    book = sigmaconv.migrate(flat_battery, tmp_path / "out", formats="pgn").files[1]
    seconds = (tmp_path / "out" / book.outputs[0].path).stat().st_mtime
    assert (seconds, codes(book)) == (pytest.approx(-421_200_000, abs=14 * 3600), [])


def test_a_date_that_the_disk_cannot_hold_is_told(flat_battery, run, monkeypatch):
    monkeypatch.setattr(os, "utime", lambda path, times: None)
    result = run("migrate", flat_battery, "-o", "out", "-j1")
    assert (result.exit_code, result.stderr.count("given its date, 1956-08-27")) == (0, 1)


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, names do not follow the locale")
def test_names_are_the_same_in_an_ascii_locale(tmp_path):
    (source := tmp_path / "Skøjter").mkdir()
    book = replace(WRAPPED, name="Café Games", data=collection(record("A", note(1, "[DIAGRAM]"))))
    (source / "x.bin").write_bytes(macbinary(book))
    (source / "Søren").write_bytes(record("B"))
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [sys.executable, "-m", "sigmaconv", "migrate", source, "--to", "pgn,md", "-j1"]
    subprocess.run(
        [*command, "--originals", "-o", tmp_path / "ascii"], env=os.environ | ascii_only, check=True
    )
    sigmaconv.migrate(source, tmp_path / "utf-8", formats="pgn,md", originals=True)
    assert {"Skøjter/x.bin/Café Games.pgn", "Skøjter/Søren.md"} < set(verified(tmp_path / "ascii"))
    tables = [(tmp_path / name / "manifest.csv").read_bytes() for name in ("ascii", "utf-8")]
    sums = [(tmp_path / name / "SHA256SUMS").read_bytes() for name in ("ascii", "utf-8")]
    assert (tables[0], sums[0].splitlines()[:-3]) == (tables[1], sums[1].splitlines()[:-3])


def deep(levels, data):
    return zip_of({"Tournaments of the chess club/" * levels + "Games": data})


def test_a_path_past_the_260_characters_of_windows_is_written_and_verified(run):
    for name in "Old", "New":
        Path("x").write_bytes(deep(10, collection(record(name, note(1, "[DIAGRAM]")))))
        result = run("migrate", "x", "-o", "out", "--to", "pgn,md", "--originals", "-j1")
        assert result.exit_code == 0, result.stderr
    paths = [line[66:] for line in Path("out/SHA256SUMS").read_text().splitlines()]
    assert sum(len(path) > 300 for path in paths) == 2 * 5
    assert run("verify", "out").stderr == "out: 14 files whole; nothing changed or missing.\n"


@pytest.mark.skipif(os.name != "nt", reason="only Windows has this form")
def test_windows_gets_paths_in_the_form_that_has_no_limit():
    """Wine takes a long path in any form, so the test above cannot tell."""
    assert str(Folder(Path("C:/a/../out")).waiting) == r"\\?\C:\out\.sigmaconv\waiting"
    assert str(unlimited(Path(r"\\server\share\out"))) == r"\\?\UNC\server\share\out"
    assert str(unlimited(Path(r"\\?\C:\out"))) == r"\\?\C:\out"


@pytest.mark.skipif(os.name != "posix", reason="Windows takes 32,767 characters")
def test_a_path_that_the_system_cannot_hold_is_told_as_such(run):
    Path("x").write_bytes(deep(140, record()))
    result = run("migrate", "x", "-o", "out", "--to", "pgn", "-j1")
    assert (result.exit_code, "too long; choose a shorter" in result.stderr) == (3, True)


def test_a_share_that_has_no_locks_still_takes_a_migration(source, tmp_path, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr(pytest.importorskip("fcntl"), "flock", refuse)
    assert codes(sigmaconv.migrate(source, tmp_path / "out", formats="json")) == []


SHRINKING = """
import os, sys
from sigmaconv.cli import main
from sigmaconv.migration import survey

def shrink_then_hash(data, sha256=survey.sha256_of):
    if len(data) > 1 << 20:
        os.truncate("disks/big", 0)
    return sha256(data)

survey.sha256_of = shrink_then_hash
main(["migrate", "disks", "-o", "out", "-j1"])
"""


def test_a_source_that_shrinks_while_one_process_reads_it_costs_only_itself(source, tmp_path):
    (source / "big").write_bytes(collection(record("Big")).ljust(5 << 20, b"\0"))
    done = subprocess.run([sys.executable, "-c", SHRINKING], cwd=tmp_path, capture_output=True)
    assert (done.returncode, done.stderr.count(b"loss: disks/big: ")) == (3, 1)
    assert "disks/book.pgn" in verified(tmp_path / "out")


def test_a_source_whose_disk_fails_costs_only_itself(source, tmp_path, monkeypatch):
    def scan(entry, scan=supply.identify_all, **options):
        if entry.path.name == "repertoire":
            raise OSError(errno.EIO, "Input/output error")
        return scan(entry, **options)

    monkeypatch.setattr(supply, "identify_all", scan)
    found = statuses(sigmaconv.migrate(source, tmp_path / "out"))
    assert (found["disks/repertoire"], found["disks/book.gc5"]) == ("failed", "converted")
