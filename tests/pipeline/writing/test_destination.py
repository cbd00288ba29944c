"""Outputs are written whole, or not at all."""

import sys
from pathlib import Path

import pytest

import sigmaconv
from sigmaconv import Game, SigmaError
from sigmaconv.pipeline.writing import destination
from tests.fixtures.games import codes
from tests.fixtures.v5 import DAMAGED


def test_a_disk_is_no_output(tmp_path, monkeypatch):
    assert not destination._is_device(Path("/dev/no-such-disk"))
    monkeypatch.setattr(Path, "is_block_device", lambda path: True)
    with pytest.raises(SigmaError, match="is a disk"):
        sigmaconv.write(Game(), tmp_path / "disk", "pgn")


def test_parts_left_from_an_earlier_run_get_a_warning(tmp_path):
    reports = [sigmaconv.write([Game()] * 4, tmp_path / "x.pgn", split=n) for n in (1, 2)]
    assert [codes(report) for report in reports] == [[], ["stale_parts"]]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_names_that_are_not_unicode_and_links_that_loop(tmp_path):
    (source := tmp_path / "caf\udce9").write_bytes(DAMAGED)
    (tmp_path / "loop.pgn").symlink_to("loop.pgn")
    for name in "caf\udce9.json", "caf\udce9.html", "loop.pgn":
        assert sigmaconv.convert([source, source], tmp_path / name, split=2).games == 4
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
