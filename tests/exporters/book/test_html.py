import pytest

import sigmaconv
from sigmaconv.exporters.book.html import HtmlExporter
from tests.corpus import corpus
from tests.fixtures.games import game_of
from tests.fixtures.pages import LINES_LIKE_MARKUP, ROOK_ENDING, Page, in_order


def page_of(book, **options):
    return Page(sigmaconv.dumps(book, "html", **options))


def test_text_that_looks_like_markup_comes_out_as_typed():
    page = page_of(game_of("e4", comment="\n".join(LINES_LIKE_MARKUP)))
    assert in_order(LINES_LIKE_MARKUP, page.lines())


def test_no_field_can_add_an_element():
    text = '"></title><i>'
    names = ["heading", "white", "black", "event", "site", "date", "round", "eco", "annotator"]
    games = [game_of(number=number, **dict.fromkeys(names, text)) for number in (1, 2)]
    page = page_of(sigmaconv.Collection(games, title=text, author=text, description=text))
    assert not page.find("i")
    assert page.texts("head/title") == page.texts("h1") == [text]


def test_the_page_refers_only_to_itself_and_defines_each_piece_once():
    page = page_of([game_of(number=number, comment="Text.") for number in (1, 2)])
    ids = page.values("*[@id]", "id")
    assert len(ids) == len(set(ids))
    assert set(page.values("*[@href]", "href")) <= {"data:,", *(f"#{each}" for each in ids)}
    assert not page.find("*[@src]")
    assert "Burnett" in page.texts("footer")[0]


def test_a_diagram_is_named_for_screen_readers():
    (board,) = page_of(game_of(fen=ROOK_ENDING)).find("figure/svg[@role='img']")
    assert board.get("aria-label") == "Chess board. White: king e5, rook a1. Black: king f7."


def test_notation_and_flip_are_obeyed():
    page = page_of(game_of("Rg1", fen=ROOK_ENDING), notation="figurine", flip=True)
    assert page.texts("p/b") == ["3. ♖g1"]
    assert page.values("figure//use[@href='#white-rook']", "y") == ["0"]


@pytest.mark.parametrize(
    ("kind", "size", "searchable"),
    [("none", 2, True), ("chapter", 30, False), ("chapter", 31, True)],
)
def test_a_plain_database_and_any_long_book_get_a_search(kind, size, searchable):
    page = page_of([game_of(number=n, heading_type=kind) for n in range(1, size + 1)])
    assert bool(page.find("input[@type='search']")) is searchable


def test_a_large_database_is_split_into_parts_that_link_to_each_other(tmp_path):
    numbers = range(1, HtmlExporter.max_games + 2)
    sigmaconv.write([sigmaconv.Game(number=number) for number in numbers], tmp_path / "out.html")
    paths = sorted(tmp_path.iterdir())
    first, second = (Page(path.read_text(encoding="utf-8")) for path in paths)
    assert first.values("footer//a", "href") == [paths[1].name]
    assert second.values("footer//a", "href") == [paths[0].name]
    shown = first.values("section", "id") + second.values("section", "id")
    assert shown == [f"game-{number}" for number in numbers]


@pytest.mark.parametrize(
    ("name", "limit"), [("real/rules-of-chess.gc5", 250_000), ("sigma/masters.gc5", 3_000_000)]
)
def test_the_file_is_small(name, limit):
    assert len(sigmaconv.dumps(sigmaconv.read(corpus(name)), "html").encode()) < limit


def test_lost_games_do_not_count_toward_the_number_of_parts(tmp_path):
    games = [sigmaconv.Game(number=n, status="ok" if n < 4 else "lost") for n in range(1, 9)]
    report = sigmaconv.write(games, tmp_path / "out.html", split=2)
    pages = [Page(path.read_text(encoding="utf-8")) for path in report.outputs]
    assert [page.texts("header/nav/span") for page in pages] == [["Part 1 of 2"], ["Part 2 of 2"]]


def test_a_variations_moves_are_marked_and_its_comment_stays_whole():
    comment = "\x1b<i>\n\n[DIAGRAM]\nOr 1. d4 d5 2. c4!\n\n\nOr 1. Nf3."
    page = page_of(game_of("e4", comments={1: comment}))
    assert page.texts("p[@class='text']") == ["␛<i>", "Or 1. d4 d5 2. c4!", "Or 1. Nf3."]
    assert page.texts("span[@data-line='1']") == ["d4", "d5", "c4!"]
    assert page.values("div[@data-lines]", "data-lines") == ["0 -d2Pd4 pd5-d7 -c2Pc4,0 -g1Nf3"]


def test_no_variation_starts_from_a_position_lost_to_damage():
    assert not page_of(game_of(comment="Try 1. d4.", status="partial")).find("span[@data-line]")


def test_a_nameless_single_game_goes_by_its_files_name():
    page = page_of(game_of("e4", file="Najdorf trap.gm5", single=True))
    assert page.texts("head/title") == page.texts("h2") == ["Najdorf trap"]


def test_the_contents_show_numbers_only_if_they_ascend():
    games = [game_of(number=number, white="Tal") for number in (3, 1, 5)]
    assert not page_of(games).find("span[@class='number']")
    assert page_of(games[1:]).texts("span[@class='number']") == ["1", "5"]
