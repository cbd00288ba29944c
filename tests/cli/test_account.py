"""A conversion tells truly what was saved and what was lost, in few lines."""

import io
import json
import pickle
import warnings
from pathlib import Path

import pytest

import sigmaconv
from tests.corpus import corpus
from tests.fixtures import containers, openings
from tests.fixtures.v5 import collection, extents, note, record

NAMES = ["Tal", "Larsen", "Euwe", "Keres", "Botvinnik", "Petrosian"]
WHOLE = collection(*map(record, NAMES), title="Masters")
OLDER = collection(*map(record, NAMES[:5]), title="Masters")
PGN = b'[Event "Club"]\n\n1. e4 *\n'


def cut_before(data, game):
    return data[: extents(data)[game - 1][0]]


def holed_at(data, game):
    start, size = extents(data)[game - 1]
    return data[:start] + bytes(size) + data[start + size :]


def folder(**files):
    Path("mac").mkdir()
    for name, data in files.items():
        Path("mac", name).write_bytes(data)
    return "mac"


def test_a_messy_folder_is_told_in_a_few_true_lines(run):
    folder(
        Masters=WHOLE,
        Same=WHOLE,
        Cut=cut_before(WHOLE, 3),
        Older=cut_before(OLDER, 3),
        Openings=openings.hashed("e4"),
        Club=PGN,
        Photo=b"\xff\xd8\xff\xe0" + bytes(99),
    )
    result = run("mac", "--unique", "-o", "all.pgn")
    assert result.stderr.splitlines() == [
        "warning: mac/Club: is PGN, which sigmaconv neither reads nor copies; keep it too",
        "warning: mac/Cut: is a damaged copy of mac/Masters, which is whole and was read instead",
        "loss: mac/Older: the file is 81 bytes shorter than its header says, which touches 3 games",
        "loss: mac/Older: games 3-5: lost: the file is cut off before that",
        "Wrote 6 games and 2 library positions to all.pgn; dropped 8 spare copies; "
        "4 losses and 2 warnings.",
    ]


def test_a_damaged_copy_of_a_whole_file_is_no_loss_even_if_strict(run):
    result = run(folder(A=cut_before(WHOLE, 2), B=WHOLE), "--strict", "-o", "all.pgn")
    assert (result.exit_code, Path("all.pgn").read_text().count("[Event ")) == (0, 6)
    assert [game.white for game in sigmaconv.read_all("mac", strict=True)] == NAMES
    assert run("info", "mac").exit_code == 3


def test_a_cut_off_wrapper_around_a_damaged_copy_is_no_loss(run):
    wrapped = containers.macbinary(containers.mac_file(data=WHOLE))
    assert run(folder(A=wrapped[: 128 + len(WHOLE) - 30], B=WHOLE), "-o", "a.pgn").exit_code == 0


def test_only_what_is_damaged_in_all_copies_is_lost(run):
    folder(A=cut_before(holed_at(WHOLE, 1), 6), B=holed_at(holed_at(WHOLE, 2), 6))
    report = sigmaconv.convert("mac", "all.pgn")
    assert [(p.code, p.game_in_file) for p in report.problems] == [
        ("mended", None),
        ("lost_game", 6),
    ]


@pytest.mark.parametrize(
    ("name", "games", "codes"), [("cut", 300, ["damaged_copy"]), ("holes", 300, ["mended"])]
)
def test_the_copies_of_the_corpus_lose_nothing(name, games, codes):
    report = sigmaconv.convert(corpus(f"cases-1.2/copies/{name}"), io.BytesIO(), "json")
    assert (report.games, [problem.code for problem in report.problems]) == (games, codes)


