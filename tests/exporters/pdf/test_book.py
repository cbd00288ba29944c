import re
from collections import Counter
from dataclasses import replace

import pytest

import sigmaconv
from sigmaconv import Collection
from tests.corpus import corpus
from tests.exporters.pdf.reading import Pdf, pdf_of
from tests.fixtures.games import TUTORIAL, codes, game_of, gc5
from tests.fixtures.pages import NOT_FOR_READERS, ROOK_ENDING, in_order

REAL = "real/rules-of-chess.gc5"
COLUMN_HOLDS = 40
"""Letters, at the least. A longer word may be broken."""


def numbered(games):
    return [game_of("e4", number=number, **fields) for number, fields in enumerate(games, 1)]


@pytest.fixture(scope="module", params=["tutorial", REAL, "sigma/annotated.gc5", "sigma/edge.gc5"])
def typeset(request, tmp_path_factory):
    book = sigmaconv.read(TUTORIAL if request.param == "tutorial" else corpus(request.param))
    return book, pdf_of(book, tmp_path_factory.mktemp("pdf"))


@pytest.fixture(scope="module")
def tutorial(tmp_path_factory):
    return pdf_of(sigmaconv.read(TUTORIAL), tmp_path_factory.mktemp("pdf"))


def words_of(game):
    def typed(comment):
        lines = (line for line in comment.split("\n") if line.upper() not in NOT_FOR_READERS)
        return [word for line in lines for word in line.split() if len(word) <= COLUMN_HOLDS]

    yield from game.heading.split() + typed(game.comment)
    for move in game.moves:
        yield move.san
        yield from typed(move.comment)


def test_every_word_and_move_is_there_in_order(typeset):
    book, pdf = typeset
    wanted = " ".join(word for game in book for word in words_of(game))
    # A line may end at a hyphen, and a move may have a glyph.
    assert in_order(*(re.findall(r"[^-!?\s]+", text) for text in (wanted, pdf.text)))


def test_each_page_number_in_the_contents_is_that_of_the_heading_and_its_bookmark(typeset):
    book, pdf = typeset
    bookmarks = pdf.bookmarks()
    listed = pdf.words(first=2, last=bookmarks[0][1] - 1)
    edges = (286, 533) if len(book) > 36 else (486,)  # Of the numbers, in two columns or in one.
    numbers = [word for word in listed if round(word[4]) in edges and word[0].isdigit()]
    numbers.sort(key=lambda word: (word[1], round(word[4]), word[3]))
    assert [int(word[0]) for word in numbers] == [page for _, page in bookmarks]
    assert len(bookmarks) == len(book)
    for title, page in bookmarks:
        assert " ".join(title.split()) in pdf.pages[page - 1]


def test_the_real_collection_takes_at_most_13_pages(tmp_path):
    assert len(pdf_of(sigmaconv.read(corpus(REAL)), tmp_path).pages) <= 13


def test_a_book_has_a_title_page_contents_and_its_authors_page_breaks(tutorial):
    assert tutorial.pages[0].startswith("The sigmaconv project A First Book of Chess The rules")
    assert tutorial.pages[1].startswith("Contents 1. The Board and the Aim")
    chapters = [game.heading for game in sigmaconv.read(TUTORIAL) if game.page_break]
    assert len(chapters) == 5
    assert all(any(page.startswith(each) for page in tutorial.pages) for each in chapters)


def test_running_heads_name_the_book_on_the_left_and_the_chapter_on_the_right(tmp_path):
    long = {"comment": "Words without end. " * 1200, "heading": "Rooks", "heading_type": "chapter"}
    pdf = pdf_of(Collection(numbered([long, {}, {}]), title="Endings"), tmp_path)
    assert [page.split()[-2:] for page in pdf.pages[3:5]] == [["4", "Endings"], ["5", "Rooks"]]
    assert pdf.pages[2].endswith(" 3")


def test_the_columns_of_a_chapters_last_page_end_about_level(tutorial):
    page = tutorial.page_with("Three Ways out of Check")
    words = [word for word in tutorial.words(page, page) if word[5] < 780]
    left, right = (max(w[5] for w in words if (w[2] > 297) == side) for side in (False, True))
    assert abs(left - right) < 60


@pytest.mark.parametrize("worksheet", [False, True])
def test_text_that_looks_like_markup_comes_out_as_typed(worksheet, tmp_path):
    text = '#panic() $x$ *a* @b "\\u{41}" // <c> -- ~'
    tags = "white", "black", "event", "site", "round", "eco", "annotator", "heading", "comment"
    names = *tags, "after", "title", "author", "description"
    typed = {name: f"{name[:2]}{text}" for name in names}
    game = game_of("Rg1", ROOK_ENDING, {1: typed["after"]}, **{n: typed[n] for n in tags})
    header = {name: typed[name] for name in names[-3:]}
    pdf = pdf_of(
        Collection([game, *numbered([{}] * 3)[1:]], **header), tmp_path, worksheet=worksheet
    )
    shown = pdf.text.replace(" ", "")
    assert [each for each in typed.values() if each.replace(" ", "") not in shown] == []


def test_a_heading_stays_with_its_text_and_its_starting_board(tmp_path):
    games = [
        game_of(
            "Rg1",
            ROOK_ENDING,
            {1: "Filler.\n" * (1 + number * 7 % 11)},
            number=number,
            heading=f"Head{number}",
            comment=f"By someone.\n\nTask{number}\n[DIAGRAM]",
        )
        for number in range(1, 31)
    ]
    columns = {}
    for word, page, left, top, *_ in pdf_of(Collection(games), tmp_path).words(first=3):
        if top > 60:  # Under the running head.
            columns.setdefault((page, left > 297), Counter())[word.rstrip("0123456789")] += 1
    assert sum(column["Head"] for column in columns.values()) == 30
    assert all(each["Head"] == each["Task"] == each["move"] for each in columns.values())


