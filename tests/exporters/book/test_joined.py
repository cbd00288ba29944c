"""Books of several files, and sorted ones, in Markdown and HTML alike."""

import pytest
from markdown_it import MarkdownIt

import sigmaconv
from tests.corpus import corpus
from tests.fixtures.games import game_of, gc5
from tests.fixtures.pages import Page

pytestmark = pytest.mark.parametrize("format", ["md", "html"])

LESSONS = sigmaconv.Collection(
    [
        game_of(number=1, heading="Endings", heading_type="chapter", date="1990.01.01"),
        game_of(number=2, heading="Rooks", heading_type="section", date="1970.01.01"),
        game_of("e4", number=3, heading="Lucena", heading_type="game_no", date="1980.01.01"),
    ],
    title="Lessons",
    author="A. Teacher",
    description="For <my> pupils.",
)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "in/old").mkdir(parents=True)
    sigmaconv.write(LESSONS, tmp_path / "in/a.gc5")
    sigmaconv.write([game_of("d4", white="Dad", date="1960.01.01")], tmp_path / "in/club.gc5")
    return tmp_path / "in"


@pytest.fixture
def book_of(format, run, tmp_path):
    def book_of(source, *flags):
        run(source, *flags, "-o", f"all.{format}")
        text = (tmp_path / f"all.{format}").read_text(encoding="utf-8")
        return Page(MarkdownIt().render(text) if format == "md" else text)

    return book_of


def listed(page):
    return [" ".join(text.split()) for text in page.texts("li/a")]


def test_each_collection_is_a_chapter_under_its_title_or_its_files_name(folder, book_of):
    page = book_of(folder)
    assert page.headings() == [
        ("h1", "all"),
        ("h2", "Contents"),
        ("h2", "Lessons"),
        ("h3", "Endings"),
        ("h4", "Rooks"),
        ("h2", "club"),
        ("h3", "Dad – ?"),
    ]
    assert page.texts("h5") == ["Game 3: Lucena"]
    assert {"A. Teacher", "For <my> pupils."} <= set(page.lines())
    anchors = [f"#{each}" for each in page.values("*[@id]", "id")]
    assert set(page.values("li/a", "href")) <= set(anchors)


def test_chapters_of_one_title_are_told_apart_by_their_paths(folder, book_of):
    sigmaconv.write(LESSONS, folder / "old/a.gc5")
    chapters = book_of(folder).texts("h2")
    assert chapters == ["Contents", "Lessons (a.gc5)", "club", "Lessons (old/a.gc5)"]


def test_a_single_game_stands_beside_the_chapters_and_names_its_file(folder, book_of):
    (folder / "b is my best.gm5").write_bytes(corpus("sigma/notes.gm5").read_bytes())
    page = book_of(folder)
    assert [level for level, _ in page.headings()[5:]] == ["h2", "h2", "h3"]
    assert "from the file “b is my best”" in page.lines()


@pytest.mark.parametrize(("name", "numbers"), [("", [4, 2, 3, 1]), ("a.gc5", [2, 3, 1])])
def test_a_sorted_book_is_a_plain_list_without_numbers_that_keeps_its_addresses(
    folder, book_of, name, numbers
):
    page = book_of(folder / name, "--sort=date")
    assert {level for level, _ in page.headings()[1:]} == {"h2"}
    assert page.values("li/a", "href") == [f"#game-{number}" for number in numbers]
    assert [text.split()[0] for text in listed(page)[-3:]] == ["Rooks", "Lucena", "Endings"]
    assert ("h2", "Game 3: Lucena") in page.headings()


@pytest.mark.parametrize("gives_games", [True, False])
def test_a_note_on_damage_names_its_file_and_comes_last_if_that_gave_no_game(
    folder, book_of, gives_games
):
    (folder / "old/club.gc5").write_bytes(corpus("real/rules-of-chess.gc5").read_bytes()[:9000])
    lines = book_of(folder, *([] if gives_games else ["--player=Dad"])).lines()
    note = next(line for line in lines if line.startswith("sigmaconv:"))
    assert (lines.index(note) < lines.index("1960.01.01")) is gives_games
    assert note.startswith(
        "sigmaconv: This book has 6 games from the file “club.gc5”, 1 only in part. At least 12 of"
        if gives_games
        else "sigmaconv: 1 other file could not be read in full: “club.gc5”. No game in this book"
    )


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["--player=spassky"], "This book has 4 games. The end of the file is missing"),
        (["whole.gc5", "--unique"], "could not be read, though the other files may have them."),
    ],
)
def test_a_note_on_damage_claims_no_more_than_the_book_knows(book_of, tmp_path, flags, said):
    masters = corpus("sigma/masters.gc5").read_bytes()
    sigmaconv.write(sigmaconv.read(masters)[1:], tmp_path / "whole.gc5")  # No copy of the file.
    (tmp_path / "cut.gc5").write_bytes(masters[:30_000])
    assert said in next(x for x in book_of("cut.gc5", *flags).lines() if x.startswith("sigmaconv:"))


def test_sorted_contents_give_no_number_to_a_game_without_a_name(book_of, tmp_path):
    games = [game_of("e4", number=1, date="1990.01.01"), game_of("d4", number=2, date="1980.01.01")]
    sigmaconv.write(games, tmp_path / "anon.gc5")
    assert [text[:13] for text in listed(book_of("anon.gc5", "--sort=date"))] == [
        "Untitled game"
    ] * 2


def test_of_many_damaged_files_the_first_page_shows_three_and_folds_the_rest(folder, book_of):
    for number in range(5):
        (folder / f"{number}.gc5").write_bytes(gc5(LESSONS, title=f"No. {number}")[:-3])
    page = book_of(folder)
    assert sum("from the file" in text for text in page.texts("p")) == 3
    assert sum("from the file" in text for text in page.texts("details//li")) == 2


def test_a_final_board_is_added_on_request(folder, book_of):
    page = book_of(folder / "club.gc5", "--add-diagrams=final")
    assert "After 1. d4" in "".join(page.root.itertext())


@pytest.mark.parametrize("copy", ["club copy.gc5", "Copy of club.gc5"])
def test_a_chapter_is_not_named_after_a_copy_of_its_file(folder, book_of, copy):
    (folder / copy).write_bytes((folder / "club.gc5").read_bytes())
    assert sorted(book_of(folder, "--unique").texts("h2")) == ["Contents", "Lessons", "club"]


def test_a_chapter_does_not_take_the_name_of_another_file_that_gave_nothing(folder, book_of):
    sigmaconv.write([game_of("c4", white="Mum")], folder / "club two.gc5")
    sigmaconv.write([game_of("c4", white="Mum")], folder / "mum.gc5")
    assert book_of(folder, "--player=Mum").texts("h2") == ["Contents", "club two", "mum"]


def test_an_opening_library_is_said_to_be_left_out_and_not_to_be_unreadable(folder, book_of):
    (folder / "lines.lb6").write_bytes(corpus("sigma/library-small.lb6").read_bytes())
    [note] = [line for line in book_of(folder).lines() if line.startswith("sigmaconv:")]
    assert note.startswith("sigmaconv: Left out: “lines.lb6”. A book has no place for an opening")
