"""A checksum is never forgotten, and `verify` names each file that differs from its own."""

import shutil
import unicodedata
from pathlib import Path

import pytest

import sigmaconv
from sigmaconv import verify
from tests.fixtures.v5 import collection, record
from tests.migration.folders import BOOK, box, codes, flip, stamps, verified


def named(folder):
    found = verify(folder)
    return {*found.changed, *found.missing}


def test_a_rotten_original_stays_listed_and_the_advice_brings_it_back(source, run):
    command = "migrate", source, "-o", "out", "--originals", "--to", "pgn", "-j1"
    run(*command)
    rotten = Path("out/originals/disks/book.gc5")
    [line] = [s for s in Path("out/SHA256SUMS").read_text().split("\n") if "/book.gc5" in s]
    flip(rotten)
    assert "book.gc5 was edited or is corrupt, and was left; to get it back" in run(*command).stderr
    assert line in Path("out/SHA256SUMS").read_text()
    result = run("verify", "out")
    assert (result.exit_code, result.stdout) == (3, "changed: originals/disks/book.gc5\n")
    rotten.rename("rotten")
    assert run("verify", "out", "-q").stdout == "missing: originals/disks/book.gc5\n"
    run(*command)
    assert (run("verify", "out").exit_code, rotten.read_bytes()) == (0, BOOK)


@pytest.fixture
def out(tmp_path):
    (tmp_path / "Café").write_bytes(collection(record()))
    sigmaconv.migrate(tmp_path / "Café", tmp_path / "first", formats="pgn")
    return (tmp_path / "first").rename(tmp_path / "out")


def test_a_moved_folder_is_checked_with_progress_and_nothing_is_written(out):
    before, steps = stamps(out), []
    assert verify(out, progress=lambda *step: steps.append(step))
    assert (stamps(out), steps[-1]) == (before, (5, 5))


def test_files_that_are_not_ours_are_listed_and_are_no_fault(out, run):
    for number in range(21):
        (out / f"note {number:02}").touch()
    result = run("verify", out)
    assert (result.exit_code, result.stdout.count("not ours: note")) == (0, 20)
    assert "5 files whole; nothing changed or missing; 21 not ours" in result.stderr
    assert run("verify", out, "--verbose").stdout.endswith("not ours: note 20\n")
    assert run("verify", out, "--quiet").output == ""


def test_a_name_that_a_mac_has_decomposed_is_found(out):
    (out / "Café.pgn").rename(out / unicodedata.normalize("NFD", "Café.pgn"))
    assert (verify(out).ok, verify(out).foreign) == (True, ())


def test_a_whole_twin_in_another_unicode_form_hides_no_corrupt_file(out):
    twin = unicodedata.normalize("NFD", "Café.pgn")
    if (out / twin).exists():
        pytest.skip("this disk takes them for one name")
    shutil.copy(out / "Café.pgn", out / twin)
    flip(out / "Café.pgn")
    assert (verify(out).changed, verify(out).foreign) == (("Café.pgn",), (twin,))


def test_a_run_on_a_folder_with_decomposed_names_writes_nothing_twice():
    sigmaconv.migrate(box("Café", é=BOOK), "out", formats="pgn")
    for path in "out/Café/é.pgn", "out/Café":
        Path(path).rename(Path(path).with_name(unicodedata.normalize("NFD", Path(path).name)))
    sigmaconv.migrate("Café", "out", formats="json")
    assert [len(list(each.iterdir())) for each in Path("out").glob("Caf*")] == [2]
    assert (verify("out").ok, verify("out").foreign) == (True, ())


def test_without_the_journal_the_manifest_names_what_the_checksums_lack(out):
    shutil.rmtree(out / ".sigmaconv")
    (out / "SHA256SUMS").write_bytes((out / "SHA256SUMS").read_bytes().partition(b"\n")[2])
    (out / "Café.pgn").unlink()
    assert verify(out).missing == ("Café.pgn",)


def test_without_the_journal_any_changed_byte_of_the_checksums_fails(out):
    shutil.rmtree(out / ".sigmaconv")
    sums = (out / "SHA256SUMS").read_bytes()
    assert verify(out)
    for place, byte in enumerate(sums):
        (out / "SHA256SUMS").write_bytes(sums[:place] + bytes([byte ^ 1]) + sums[place + 1 :])
        assert not verify(out)


def test_a_line_that_leads_out_of_the_folder_is_damage(out):
    shutil.rmtree(out / ".sigmaconv")
    with (out / "SHA256SUMS").open("a") as sums:
        sums.write(f"{'0' * 64}  ../Cafe\n")
    assert named(out) == {"SHA256SUMS"}


@pytest.mark.parametrize("harm", ["deleted", "changed"])
def test_harm_to_the_journal_costs_no_checksum(harm, out, tmp_path):
    journal = out / ".sigmaconv/journal.jsonl"
    sha256 = (out / "SHA256SUMS").read_text("utf-8")[:64]
    journal.write_text(journal.read_text().replace(sha256, "0" * 64) if harm == "changed" else "")
    (tmp_path / "new").write_bytes(record("New"))
    manifest = sigmaconv.migrate(tmp_path / "new", out, formats="pgn")
    assert (codes(manifest), len(manifest.files), verify(out).ok) == ([], 2, True)
    assert "Café.pgn" in verified(out)


def test_one_rotten_hash_in_the_journal_does_not_condemn_the_checksums(out):
    journal = out / ".sigmaconv/journal.jsonl"
    entry = '"SHA256SUMS": "'
    assert entry in journal.read_text()
    journal.write_text(journal.read_text().replace(entry, entry + "0"))
    assert verify(out)


def test_a_folder_that_fails_does_not_stop_the_next(out, run):
    result = run("verify", "mistyped", out)
    assert (result.exit_code, "5 files whole" in result.stderr) == (1, True)


def test_checksums_that_are_not_ours_claim_nothing(source, tmp_path):
    (out := tmp_path / "out").mkdir()
    (out / "SHA256SUMS").write_text(f"{'0' * 64}  photo\n")
    with pytest.raises(sigmaconv.SigmaError, match="not a migration's folder"):
        verify(out)
    assert codes(sigmaconv.migrate(source, out, formats="pgn")) == ["not_replaced"]
    assert (verify(out).ok, verify(out).foreign) == (True, ("SHA256SUMS",))


@pytest.mark.parametrize("name", ["disks", "disks/book.gc5", "mistyped"])
def test_what_is_no_migration_is_an_error(name, source, run):
    result = run("verify", name)
    assert (result.exit_code, result.stderr.startswith("error: ")) == (1, True)


def test_the_journal_holds_a_small_spare_that_gives_the_manifest_back(tmp_path):
    files = {f"Game {number}": record(f"Player {number}") for number in range(20)}
    sigmaconv.migrate(box(tmp_path / "box", **files), out := tmp_path / "many", formats="pgn")
    manifest = out / "manifest.json"
    assert (out / ".sigmaconv/journal.jsonl").stat().st_size < manifest.stat().st_size / 2
    manifest.unlink()
    assert len(sigmaconv.migrate([], out).files) == 20
    assert verify(out).ok
