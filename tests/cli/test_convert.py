import errno
import json
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

import sigmaconv
from sigmaconv.cli import terminal
from sigmaconv.model.macfile import MacFile
from sigmaconv.version import VERSION
from tests.fixtures.containers import appledouble, mac_file, macbinary, zip_of
from tests.fixtures.games import TUTORIAL, gc5
from tests.fixtures.raw import overwritten
from tests.fixtures.v5 import collection, note, record

COMMAND = [sys.executable, "-m", "sigmaconv"]
DAMAGED = collection(record("A"), record("B", bits=bytes.fromhex("c5100080")))


def test_data_goes_to_standard_output_and_the_summary_to_standard_error(run):
    result = run("-", "--to", "jsonl", input=record("Søren"))
    assert (result.exit_code, json.loads(result.stdout)["white"]) == (0, "Søren")
    assert result.stderr.splitlines()[1:] == ["Wrote 1 game to standard output."]
    assert run("-", "-q", input=record("Søren")).stderr == ""


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b"", "the file is empty"),
        (b"Dear diary", "looks like text"),
        (b'[Event "?"]\n\n1. e4 *', "this is PGN"),
        (b"%PDF-1.4", "a PDF document"),
        (b'{"name": "x"}', "not a collection"),
        (zip_of({"a": b"x", "b": b"y"}), "no Sigma Chess file in this zip, among 2 files"),
        (
            macbinary(MacFile("Pic", b"\xff\xd8\xff", type="JPEG", creator="GKON")),
            "Pic: not a Sigma Chess file: it looks like a picture",
        ),
        (b"encrcdsa" + bytes(999), "password"),
        (collection(record())[:500], "cut off"),
        (collection(bytes(30)), "no game could be read"),
        (None, "no such file"),
        ("folder", "no Sigma Chess file in this folder"),
    ],
    ids=range(12),
)
def test_what_cannot_be_converted_gets_one_clear_line_and_no_file(run, content, said):
    if content == "folder":
        Path("in").mkdir()
    elif content is not None:
        Path("in").write_bytes(content)
    result = run("in", "-o", "out.pgn")
    [line] = result.stderr.splitlines()
    assert (result.exit_code, line[:11], said in line) == (1, "error: in: ", True), line
    assert {path.name for path in Path().iterdir()} <= {"in"}


@pytest.mark.parametrize(
    "arguments",
    [
        "-o out",
        "-o out.doc",
        "--to doc",
        "--split 0 -o x.pgn",
        "--split 5",
        "--split lichess -o x.md",
        "--encoding rot13",
        "--games x",
        "--piece-letters KD",
        "--jobs 0",
        "--event open --event club",
        "-o a.pgn -o a.html",
    ],
)
def test_wrong_arguments_are_exit_2(run, arguments):
    assert run(TUTORIAL, *arguments.split()).exit_code == 2
    assert list(Path().iterdir()) == []


def test_an_archive_whose_members_are_all_locked_is_not_called_empty(run):
    locked = overwritten(zip_of({"a": record()}), 6, b"\1")
    assert run("-", input=locked).stderr.startswith("error: a: is locked with a password")


def test_a_damaged_game_costs_only_itself_and_is_named(run):
    Path("old.gc5").write_bytes(DAMAGED)
    result = run("old.gc5", "-o", "out.pgn", "-q")
    assert (
        result.stderr == "loss: old.gc5: game 2 (B - Smyslov): ply 3 is not legal: "
        "the rook on a1 would go nowhere; kept the 2 plies before it\n"
    )
    assert (result.exit_code, Path("out.pgn").read_text().count("[Event ")) == (3, 2)


@pytest.mark.parametrize("output", ["out.pgn", "-"])
def test_strict_stops_at_a_loss_and_writes_nothing(run, output):
    result = run("-", "--strict", "-o", output, input=DAMAGED)
    assert (result.exit_code, result.stdout, list(Path().iterdir())) == (1, "", [])


def test_repeated_problems_are_summed_up_but_complete_in_json(run):
    result = run("-", "--to", "json", input=collection(*[record("A", note(1, "\0"))] * 40))
    assert result.stderr.splitlines() == [
        "loss: games 1-40: 1 byte of the comment at ply 1 lost; the gap is marked",
        "Wrote 40 games to standard output; 40 losses.",
    ]
    assert len(json.loads(result.stdout)["problems"]) == 40


