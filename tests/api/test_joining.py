"""Several files as one: what is passed over, whose title it has, and which script each is in."""

import io
import json
import warnings
import zipfile
from pathlib import Path

import pytest

import sigmaconv
from sigmaconv import Game
from tests.api.test_released import LIBRARY
from tests.fixtures.games import codes, game_of, gc5

PAGE = Game(heading="Rules", comment="The king moves one square.")


def in_cyrillic(text):
    return text.encode("mac_cyrillic").decode("mac_roman")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {
        "A course": gc5([PAGE], title="Rules of Chess", author="Ole"),
        "Club [1].gc5": gc5([PAGE, game_of("e4", white="Søren")], title="Club", author="Anna"),
        "Letters/From Boris": gc5([game_of("d4", white=in_cyrillic("Петров"))]),
        "Repertoire": LIBRARY,
    }
    for name, data in files.items():
        Path("mac", name).parent.mkdir(parents=True, exist_ok=True)
        Path("mac", name).write_bytes(data)


def converted(sources="mac", format="json", **options):
    stream = io.BytesIO()
    report = sigmaconv.convert(sources, stream, format, **options)
    return stream.getvalue().decode(), report


def files_of(**options):
    return {game.file for game in sigmaconv.read_all("mac", **options)}


def test_played_leaves_out_pages_of_text_and_libraries(run):
    text, report = converted(format="pgn", played=True)
    assert (report.games, report.positions, "Rules" in text) == (2, 0, False)
    assert run("mac", "--played").stdout == text
    assert len(sigmaconv.read_all("mac").select(played=True)) == 2


@pytest.mark.parametrize(
    ("exclude", "left"),
    [
        ("letters", {"A course", "Club [1].gc5"}),
        ("mac/Letters/", {"A course", "Club [1].gc5"}),
        (["*course", "Club [1].gc5"], {"From Boris"}),
        ("./mac/../mac/Letters/From Boris", {"A course", "Club [1].gc5"}),
        ("*o*", {"Club [1].gc5"}),
    ],
)
def test_exclude_passes_over_files_and_folders_by_name(exclude, left):
    assert files_of(exclude=exclude) == left


def test_exclude_reaches_into_an_archive_and_to_inputs_themselves(run):
    with zipfile.ZipFile("mac.zip", "w") as archive:
        archive.write("mac/Letters/From Boris")
        archive.writestr("mac/broken.zip", b"PK\3\4 and no more")
    names = ["--exclude", "broken*", "--exclude", "Repertoire", "--exclude", "From Boris"]
    result = run("mac.zip", "mac/Repertoire", "mac/A course", *names)
    assert (result.exit_code, result.stderr) == (0, "Wrote 1 game to standard output.\n")


@pytest.mark.parametrize("absolute_input", [False, True])
@pytest.mark.parametrize("absolute_name", [False, True])
def test_exclude_takes_a_path_as_a_shell_completes_it(run, absolute_input, absolute_name):
    Path("old").mkdir()
    mac = Path("mac").rename("old/mac")
    with zipfile.ZipFile(mac / "more.zip", "w") as archive:
        archive.write(mac / "Letters/From Boris", "Private/From Boris")
    top = mac.absolute() if absolute_name else mac
    names = "--exclude", f"{top}/Letters/", "--exclude", f"{top}/more.zip/Private"
    result = run(mac.absolute() if absolute_input else mac, *names, "--played", "-o", "x.json")
    assert result.exit_code == 0
    assert {game.file for game in sigmaconv.read("x.json")} <= {"A course", "Club [1].gc5"}


def test_an_input_inside_an_excluded_folder_is_passed_over(run):
    result = run("mac/Letters/From Boris", "mac/A course", "--exclude", "mac/Letters")
    assert result.stderr.endswith("Wrote 1 game to standard output.\n")


def test_a_name_that_excludes_nothing_is_an_error_before_anything_is_written(run):
    result = run("mac", "--exclude", "Club", "-o", "x.pgn")
    assert (result.exit_code, Path("x.pgn").exists()) == (2, False)
    assert "found no 'Club' to exclude" in result.stderr
    assert "warning: found no '*.bak' to exclude" in run("mac", "--exclude", "*.bak").stderr
    assert "no Sigma Chess file is left" in run("mac", "--exclude", "*").stderr


def test_a_file_that_gave_no_game_lends_no_title():
    text, report = converted(select={"player": "soren"})
    assert (json.loads(text)["title"], json.loads(text)["author"]) == ("Club", "Anna")
    assert codes(report) == []


@pytest.mark.parametrize("format", ["pgn", "json", "md", "html"])
def test_a_title_and_an_author_that_are_given_stand_in_every_format(format):
    text, report = converted("mac/A course", format, title="For Eva", author="Grandpa")
    assert ["For Eva" in text, "Grandpa" in text, "Rules of Chess" in text] == [True, True, False]
    assert codes(report) == []


