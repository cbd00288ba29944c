import io
import shutil
import sys

import pytest
import typst

import sigmaconv
from sigmaconv.exporters.pdf import exporter, typesetter
from tests.exporters.pdf.reading import Pdf, pdf_of
from tests.fixtures.games import TUTORIAL, codes, game_of
from tests.fixtures.pages import ROOK_ENDING


@pytest.fixture
def own_fonts_only(monkeypatch):
    fonts = typst.Fonts(include_system_fonts=False)
    monkeypatch.setattr(typesetter, "_fonts", lambda: fonts)


@pytest.fixture
def small_parts(monkeypatch):
    """Four games, of which a part holds two."""
    monkeypatch.setattr(exporter, "_PART", 2_000_000)
    return [game_of("e4", number=n, comment="[DIAGRAM]\n[DIAGRAM]") for n in (1, 2, 3, 4)]


def test_a_character_that_no_font_has_is_a_named_loss(own_fonts_only, tmp_path):
    pdf = pdf_of(game_of("e4", heading="将棋", comment="Ход ♘ ω e\u0301 q\u0e31 将"), tmp_path)
    assert "[U+5C06][U+68CB] Ход ♘ ω" in pdf.text
    assert "q[U+0E31] [U+5C06]" in pdf.text
    [problem] = pdf.report.problems
    assert (problem.severity, problem.code) == ("loss", "no_font")
    assert "3 characters (U+0E31 THAI CHARACTER MAI HAN-AKAT, U+5C06 CJK" in problem.message


def test_figurines_need_no_font_of_the_system(own_fonts_only, tmp_path):
    pdf = pdf_of(game_of("Nf3"), tmp_path, notation="figurine", add_diagrams="final")
    assert (pdf.text.count("♘"), codes(pdf.report)) == (2, [])


def test_the_same_input_gives_the_same_bytes_without_a_date(run, tmp_path):
    assert run(TUTORIAL, "-o", "a.pdf").exit_code == 0
    assert run(TUTORIAL, "--to", "pdf", "-o", "-").stdout_bytes == (tmp_path / "a.pdf").read_bytes()
    assert "Date" not in Pdf(tmp_path / "a.pdf").info()


def test_past_a_thousand_games_it_comes_in_parts(monkeypatch, tmp_path):
    monkeypatch.setattr(exporter, "typeset", lambda book, _: b"%d" % len(book["entries"]))
    games = [game_of("e4", number=n) for n in range(1, 1002)]
    report = sigmaconv.write(games, tmp_path / "book.pdf")
    sizes = {path.name: path.read_bytes() for path in report.outputs}
    assert sizes == {"book-01.pdf": b"1000", "book-02.pdf": b"1"}


def test_a_part_ends_early_if_it_would_need_too_much_memory(small_parts, tmp_path):
    first, second = map(Pdf, sigmaconv.write(small_parts, tmp_path / "book.pdf").outputs)
    assert "Part 1" in first.pages[0] and "Part 2" in second.pages[0]
    assert [title for title, _ in second.bookmarks()] == ["Game 3", "Game 4"]


@pytest.mark.parametrize("worksheet", [False, True])
def test_a_game_too_large_for_any_part_is_refused_before_typst_runs(
    worksheet, monkeypatch, tmp_path
):
    monkeypatch.setattr(exporter, "typeset", lambda *_: pytest.fail("Typst was run"))
    game = game_of("Rg1", ROOK_ENDING, {1: "[DIAGRAM]\n" * 5000}, heading="Many")
    with pytest.raises(sigmaconv.FormatError, match=r"^“Many” has too many diagrams.*try HTML$"):
        pdf_of(game, tmp_path, worksheet=worksheet)
    assert list(tmp_path.iterdir()) == []


def test_a_stream_cannot_take_parts(small_parts):
    stream = io.BytesIO()
    with pytest.raises(sigmaconv.OptionError, match="needs a file's name"):
        sigmaconv.write(small_parts, stream, "pdf")
    assert stream.getvalue() == b""


def test_dumps_refuses_it():
    with pytest.raises(sigmaconv.OptionError, match="not text"):
        sigmaconv.dumps(game_of("e4"), "pdf")


def test_a_migration_can_make_it(run, tmp_path):
    shutil.copy(TUTORIAL, tmp_path)
    assert run("migrate", "tutorial.gc5", "-o", "out", "--to", "pdf").exit_code == 0
    [path] = tmp_path.glob("out/**/*.pdf")
    assert "A First Book of Chess" in Pdf(path).pages[0]


@pytest.mark.parametrize("command", [["-o", "x.pdf"], ["migrate", "-o", "out", "--to", "pdf"]])
def test_without_typst_one_line_says_how_to_install_it(command, run, monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "typst", None)
    result = run(*command, TUTORIAL)
    [line] = result.stderr.splitlines()
    assert line.endswith('pip install "sigmaconv[pdf]"')
    assert (result.exit_code, list(tmp_path.iterdir())) == (1, [])


def test_an_e_book_is_answered_with_its_recipe(run):
    result = run(TUTORIAL, "-o", "book.epub")
    assert result.exit_code == 2
    assert "pandoc" in result.stderr