def test_an_empty_collection_is_a_warning(run):
    result = run("-", input=collection())
    assert (result.exit_code, result.stderr.splitlines()[0]) == (
        0,
        "warning: the collection has no games",
    )


def test_one_input_that_is_not_sigmas_among_others_is_a_loss(run):
    result = run(TUTORIAL, "-", "-o", "out.pgn", input=b"Dear diary")
    assert (result.exit_code, Path("out.pgn").exists()) == (3, True)


def test_a_fork_that_is_named_beside_its_file_does_not_double_it(run):
    Path("x").write_bytes(record())
    Path("x.rsrc").write_bytes(appledouble(mac_file("x")))
    assert [run(*names).stdout.count("[Event ") for names in (["x", "x.rsrc"], ["x.rsrc"])] == [
        1,
        1,
    ]


def test_games_are_picked_and_no_match_is_exit_1(run):
    assert run("-", "--player", "a", "--games", "1", input=DAMAGED).stdout.count("[Event ") == 1
    result = run(TUTORIAL, "--player", "nobody", "-o", "out.pgn")
    assert (result.exit_code, result.stderr, list(Path().iterdir())) == (
        1,
        'error: no game matches; found no "nobody"\n',
        [],
    )


def test_an_option_without_effect_is_a_warning(run):
    result = run("-", "--notation", "figurine", input=record())
    assert ("2. Nf3" in result.stdout, "--notation has no effect on pgn" in result.stderr) == (
        True,
        True,
    )


def test_a_missing_output_folder_is_named(run):
    assert run(TUTORIAL, "-o", "no/out.pgn").stderr.startswith(f"error: {Path('no/out.pgn')}: ")


def test_info_lists_the_contents_and_counts_the_deleted(run):
    Path("x").write_bytes(collection(record("\x1b[2J"), record("B"), listed=[0], title="T"))
    lines = run("info", "x").stdout.splitlines()
    assert lines[:2] == ["x: Sigma Chess 5 or 6 collection", "  Title       T"]
    assert lines[-1] == "  1  \\x1b[2J - Smyslov (4 plies)"
    [summary] = json.loads(run("info", "--json", "x").stdout)
    assert (summary["games"], summary["deleted"], summary["contents"][0]["plies"]) == (1, 1, 4)


def test_info_on_our_json_marks_deleted_games_and_does_not_call_it_cut_off(run):
    data = collection(record("A"), record("B", note(1, "Cut off here")), listed=[0])[:-5]
    run("-", "--include-deleted", "-o", "x.json", input=data)
    lines = run("info", "x.json").stdout.splitlines()
    assert lines[0] == "x.json: sigmaconv JSON file"
    assert "  2  B - Smyslov (4 plies, PARTIAL, DELETED)" in lines


def test_info_on_a_large_collection_reads_only_its_start(run):
    data = collection(*[record()] * 1000, bytes(30))
    result = run("info", "-", input=data)
    assert (result.exit_code, "and 981 more" in result.stdout) == (0, True)
    assert run("info", "--all", "-", input=data).exit_code == 3


def test_help_shows_how_to_convert_and_the_version_works(run):
    assert "-o, --output" in run("--help").stdout
    assert run("--version").stdout == f"sigmaconv {VERSION}\n"


def test_a_console_that_is_not_utf_8_gets_utf_8_data_and_readable_messages():
    env = os.environ | {"PYTHONIOENCODING": "cp437", "LC_ALL": "C", "PYTHONUTF8": "0"}
    data = record("“Ø”")
    assert "“Ø”".encode() in subprocess.check_output([*COMMAND, "-", "-q"], input=data, env=env)
    assert b"\\u201c" in subprocess.check_output([*COMMAND, "info", "-"], input=data, env=env)


@pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell")
def test_it_converts_with_standard_error_closed(tmp_path):
    command = [*COMMAND, TUTORIAL, "-o", tmp_path / "x.pgn"]
    assert subprocess.call(["sh", "-c", '"$@" 2>&-', "sh", *command]) == 0


def test_a_forgotten_o_gets_a_hint(run):
    result = run(TUTORIAL, "out.pgn")
    assert (result.exit_code, "-o out.pgn" in result.stderr) == (1, True)