def test_a_given_title_reaches_sigmas_own_format_and_json_lines():
    sigmaconv.convert("mac/A course", "new.gc5", title="For Eva", author="Grandpa")
    assert (sigmaconv.read("new.gc5").title, sigmaconv.read("new.gc5").author) == (
        "For Eva",
        "Grandpa",
    )
    text, report = converted("mac/Letters", "jsonl", title="For Eva", author="Grandpa")
    assert (json.loads(text)["collection"], codes(report)) == ("For Eva", ["unused_option"])


def test_a_title_has_no_effect_on_a_library_and_says_so():
    assert "unused_option" in codes(converted("mac/Repertoire", title="Mine")[1])


def test_a_joined_book_is_named_after_its_file():
    sigmaconv.convert("mac", "Dad.md", played=True)
    assert Path("Dad.md").read_text(encoding="utf-8").startswith("# Dad\n")


def test_joined_pgn_names_the_file_of_a_game_whose_collection_has_no_title():
    text, _ = converted(format="pgn", played=True)
    assert (text.count("[SourceFile "), '[SourceFile "From Boris"]' in text) == (1, True)
    assert converted(format="pgn", played=True, title="Dad")[0].count("[SourceFile ") == 2
    assert "SourceFile" not in converted("mac/Letters", "pgn")[0]


@pytest.mark.parametrize("name", ["From Boris", "from boris", "Letters", "mac/Letters/From Boris"])
def test_each_file_may_have_a_script_of_its_own(name, run):
    text = run("mac", "--played", "--source-encoding", f"{name}=mac_cyrillic").stdout
    assert ['[White "Søren"]' in text, '[White "Петров"]' in text] == [True, True]
    assert converted(format="pgn", played=True, source_encoding={name: "mac_cyrillic"})[0] == text


def test_a_plain_codec_holds_for_all_other_files(run):
    codecs = ["--source-encoding", "Club [1].gc5=mac_roman", "--source-encoding", "mac_cyrillic"]
    assert run("info", "--players", "mac", *codecs).stdout == "1  Søren\n1  Петров\n"


def test_a_script_for_a_file_that_is_not_there_is_refused(run):
    result = run("mac", "--source-encoding", "From Borris=mac_cyrillic", "-o", "out.pgn")
    assert (result.exit_code, "did you mean 'From Boris'?" in result.stderr) == (2, True)
    assert not Path("out.pgn").exists()


def test_read_all_gives_every_game_and_says_what_it_has_no_place_for():
    with warnings.catch_warnings(action="error"):
        book = sigmaconv.read_all(["mac"])
    assert ([game.number for game in book], book.title) == ([1, 2, 3, 4], "")
    assert codes(book) == ["header_dropped", "header_dropped", "library_left_out"]
    assert sigmaconv.read_all("mac/A course") == sigmaconv.read("mac/A course")
    with pytest.raises(sigmaconv.FormatError, match="read_all"):
        sigmaconv.read("mac")


def test_read_all_tells_of_a_loss_and_guards_its_files():
    Path("mac/cut").write_bytes(gc5([game_of("e4 e5", comments={2: "Long enough."})])[:-5])
    with pytest.warns(sigmaconv.SigmaWarning, match="cut: "):
        book = sigmaconv.read_all("mac")
    with pytest.raises(sigmaconv.LossError):
        sigmaconv.read_all("mac", strict=True)
    with pytest.raises(sigmaconv.SigmaError, match="is an input"):
        sigmaconv.write(book, "mac/A course", "pgn")


@pytest.mark.parametrize(
    ("call", "said"),
    [
        (lambda: sigmaconv.Collection().select(playr="x"), "did you mean 'player'"),
        (lambda: converted(variation=True), "did you mean 'variations'"),
        (lambda: converted(uniqe=True), "did you mean 'unique'"),
        (lambda: converted(playr="x"), "did you mean 'player'"),
        (lambda: converted(player="x"), "it is a filter"),
    ],
)
def test_a_misspelt_filter_or_option_names_the_nearest(call, said):
    with pytest.raises(sigmaconv.OptionError, match=said):
        call()


@pytest.mark.parametrize(
    ("typed", "keyword"),
    [
        ("book.select(whole_", "whole_words="),
        ("sigmaconv.write(book, 'x', piece_", "piece_letters="),
    ],
)
def test_tab_completes_filters_and_options(typed, keyword):
    completer = pytest.importorskip("IPython.core.completer")
    names = {"book": sigmaconv.Collection(), "sigmaconv": sigmaconv}
    with completer.provisionalcompleter():
        found = completer.IPCompleter(namespace=names).completions(typed, len(typed))
        assert keyword in [each.text for each in found]
