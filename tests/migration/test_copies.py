"""Damaged copies in an archive."""

import shutil
from pathlib import Path

import pytest

import sigmaconv
from sigmaconv import migrate, verify
from tests.fixtures.raw import overwritten
from tests.fixtures.v5 import collection, extents, record
from tests.migration.folders import box, codes, statuses, text_of, whites

WHOLE = collection(*(record(f"Player {number}") for number in range(4)))


def without(game):
    position, size = extents(WHOLE)[game]
    return overwritten(WHOLE, position, bytes(size))


def test_a_damaged_copy_beside_a_whole_file_gets_only_its_original(run):
    box("a", bad=without(1), good=WHOLE)
    result = run("migrate", "a", "-o", "out", "--to", "pgn", "--originals", "-j1")
    assert (result.exit_code, "4 games were saved.\n" in result.stderr) == (0, True)
    assert ("attention" in result.stderr, Path("out/a/bad.pgn").exists()) == (False, False)
    assert Path("out/originals/a/bad").read_bytes() == without(1)
    assert len(sigmaconv.read_all("out", strict=True)) == 4


@pytest.mark.parametrize("order", ["bad good", "good bad"])
def test_a_kept_original_tells_a_damaged_copy_whichever_came_first(order):
    for name in order.split():
        data = WHOLE if name == "good" else without(2)
        manifest = migrate(box(name, x=data), "out", formats="pgn", originals=True)
        shutil.rmtree(name)
    assert statuses(manifest) == {"good/x": "converted", "bad/x": "duplicate"}
    assert not any(record.needs_attention for record in manifest.files)
    for file in Path("out").rglob("*.pgn"):
        file.unlink()
    assert statuses(migrate([], "out", formats="json")) == statuses(manifest)
    kept = [path.name for path in Path("out").glob("bad/*")]
    assert (kept, verify("out").ok) == (["x.pgn"] if order == "bad good" else [], True)


def test_a_damaged_copy_supplies_no_output():
    migrate(box("a", bad=without(1), good=WHOLE), "out", formats="pgn")
    for path in "a/good", "out/a/good.pgn":
        Path(path).unlink()
    assert codes(migrate(box("b", bad=without(1)), "out")) == []
    assert (codes(migrate([], "out")), verify("out").missing) == (["needs_source"], ("a/good.pgn",))


@pytest.mark.parametrize("mends", [True, False])
def test_copies_that_are_all_damaged_are_each_converted_and_may_mend_each_other(mends, run):
    other = without(2) if mends else overwritten(without(1), extents(WHOLE)[2][0], bytes(20))
    manifest = migrate(box("a", x=without(1), y=other), "out", originals=True)
    assert set(statuses(manifest).values()) == {"partial"}
    assert ("Converting them together mends them" in text_of("out/index.html")) == mends
    run("out", "-o", "all.pgn")
    assert len(whites("all.pgn")) == 3 + mends
