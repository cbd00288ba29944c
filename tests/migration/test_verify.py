"""A checksum is never forgotten, and `verify` names each file that differs from its own."""

import os
import random
import shutil
import unicodedata
from dataclasses import astuple
from pathlib import Path

import pytest

import sigmaconv
from sigmaconv import verify
from tests.fixtures.v5 import collection, record
from tests.migration.folders import BOOK, codes, flip, stamps, verified, written


def named(folder):
    found = verify(folder)
    return {*found.changed, *found.missing}


class Archive:
    """Three boxes that change at random, and the runs that migrate some of them."""

    def __init__(self, place, seed):
        self.dice, self.out = random.Random(seed), place / "out"
        self.boxes = [place / "a" / "box", place / "b" / "box", place / "crate"]
        self.may_add = seed % 3 > 0

    def change(self):
        box = self.dice.choice(self.boxes)
        if self.dice.random() < 0.2:
            shutil.rmtree(box, ignore_errors=True)
        file = self.dice.choice(self.boxes) / self.dice.choice("xy")
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(record(self.dice.choice("ABCD")))
        if self.dice.random() < 0.2:
            (file.parent / self.dice.choice("xy")).unlink(missing_ok=True)

    def run(self, out):
        there = [box for box in self.boxes if box.exists()]
        return sigmaconv.migrate(
            self.dice.sample(there, self.dice.randint(1, len(there))),
            out,
            add=self.may_add and self.dice.random() < 0.4,
            formats=self.dice.choice(["pgn", "json"]),
            encoding=self.dice.choice(["utf-8", "utf-16"]),
            originals=self.dice.random() < 0.3,
        )


@pytest.mark.parametrize("seed", range(2 if os.name == "nt" else 6))  # Files are slow under Wine.
def test_after_any_runs_each_harmed_file_is_named_until_it_is_whole_again(seed, tmp_path):
    archive = Archive(tmp_path, seed)
    out, dice = archive.out, archive.dice
    for _ in range(6):
        archive.change()
        archive.change()
        manifest = archive.run(out)
        assert astuple(verify(out)) == (len(written(out)), (), (), ())
        assert {*verified(out), "SHA256SUMS"} == written(out)
        assert {output.path for r in manifest.files for output in r.outputs} < written(out)
        originals = {r.source: r.sha256 for r in manifest.files if not r.duplicate_of}
        assert all(originals[r.duplicate_of] == r.sha256 for r in manifest.files if r.duplicate_of)
    for name in sorted(written(out)):
        whole = (out / name).read_bytes()
        flip(out / name, dice)
        assert verify(out).changed == (name,)
        (out / name).unlink()
        assert verify(out).missing == (name,)
        (out / name).write_bytes(whole)
    for is_flipped in True, False:
        copy = shutil.copytree(out, tmp_path / f"copy-{is_flipped}")
        names = sorted(written(copy))
        harmed = set(dice.sample(names, len(names) // 2))
        for name in sorted(harmed):
            flip(copy / name, dice) if is_flipped else (copy / name).unlink()
        archive.change()
        archive.run(copy)
        assert named(copy) == {name for name in harmed if is_flipped or not (copy / name).exists()}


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
    manifest = sigmaconv.migrate(tmp_path / "new", out, formats="pgn", add=True)
    assert (codes(manifest), len(manifest.files), verify(out).ok) == ([], 2, True)
    assert "Café.pgn" in verified(out)


def test_one_rotten_hash_in_the_journal_does_not_condemn_the_checksums(out):
    journal = out / ".sigmaconv/journal.jsonl"
    entry = '["wrote", "SHA256SUMS", "'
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


@pytest.mark.parametrize("rest", [["-o", "-"], [], ["other", "--to", "pgn"], ["first"]])
def test_an_input_named_verify_still_converts(rest, run):
    Path("verify").write_bytes(record("Named"))
    Path("other").write_bytes(BOOK)
    sigmaconv.migrate("other", "first", formats="gc5")
    result = run("verify", *rest)
    assert (result.exit_code, '[White "Named"]' in result.stdout) == (0, True)
    assert ("is taken as an input" in result.stderr) == (rest == ["first"])
