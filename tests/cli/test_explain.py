"""The command `explain`, and the table that it shares with the library."""

import json
from pathlib import Path

import pytest

import sigmaconv
from tests.fixtures import v4, v5
from tests.fixtures.containers import zip_of

BOOK = v5.collection(v5.record("Tal", v5.note(1, "<b>\x1b[2J")), v5.record("Keres"))


def test_it_prints_a_nested_table(run):
    Path("game").write_bytes(v5.record("Mikhail Tal"))
    result = run("explain", "game")
    assert result.exit_code == 0
    assert result.stdout.splitlines()[:7] == [
        "game: Sigma Chess 5 or 6 game",
        "  offset  bytes                    field                      meaning",
        "",
        "game 1",
        "       0  00 18                    info.size                  24",
        "       2  04 0d                    info[0].head               tag 1, size 13",
        "       4  4d 69 6b 68 61 69 6c ..    white                    Mikhail Tal",
    ]


def test_text_stays_text_on_a_terminal_and_in_a_notebook(run):
    Path("book").write_bytes(BOOK)
    assert "<b>\\x1b[2J" in run("explain", "book").stdout
    assert "<td>&lt;b&gt;\\x1b[2J</td>" in sigmaconv.explain(BOOK)._repr_html_()


def test_json_has_the_rows_of_the_library(run):
    Path("book").write_bytes(BOOK)
    printed = json.loads(run("explain", "book", "--json", "--all").stdout)
    assert [(each["offset"], each["size"], each["field"], each["value"]) for each in printed] == [
        (row.offset, row.size, row.field, row.value) for row in sigmaconv.explain(BOOK)
    ]
    assert (printed[0]["data"], printed[2]["data"]) == ("0500", None)


@pytest.mark.parametrize(
    ("data", "status"), [(BOOK, 0), (v5.DAMAGED, 3), (BOOK[:100], 3), (b"Dear Sir,", 1)]
)
@pytest.mark.parametrize("options", [[], ["--json"]])
def test_the_exit_code_is_that_of_info(data, status, options, run):
    Path("file").write_bytes(data)
    assert run("explain", "file", *options).exit_code == run("info", "file").exit_code == status


def test_a_game_that_is_not_there_is_an_error(run):
    Path("book").write_bytes(BOOK)
    result = run("explain", "book", "--game", "3")
    assert (result.exit_code, result.stderr) == (1, "error: there is no game 3\n")
    for game in 0, -1, "1":
        with pytest.raises(sigmaconv.NoSuchIndexError):
            sigmaconv.explain(BOOK, game)


def test_each_file_of_an_archive_is_explained_and_no_text_hides_its_name(run):
    Path("a.zip").write_bytes(zip_of({"Secret": BOOK, "Old": v4.gcx([v4.gmx("Euwe")], [0])}))
    plain, hidden = run("explain", "a.zip").stdout, run("explain", "a.zip", "--no-text").stdout
    for word in "Secret", "Old", "Keres", "Euwe":
        assert (word in plain, word in hidden) == (True, False)
    assert "Resource fork:" in hidden
    with pytest.raises(sigmaconv.FormatError, match="2 Sigma files"):
        sigmaconv.explain("a.zip")


def test_our_json_is_refused(run):
    sigmaconv.convert(BOOK, "book.json")
    result = run("explain", "book.json")
    assert (result.exit_code, "text editor" in result.stderr) == (1, True)


def test_an_archive_is_read_by_its_catalogue(run):
    Path("disk").mkdir()
    for name in "book", "copy":
        Path("disk", name).write_bytes(BOOK)
    sigmaconv.migrate("disk", "rescued", formats="json,gc5", originals=True)
    result = run("explain", "rescued")
    assert (result.exit_code, result.stdout.count("collection\n")) == (0, 1)
    assert result.stdout.startswith("rescued/disk/book: ")
    assert sigmaconv.explain("rescued") == sigmaconv.explain(BOOK)


def test_an_entry_with_only_its_json_is_a_loss_that_stops_no_other(run):
    Path("game").write_bytes(v5.record("Petrosian"))
    sigmaconv.migrate("game", "rescued", formats="json")
    with pytest.raises(sigmaconv.FormatError, match="rescued/game: the archive has only its JSON"):
        sigmaconv.explain("rescued")
    Path("book").write_bytes(BOOK)
    sigmaconv.migrate("book", "rescued", originals=True)
    result = run("explain", "rescued")
    assert (result.exit_code, "Keres" in result.stdout) == (3, True)
    assert "loss: rescued/game: the archive has only its JSON" in result.stdout
    [problem] = sigmaconv.explain("rescued").problems
    assert (problem.code, problem.file) == ("needs_source", "rescued/game")
    [hidden] = sigmaconv.explain("rescued", no_text=True).problems
    assert hidden.message == "a problem whose words are hidden (needs_source)"


def test_the_losses_of_other_files_are_told_though_the_first_lacks_the_game():
    archive = zip_of({"a": v5.record("Tal"), "b": BOOK, "c.zip": b"PK\3\4 cut off"})
    assert [each.code for each in sigmaconv.explain(archive, 2).problems] == ["damaged_container"]
