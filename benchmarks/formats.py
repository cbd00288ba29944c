"""The other ways in and out, each against the plain conversion to PGN."""

from pathlib import Path

import sigmaconv
from benchmarks import inputs
from benchmarks.measure import SIGMACONV, in_turns, python, ratio, run, show

CHANGED = (
    "from dataclasses import replace; "
    "sigmaconv.write((replace(game, event='X') for game in sigmaconv.read('games')), 'out.pgn')"
)


def convert(source: str, output: str, *options: str) -> list[str]:
    return [*SIGMACONV, source, "-o", output, "--jobs", "1", *options]


def formats() -> None:
    """10,000 games on one core, as times of Sigma to PGN"""
    games = inputs.ten_thousand()
    Path("games").write_bytes(games)
    Path("version 4").write_bytes(inputs.as_version_4(games))
    inputs.fill_with_single_games(Path("singles"), inputs.records_of(games)[:2000])
    for name in "games.json", "games.jsonl":
        run(*convert("games", name))
    # Few pieces are left at the end of a long game, so every game is followed to its own end.
    ending = max(sigmaconv.read(games), key=lambda game: len(game.moves)).board().fen()
    cases = {
        "to Markdown": (convert("games", "out.md"), "at most 4"),
        "to HTML": (convert("games", "out.html"), "at most 6"),
        "to .gc5": (convert("games", "out.gc5"), "at most 5"),
        "JSON to PGN": (convert("games.json", "out.pgn"), "at most 4"),
        "JSON Lines to PGN": (convert("games.jsonl", "out.pgn"), "at most 4"),
        "version 4 to PGN": (convert("version 4", "out.pgn"), "at most 5"),
        "changed in Python, to PGN": (python(CHANGED), ""),
        "--position, an ending": (convert("games", "out.pgn", "--position", ending), "at most 1.5"),
        "2,000 single-game files to one PGN": (convert("singles", "out.pgn"), "at most 5"),
    }
    commands = {name: command for name, (command, _) in cases.items()}
    t = in_turns({"to PGN": convert("games", "out.pgn"), **commands})
    for name, (_, target) in cases.items():
        ratio(f"{name}, in times", t[name], t["to PGN"], target)


def archive() -> None:
    """Our JSON of 100,000 games, back to PGN"""
    Path("large").write_bytes(inputs.large())
    Path("tenth").write_bytes(inputs.ten_thousand())
    for suffix in "json", "jsonl":
        runs = []
        for name in "tenth", "large":
            run(*SIGMACONV, name, "-o", f"archive.{suffix}")
            runs.append(run(*convert(f"archive.{suffix}", "out.pgn")))
            assert runs[-1].status == 0
        tenth, whole = runs
        size = Path(f"archive.{suffix}").stat().st_size / 2**20
        show(f"{size:.0f} MB of .{suffix}", f"{whole.seconds:.1f} s, {whole.megabytes:.0f} MB")
        ratio("time against 10,000 games", [whole.seconds], [tenth.seconds], "at most 11")
        ratio("memory against the file's size", [whole.megabytes], [size], "at most 2.5")
