"""Each command in the docs of an earlier release still runs, but for the changelog's breaks."""

import shlex
import shutil
from importlib.util import find_spec
from pathlib import Path

import pytest

import sigmaconv
from tests.corpus import ROOT, absent
from tests.fixtures import containers, openings
from tests.fixtures.games import TUTORIAL, game_of, gc5

COMMANDS = {
    line
    for path in (ROOT / "tests" / "stored").glob("release-*/examples-commands.txt")
    for line in path.read_text(encoding="utf-8").splitlines()
    if "..." not in line  # A synopsis.
}
NAMES = "Tal, Mikhail", "Spassky", "Jensen, Karl", "K Jensen"
GAMES = gc5([game_of("e4 e5", white=name, date="1959.01.01") for name in NAMES], title="Mine")


@pytest.fixture
def files_of_the_examples(run):
    wrapped = containers.mac_file("Games", GAMES, b"")
    Path("floppy.dsk").write_bytes(containers.hfs(wrapped))
    Path("Repertoire").write_bytes(openings.hashed("e4 e5", "d4"))
    for name in "Games.sit.hqx", "Openings.hqx":
        Path(name).write_bytes(containers.binhex(wrapped))
    for name in "My Games", "Games", "Lektionen":
        Path(name).write_bytes(GAMES)
    for name in "Old Mac", "disk A", "disk B", "disks", "floppies", "box1", "box2", "samples":
        Path(name).mkdir()
        Path(name, "From Boris").write_bytes(GAMES)
    Path("box1/Club").write_bytes(gc5([game_of("d4 d5")], title="Club"))
    shutil.copy(TUTORIAL, "samples")
    sigmaconv.convert("My Games", "games.json")


@pytest.mark.parametrize("line", sorted(COMMANDS))
def test_it_runs_without_a_loss(line, run, files_of_the_examples):
    _, *arguments = shlex.split(line)
    if "pdf" in line and not find_spec("typst"):
        absent("the package typst")
    if arguments[0] in ("verify", "rescued") or arguments[:2] == ["migrate", "-o"]:
        sigmaconv.migrate("box1", "rescued", originals=True)
    if "--add" in arguments:
        assert "`migrate --add`" in (ROOT / "CHANGELOG.md").read_text(encoding="utf-8")
        arguments.remove("--add")
    result = run(*arguments)
    assert result.exit_code == 0, result.stderr
