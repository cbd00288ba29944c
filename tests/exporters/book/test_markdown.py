import random
from urllib.parse import unquote

import pytest
from markdown_it import MarkdownIt

import sigmaconv
from tests.corpus import corpus
from tests.fixtures.games import game_of
from tests.fixtures.pages import LINES_LIKE_MARKUP, ROOK_ENDING, Page, in_order, typed_lines

RENDERER = MarkdownIt().enable(["table", "strikethrough"])


def rendered(markdown):
    """Indents are no-break spaces, since a browser would drop plain ones."""
    return Page(RENDERER.render(markdown).replace("\xa0", " "))


def page_of(book, **options):
    return rendered(sigmaconv.dumps(book, "md", **options))


@pytest.mark.parametrize("between", ["\n", "\n\n"], ids=["lines", "paragraphs"])
def test_text_that_looks_like_markup_comes_out_as_typed(between):
    page = page_of(game_of("e4", comment=between.join(LINES_LIKE_MARKUP)))
    assert in_order(LINES_LIKE_MARKUP, page.lines())


def test_random_punctuation_comes_out_as_typed():
    choices = random.Random(1).choices
    signs = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~   11a"
    lines = ["".join(choices(signs, k=1 + n % 7)).rstrip() or "a" for n in range(3000)]
    text = "".join(line + "\n" * (1 + n % 2) for n, line in enumerate(lines))
    assert page_of(game_of("e4", comment=text)).lines()[:-1] == lines


@pytest.mark.parametrize("text", [line.strip() for line in LINES_LIKE_MARKUP])
def test_titles_headings_and_tags_come_out_as_typed(text):
    games = [game_of(heading=text, heading_type="chapter", event=text), game_of(number=2)]
    page = page_of(sigmaconv.Collection(games, title=text, author=text, description=text))
    assert page.headings()[:3] == [("h1", text), ("h2", "Contents"), ("h2", text)]
    assert page.texts("li/a")[0] == text
    assert page.texts("p").count(text) == 3


def test_a_single_line_break_stays_a_line_break():
    assert len(page_of(game_of("e4", comment="one\ntwo")).find("p/br")) == 1


def test_an_indent_by_tab_is_four_spaces_wide():
    assert "    Indented" in page_of(game_of("e4", comment="\tIndented")).lines()


def test_moves_are_bold_between_paragraphs():
    game = game_of("f3 e5 g4 Qh4#", comments={3: "Oh dear."}, nags={3: 4}, result="0-1")
    assert page_of(game).texts("p/strong") == ["1. f3 e5 2. g4??", "2... Qh4# 0-1"]


def test_notation_letters_and_flip_are_obeyed():
    page = page_of(
        game_of("Rg1", fen=ROOK_ENDING), notation="long", piece_letters="KDTLS", flip=True
    )
    assert page.texts("strong") == ["3. Ta1-g1"]
    assert page.lines("pre")[0] == "1  . . . . . . . R"


def test_a_page_break_is_a_rule():
    assert len(page_of(game_of("e4", page_break=True)).find("hr")) == 1


def test_pictures_lie_beside_the_file_with_the_fen_as_alt_text(tmp_path):
    path = tmp_path / "Tal's (old) book #1.md"
    sigmaconv.write([game_of("Rg1", fen=ROOK_ENDING, comments={1: "[DIAGRAM]"})], path)
    page = rendered(path.read_text(encoding="utf-8"))
    assert page.values("img", "alt") == [ROOK_ENDING, "8/5k2/8/4K3/8/8/8/6R1 b - - 1 3"]
    linked = {tmp_path / unquote(address) for address in page.values("img", "src")}
    assert linked == set(tmp_path.glob("*/*.svg"))
    assert "Burnett" in page.texts("p")[-1]


def test_boards_are_code_blocks_where_there_is_no_file():
    assert page_of(game_of(fen=ROOK_ENDING)).lines("pre/code")[-1] == ROOK_ENDING


def test_text_diagrams_make_no_folder(tmp_path):
    sigmaconv.write([game_of(fen=ROOK_ENDING)], tmp_path / "book.md", diagrams="text")
    assert [path.name for path in tmp_path.iterdir()] == ["book.md"]
    assert rendered((tmp_path / "book.md").read_text(encoding="utf-8")).find("pre/code")


@pytest.mark.parametrize("name", ["sigma/annotated.gc5", "real/rules-of-chess.gc5"])
def test_every_line_of_every_comment_in_the_corpus_shows_as_typed(name):
    typed = [line.rstrip().replace("\xa0", " ") for line in typed_lines(name)]
    shown = page_of(sigmaconv.read(corpus(name))).lines()
    assert in_order((line.expandtabs(4) for line in typed), (line.expandtabs(4) for line in shown))


def test_every_impossible_position_gets_its_board():
    assert len(page_of(sigmaconv.read(corpus("sigma/illegal.gc5"))).find("pre")) == 6
