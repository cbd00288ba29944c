"""Whatever is migrated, and wherever a run is killed, the archive only grows."""

import os
import random
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import astuple
from hashlib import sha256
from itertools import count
from pathlib import Path

import pytest

import sigmaconv
from sigmaconv import verify
from sigmaconv.migration import folder, journal
from tests.fixtures.v5 import collection, record
from tests.migration.folders import box, cyrillic, flip, stamps, tree, verified, whites, written

OUT = Path("out")


class Killed(BaseException):
    pass


def dying_at(step, patch):
    """Kill a run at its `step`-th move or line of the journal. Nothing is cleaned up after that."""
    steps = count()

    def fatal(call):
        def wrapper(*arguments):
            if Path(str(arguments[0])).name != ".part" and next(steps) >= step:
                patch.setattr(folder.shutil, "rmtree", lambda *_, **__: None)
                raise Killed
            return call(*arguments)

        return wrapper

    patch.setattr(Path, "replace", fatal(Path.replace))
    patch.setattr(journal.Journal, "append", fatal(journal.Journal.append))


def games_file(name):
    """A game with a Russian name, and a deleted one."""
    return collection(record(f"{name} {cyrillic('Таль')}"), record(f"{name} deleted"), listed=[0])


CONTENTS = {sha256(games_file(name)).hexdigest(): name for name in "ABCDEF"}


class Archivist:
    """Boxes that change, move, swap places and go, and runs that give and forget options."""

    def __init__(self, seed):
        self.dice = random.Random(seed)
        self.places = [Path("a/box"), Path("b/box"), Path("crate")]

    def change(self):
        one, other = self.dice.sample(self.places, 2)
        what = self.dice.choice(["write"] * 4 + ["delete", "take away", "swap"])
        if what == "swap":
            box(one).rename("spare"), box(other).rename(one), Path("spare").rename(other)
        elif what == "take away":
            shutil.rmtree(one, ignore_errors=True)
        elif what == "delete":
            (one / self.dice.choice("xyz")).unlink(missing_ok=True)
        else:
            box(one, **{self.dice.choice("xyz"): games_file(self.dice.choice("ABCDEF"))})

    def run(self):
        dice, there = self.dice, [place for place in self.places if place.exists()]
        choices = {
            "formats": dice.choice(["json", "jsonl"]),
            "originals": True,
            "include_deleted": True,
            "source_encoding": "mac_cyrillic",
            "variations": dice.random() < 0.5,
        }
        given = {name: value for name, value in choices.items() if dice.random() < 0.2}
        return sigmaconv.migrate(dice.sample(there, dice.randint(0, len(there))), OUT, **given)


def holdings(manifest):
    """By entry: its content, its outputs' paths, and the games that its PGN shows."""
    found = {}
    for entry in manifest.files:
        paths = {output.path for output in entry.outputs}
        shown = [name for path in paths if path.endswith(".pgn") for name in whites(OUT / path)]
        facts = {word for name in shown for word in name.split()} - {cyrillic("Таль")}
        assert {name[0] for name in shown} <= {CONTENTS[entry.sha256]}
        found[entry.source] = entry.sha256, paths | facts
    return found


@pytest.mark.parametrize("seed", range(2 if os.name == "nt" else 8))  # Files are slow under Wine.
def test_after_any_runs_nothing_has_gone_and_each_harmed_file_is_named(seed, monkeypatch):
    archivist = Archivist(seed)
    dice = archivist.dice
    earlier = holdings(sigmaconv.migrate(box("crate", x=games_file("A")), OUT, formats="pgn"))
    for _ in range(10):
        for _ in range(3):
            archivist.change()
        if dice.random() < 0.5:
            with monkeypatch.context() as patch, suppress(Killed):
                dying_at(dice.randrange(12), patch)
                archivist.run()
        now = holdings(archivist.run())
        for source, (content, kept) in earlier.items():
            assert (now[source][0], kept - now[source][1]) == (content, set())
        assert astuple(verify(OUT)) == (len(written(OUT)), (), (), ())
        assert {*verified(OUT), "SHA256SUMS"} == written(OUT)
        earlier = now
    for name in sorted(written(OUT)):
        whole = (OUT / name).read_bytes()
        flip(OUT / name, dice)
        assert verify(OUT).changed == (name,)
        (OUT / name).unlink()
        assert verify(OUT).missing == (name,)
        (OUT / name).write_bytes(whole)


def test_an_entry_gets_new_options_in_all_its_outputs_or_in_none(monkeypatch):
    for step in count():
        shutil.rmtree(OUT, ignore_errors=True)
        sigmaconv.migrate(box("a", x=games_file("A")), OUT, formats="pgn,json")
        with monkeypatch.context() as patch, suppress(Killed):
            dying_at(step, patch)
            sigmaconv.migrate("a", OUT, source_encoding="mac_cyrillic")
            break
        assert verify(OUT)
        assert sigmaconv.migrate([], OUT).problems == ()
        assert whites("out/a/x.pgn") == [sigmaconv.read("out/a/x.json")[0].white]
    assert step > 8


def test_a_running_migration_refuses_a_second_and_its_kill_loses_nothing(run):
    first = sigmaconv.migrate(box("a", x=record("A")), OUT, formats="pgn")
    shutil.rmtree("a")
    box("b", **{f"{number}": record(f"P{number}") for number in range(3)})
    stalling = (
        "import time; from sigmaconv.cli import main; from sigmaconv.migration import reports; "
        "reports.finish = lambda *_: time.sleep(600); main(['migrate', 'b', '-o', 'out', '-j1'])"
    )
    with subprocess.Popen([sys.executable, "-c", stalling]) as process:
        try:
            while process.poll() is None and not Path("out/b/2.pgn").exists():
                time.sleep(0.01)
            refused = run("migrate", "b", "-o", "out")
        finally:
            process.kill()
    assert (refused.exit_code, "another run is writing to out" in refused.stderr) == (1, True)
    assert (verify(OUT).ok, verify(OUT).foreign) == (True, ())
    manifest = sigmaconv.migrate([], OUT)
    assert (manifest.files[:1], len(manifest.files), verify(OUT).ok) == (first.files, 4, True)


def test_a_killed_run_is_finished_by_the_next_and_a_third_rewrites_nothing():
    source = box("disks", **{f"{number}": collection(record(f"P{number}")) for number in range(60)})
    sigmaconv.migrate(source, "calm")
    command = [sys.executable, "-m", "sigmaconv", "migrate", source, "-o", OUT, "-j2"]
    with subprocess.Popen(command) as process:
        while process.poll() is None and not Path("out/disks/10.pgn").exists():
            time.sleep(0.002)
        process.kill()
    assert tree(OUT).items() <= tree(Path("calm")).items()
    sigmaconv.migrate(source, OUT, jobs=2)
    assert tree(OUT) == tree(Path("calm"))
    before = stamps(OUT)
    sigmaconv.migrate(source, OUT)
    assert stamps(OUT) == before