def test_a_word_wider_than_a_column_stays_in_it(tmp_path):
    pdf = pdf_of(game_of("e4", heading="H" * 30, comment="W" * 200), tmp_path)
    assert pdf.text.count("W") == 200
    assert max(word[4] for word in pdf.words() if word[0][:2] in ("WW", "HH")) < 297


@pytest.mark.parametrize("notation", ["short", "figurine"])
def test_no_line_ends_inside_a_move_or_after_its_number(notation, tmp_path):
    comment = " ".join(f"{'a' * (n % 7)} 12. Ng1-f3-g5+ O-O-O" for n in range(100))
    lines = "".join(
        pdf_of(game_of("e4", comment=comment), tmp_path, notation=notation).raw
    ).splitlines()
    assert len(lines) > 50
    assert [line for line in lines if line.endswith(("-", "12.", "f3", "g5"))] == []


@pytest.mark.parametrize(("games", "pages"), [(0, 1), (1, 1), (2, 1), (3, 3)])
def test_a_handout_has_no_title_page_or_contents(games, pages, tmp_path):
    pdf = pdf_of(Collection(numbered([{}] * games), title="Club night", author="Ann"), tmp_path)
    assert len(pdf.pages) == pages
    assert in_order(["Club", "night"], pdf.pages[0].split())
    assert "Ann" in pdf.pages[0] and "Burnett" in pdf.pages[0]


def test_the_options_of_other_books_apply(tmp_path):
    options = {"notation": "long", "piece_letters": "KDTLS", "flip": True, "add_diagrams": "final"}
    pdf = pdf_of(game_of("Nf3"), tmp_path, paper="letter", **options)
    assert "1. Sg1-f3 h g f e d c b a 1 2 3 4 5 6 7 8 After 1. Sg1-f3" in pdf.text
    assert "(letter)" in pdf.info()
    assert codes(pdf.report) == []


def test_joined_collections_are_chapters(tmp_path):
    sources = [gc5(numbered([{}]), title=name, description=f"On {name}.") for name in ("Ab", "Cd")]
    sigmaconv.convert(sources, tmp_path / "Both.pdf")
    pdf = Pdf(tmp_path / "Both.pdf")
    assert pdf.bookmarks() == [("Ab", 3), ("Game 1", 3), ("Cd", 4), ("Game 2", 4)]
    assert pdf.pages[3].startswith("Cd On Cd.")


def test_damage_is_told_on_the_title_page_in_the_contents_and_at_the_game(tmp_path):
    pdf = pdf_of(sigmaconv.read(TUTORIAL.read_bytes()[:-300]), tmp_path)
    assert "sigmaconv: This book has 24 games, 1 only in part." in pdf.pages[0]
    assert "(damaged)" in pdf.pages[1]
    assert pdf.page_with("sigmaconv: Damaged:") == pdf.page_with("The Opera Game")


def test_the_details_of_damage_come_last_and_are_cut_short(tmp_path):
    files = [gc5(numbered([{}] * 2), title=f"No. {n}")[:-3] for n in range(25)]
    for number, data in enumerate(files):
        (tmp_path / f"{number}.gc5").write_bytes(data)
    sigmaconv.convert(tmp_path, tmp_path / "all.pdf")
    pdf = Pdf(tmp_path / "all.pdf")
    assert "The details are at the end." in pdf.pages[0]
    assert pdf.pages[1].startswith("Contents")
    assert " ".join(pdf.pages[-2:]).count("•") == pdf.text.count("•") == 21
    assert "more, which the HTML book lists" in pdf.pages[-1]


@pytest.mark.parametrize(("result", "shown"), [("1/2-1/2", "½–½"), ("1-0", "1–0"), ("0-1", "0–1")])
def test_a_result_is_set_as_in_print_under_the_heading_and_after_the_moves(result, shown, tmp_path):
    text = pdf_of(game_of("e4", event="Open", result=result), tmp_path).text
    assert f"Open · {shown} 1. e4 {shown}" in text


@pytest.mark.parametrize(("sort", "numbers"), [(None, [1, 2, 3]), ("white", [3, 2, 1])])
def test_played_games_are_numbered_in_the_contents_and_the_text(sort, numbers, tmp_path):
    names = "Tal", "Keres", "Euwe"
    sigmaconv.convert(gc5(numbered({"white": n} for n in names)), tmp_path / "a.pdf", sort=sort)
    _, contents, text = Pdf(tmp_path / "a.pdf").pages
    for number, name in zip(numbers, names, strict=True):
        assert f"{number} {name}" in contents
        assert f"Game {number} {name}" in text


def test_an_entry_under_its_authors_heading_gets_no_number(tutorial):
    assert not re.search(r"Game \d", tutorial.text)


def test_players_too_long_for_one_line_have_a_line_each_with_their_ratings(tmp_path):
    game = game_of("e4", white="Garry Kasparov", black="Anatoly Karpov", white_elo=2700)
    lines = pdf_of(replace(game, black_elo=2720), tmp_path).raw[0].splitlines()
    assert [line.split() for line in lines[:2]] == [
        ["Garry", "Kasparov", "(2700)", "–"],
        ["Anatoly", "Karpov", "(2720)"],
    ]