def test_ctrl_c_ends_quietly(run, monkeypatch):
    def interrupt(*arguments, **options):
        raise KeyboardInterrupt

    monkeypatch.setattr("sigmaconv.api.writing.read_inputs", interrupt)
    result = run(TUTORIAL)
    assert (result.exit_code, result.stderr) == (130, "")


def test_on_a_terminal_it_shows_the_file_and_suggests_an_output():
    pty = pytest.importorskip("pty")
    ours, theirs = pty.openpty()
    subprocess.run([*COMMAND, "-"], input=record(), stdout=theirs, stderr=theirs, check=True)
    shown = os.read(ours, 9999)
    assert (b"Tal - Smyslov" in shown, b"add -o out.pgn" in shown, b"[Event" in shown) == (
        True,
        True,
        False,
    )


def test_problems_of_one_kind_in_many_files_are_counted_and_losses_come_last(run):
    Path("home").mkdir()
    Path("home/a damaged one").write_bytes(DAMAGED)
    for number in range(9):
        Path(f"home/empty {number}").write_bytes(gc5([]))
    lines = run("home", "-o", "out.pgn").stderr.splitlines()
    assert [line.partition(":")[0] for line in lines[:-1]] == [*["warning"] * 4, "loss"]
    assert lines[3] == "warning: 6 more like these, in 6 files; --verbose lists all"
    assert run("home", "-o", "out.pgn", "--verbose").stderr.count("has no games") == 9


def test_a_long_search_shows_the_files_seen_and_the_place_and_then_clears_its_line(
    monkeypatch, capsys
):
    monkeypatch.setattr(terminal, "_PROGRESS_AFTER_SECONDS", 0)
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    with terminal.StatusLine() as status:
        status.searching(1200, "home/Bücher\x1b/x")
    shown, cleared = filter(None, capsys.readouterr().err.split("\r"))
    assert (shown.strip(), cleared.strip()) == (
        "Searching: 1,200 files seen, in home/Bucher\\x1b",
        "",
    )


@pytest.mark.parametrize(("is_terminal", "quiet"), [(True, False), (True, True), (False, False)])
def test_a_bar_shows_only_on_a_terminal_that_is_not_quiet(is_terminal, quiet, monkeypatch, capsys):
    monkeypatch.setattr(terminal, "_PROGRESS_AFTER_SECONDS", 0)
    monkeypatch.setattr("sys.stderr.isatty", lambda: is_terminal)
    with terminal.StatusLine("Converting", quiet=quiet) as status:
        status.progress(1000, 3000)
    bar = f"Converting [{'#' * 10}{'-' * 20}] 1,000 of 3,000"
    assert capsys.readouterr().err.strip() == (bar if is_terminal and not quiet else "")


@pytest.mark.parametrize(
    "arguments", [["home"], ["home/Mail"], ["migrate", "home", "-j1", "-o", "a"]]
)
@pytest.mark.parametrize("platform", ["darwin", "linux"])
def test_a_folder_that_macos_refuses_gets_advice(run, monkeypatch, arguments, platform):
    def iterdir(path, real=Path.iterdir):
        if path.name == "Mail":
            raise PermissionError(errno.EPERM, "Operation not permitted", str(path))
        return real(path)

    Path("home/Mail").mkdir(parents=True)
    Path("home/Games").write_bytes(record())
    monkeypatch.setattr(Path, "iterdir", iterdir)
    monkeypatch.setattr("sigmaconv.advice.sys", SimpleNamespace(platform=platform))
    said = run(*arguments).stderr
    assert ("operation not permitted" in said, "Full Disk Access" in said) == (
        True,
        platform == "darwin",
    )


def test_help_groups_the_options_by_what_the_user_is_doing(run):
    sections = {part.partition(":")[0]: part for part in run("--help").stdout.split("\n\n")}
    places = {"Picking": "--player", "Joining": "--unique", "Books": "--flip", "Output": "--to"}
    assert [heading for heading, flag in places.items() if flag not in sections[heading]] == []


def test_a_search_tells_its_place_already_while_it_lists_a_folder(tmp_path):
    (tmp_path / "home").mkdir()
    for name in "ab":
        (tmp_path / "home" / name).write_bytes(gc5([]))
    told = []
    sigmaconv.info(tmp_path / "home", search_progress=lambda n, path: told.append((n, path[-1])))
    assert told == [(0, "a"), (0, "b"), (1, "a"), (2, "b")]
