"""Outputs are written whole, or not at all."""

import errno
import os
import sys
from pathlib import Path

import pytest

import sigmaconv
from sigmaconv import Game, SigmaError
from sigmaconv.pipeline.writing import destination
from tests.fixtures.games import TUTORIAL, codes
from tests.fixtures.v5 import DAMAGED, record


def test_a_disk_is_no_output(tmp_path, monkeypatch):
    assert not destination._is_device(Path("/dev/no-such-disk"))
    monkeypatch.setattr(Path, "is_block_device", lambda path: True)
    with pytest.raises(SigmaError, match="is a disk"):
        sigmaconv.write(Game(), tmp_path / "disk", "pgn")


def test_parts_left_from_an_earlier_run_get_a_warning(tmp_path):
    reports = [sigmaconv.write([Game()] * 4, tmp_path / "x.pgn", split=n) for n in (1, 2)]
    assert [codes(report) for report in reports] == [[], ["stale_parts"]]


@pytest.mark.parametrize(
    ("earlier", "now", "stale"), [(1, 50, "x-001.pgn"), (50, 1, "x-01.pgn"), (50, None, "x-01.pgn")]
)
def test_so_do_parts_whose_numbers_have_another_width(tmp_path, earlier, now, stale):
    games = sigmaconv.Collection([Game()] * 100)
    sigmaconv.write(games, tmp_path / "x.pgn", split=earlier)
    [problem] = sigmaconv.write(games, tmp_path / "x.pgn", split=now).problems
    assert (problem.code, stale in problem.message) == ("stale_parts", True)


@pytest.mark.parametrize(("failing", "exit_code"), [("x-01.pgn", 1), ("x-03.pgn", 3)])
def test_a_failed_rename_exits_1_only_if_nothing_has_changed(run, monkeypatch, failing, exit_code):
    def replace(path, target):
        if target == Path(failing):
            raise OSError(errno.EIO, "Input/output error", str(path))
        return os.replace(path, target)  # noqa: PTH105

    monkeypatch.setattr(Path, "replace", replace)
    result = run(TUTORIAL, "--split", "6", "-o", "x.pgn")
    written = sorted(path.name for path in Path().iterdir())
    assert result.exit_code == exit_code
    assert written == ([] if exit_code == 1 else ["x-01.pgn", "x-02.pgn"])
    told = "New: x-01.pgn through x-02.pgn. Missing, or left from an earlier run: x-03.pgn through"
    assert (told in result.stderr) == (exit_code == 3)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_names_that_are_not_unicode_and_links_that_loop(tmp_path):
    (source := tmp_path / "caf\udce9").write_bytes(DAMAGED)
    (tmp_path / "loop.pgn").symlink_to("loop.pgn")
    for name in "caf\udce9.json", "caf\udce9.html", "loop.pgn":
        assert sigmaconv.convert([source, record()], tmp_path / name, split=2).games == 3
    assert sigmaconv.write(Game(comment="[DIAGRAM]"), tmp_path / "caf\udce9.md").games == 1
    assert len(sigmaconv.read(tmp_path / "caf\udce9-01.json")) == 2


def test_a_file_in_the_place_of_the_pictures_is_named_and_nothing_is_written(tmp_path):
    (tmp_path / "x-diagrams").write_text("mine")
    with pytest.raises(SigmaError, match="x-diagrams: is a file"):
        sigmaconv.write(Game(comment="[DIAGRAM]"), tmp_path / "x.md")
    assert [path.name for path in tmp_path.iterdir()] == ["x-diagrams"]


def test_a_failure_midway_leaves_the_old_file(tmp_path):
    def games():
        yield from [Game()] * 1000
        raise KeyboardInterrupt

    (tmp_path / "out.pgn").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        sigmaconv.write(games(), tmp_path / "out.pgn")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out.pgn", "old")]