def test_a_problem_has_its_file_and_the_number_of_its_game_there(run):
    zipped = containers.zip_of({"Older": cut_before(OLDER, 5)})
    report = sigmaconv.convert(folder(A=WHOLE, B=zipped), "all.json")
    lost = next(problem for problem in report.problems if problem.code == "lost_game")
    assert (lost.file, lost.game, lost.game_in_file) == ("mac/B/Older", 11, 5)
    assert lost.message == f"mac/B/Older: game 5: {lost.reason}"
    [again] = sigmaconv.read("all.json")[10].problems
    assert (again.file, again.game_in_file, again.reason) == (
        "all.json/mac/B/Older",
        5,
        lost.reason,
    )


def test_a_joined_book_numbers_lost_games_as_their_file_does(run):
    run(folder(A=WHOLE, B=cut_before(OLDER, 3)), "-o", "all.md")
    assert "games 3-5: lost" in Path("all.md").read_text(encoding="utf-8")


def test_the_output_of_one_file_does_not_say_where_that_lay(run):
    folder(Cut=cut_before(WHOLE, 3))
    run("mac/Cut", "-o", "one.json")
    assert {each["file"] for each in json.loads(Path("one.json").read_bytes())["problems"]} == {""}


def test_a_loss_error_has_its_problem():
    with pytest.raises(sigmaconv.LossError) as caught:
        sigmaconv.read(cut_before(WHOLE, 3), strict=True)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.problem.code, str(error)) == ("truncated", error.problem.message)


def test_each_front_has_its_own_name_for_an_option(run):
    said = run("-", "--piece-letters", "KDTLS", input=WHOLE).stderr
    assert "--piece-letters has no effect on pgn" in said
    [problem] = sigmaconv.convert(WHOLE, io.BytesIO(), piece_letters="KDTLS").problems
    assert (problem.option, "--" in problem.message) == ("piece_letters", False)


def test_files_that_only_overlap_draw_one_line_unless_each_game_is_written_once(run):
    folder(A=WHOLE, B=collection(record("Tal", note(1, "A note")), record("Euwe"), record("New")))
    assert "2 games come more than once" in run("mac", "-o", "all.pgn").stderr
    assert "more than once" not in run("mac", "--unique", "-o", "all.pgn").stderr
    assert "more than once" not in run("-", input=collection(record(), record())).stderr


def test_a_library_that_comes_twice_is_named(run):
    said = run(folder(A=openings.hashed("e4"), B=openings.hashed("e4")), "-o", "all.pgn").stderr
    assert "mac/B: is the same opening library as mac/A" in said


def test_the_summary_counts_the_deleted_games_that_were_left_out(run):
    edited = collection(*map(record, NAMES), listed=[0, 1])
    assert "left out 4 deleted games" in run("-", input=edited).stderr
    assert "left out" not in run("-", "--include-deleted", input=edited).stderr


def test_info_names_the_pgn_files_that_it_met(run):
    assert "mac/Club: is PGN" in run("info", folder(Masters=WHOLE, Club=PGN)).stdout


@pytest.mark.parametrize("command", [["-"], ["info", "-"]])
def test_names_beyond_ascii_are_shown_as_read_unless_a_script_was_named(run, command):
    russian = "Петров".encode("mac_cyrillic").decode("mac_roman")
    games = collection(record("Søren"), record(russian), record("O’Kelly"))
    result = run(*command, input=games)
    assert (result.exit_code, f'read as "{russian}", "Søren". ' in result.output) == (0, True)
    assert "read as" not in run(*command, "--source-encoding", "mac_roman", input=games).output


def test_unique_keeps_no_row_for_a_lost_game_and_still_tells_of_it():
    once = (sigmaconv.read(WHOLE) + sigmaconv.read(cut_before(OLDER, 3))).unique()
    assert [game.white for game in once] == NAMES
    assert [p.game_in_file for p in once.problems if p.code == "lost_game"] == [3, 4, 5]


def test_a_notebook_is_warned_of_a_loss_once():
    book = sigmaconv.read(cut_before(WHOLE, 3))
    with warnings.catch_warnings(record=True, action="always") as caught:
        book.to_dataframe(), book.to_dataframe("moves"), list(book[2:])
    assert [str(each.message) for each in caught] == [
        "games 3-6: lost: the file is cut off before that"
    ]
