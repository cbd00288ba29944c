"""What Markdown and HTML must do alike."""

import tracemalloc

import pytest
from markdown_it import MarkdownIt

from sigmaconv.exporters import exporter_for
from sigmaconv.exporters.base import CollectionFacts, Part
from sigmaconv.exporters.options import Options
from sigmaconv.model.game import Game, Header, in_game
from sigmaconv.model.problems import loss, warning
from tests.fixtures.games import game_of
from tests.fixtures.pages import Page

pytestmark = pytest.mark.parametrize("format", ["md", "html"])


def chunks(format, games, **overrides):
    defaults = {
        "header": Header("Title"),
        "source_format": "gc5",
        "number": 1,
        "name_of": "my book-{:02}".format,
        "has_next": lambda: False,
        "problems": list,
        "report": pytest.fail,
        "add_picture": pytest.fail,
    }
    part, exporter = Part(**defaults | overrides), exporter_for(format)(Options())
    return exporter.assemble(
        (exporter.render(game, CollectionFacts(part.header), []) for game in games), part
    )


def page_of(format, games, **overrides):
    pieces = chunks(format, games, **overrides)
    text = b"".join(each.encode() if isinstance(each, str) else each for each in pieces).decode()
    return Page(MarkdownIt().render(text) if format == "md" else text)


def headed(*kinds):
    return [
        Game(number=number, heading=kind, heading_type=kind)
        for number, kind in enumerate(kinds, start=1)
    ]


def test_headings_nest_and_skip_no_level(format):
    page = page_of(format, headed("none", "section", "chapter", "none", "section", "none"))
    assert page.headings() == [
        ("h1", "Title"),
        ("h2", "Contents"),
        ("h2", "none"),
        ("h2", "section"),
        ("h2", "chapter"),
        ("h3", "none"),
        ("h3", "section"),
        ("h4", "none"),
    ]


def test_the_contents_link_to_each_entry_though_headings_repeat(format):
    page = page_of(format, headed("section", "section", "section"))
    anchors = [each for each in page.values("*[@id]", "id") if each.startswith("game-")]
    assert anchors == ["game-1", "game-2", "game-3"]
    assert page.values("li/a", "href") == [f"#{anchor}" for anchor in anchors]


def test_a_lone_game_gets_no_contents_and_no_invented_title(format):
    assert page_of(format, [game_of("e4")], header=Header()).headings() == [("h2", "Game 1")]


def test_a_game_that_is_not_plainly_whole_is_marked_in_the_contents_and_in_place(format):
    states = [{"deleted": True}, {"status": "partial"}, {"status": "recovered"}]
    page = page_of(format, [game_of("e4", number=n, **state) for n, state in enumerate(states)])
    remarks = [line for line in page.lines() if line.startswith("sigmaconv: ")]
    words = ["deleted", "damaged", "recovered"]
    for word, listing, remark in zip(words, page.texts("li"), remarks, strict=True):
        assert word in listing
        assert word in remark.lower()


def test_losses_are_summed_up_and_each_is_told_once_behind_a_fold_or_at_its_game(format):
    cut = in_game(Game(number=1), loss("moves", "move 2 is not legal"))
    gone = in_game(Game(number=2), loss("lost_game", "unreadable"))
    problems = [loss("truncated", "the <map> is gone"), warning("tail", "harmless"), cut, gone]
    page = page_of(
        format,
        [game_of("e4", status="partial", problems=(cut,), damage="move 2 is not legal")],
        problems=lambda: problems,
    )
    assert page.texts("details//li") == ["the <map> is gone", "game 2: unreadable"]
    assert [line for line in page.lines() if line.startswith("sigmaconv")] == [
        "sigmaconv: This book has 1 game, 1 only in part. At least 1 of the file's games could not "
        "be read. The end of the file is missing, as when a copy or a download stops early. If you "
        "miss anything here: look for another copy, such as a backup or the disk that it came "
        "from.",
        "sigmaconv: Damaged: move 2 is not legal.",
    ]


def test_hidden_info_is_left_out_with_one_warning(format):
    reported = []
    games = [Game(number=number, white="Morphy", include_info=False) for number in (1, 2)]
    assert "Morphy" not in "".join(page_of(format, games, report=reported.append).root.itertext())
    assert [(each.severity, each.code) for each in reported] == [("warning", "hidden_info")]
    assert "2 games" in reported[0].message


def test_a_part_links_to_its_neighbours_at_top_and_bottom(format):
    page = page_of(format, [game_of("e4")], number=2, count=7, has_next=lambda: True)
    links = [each for each in page.values("a[@href]", "href") if not each.startswith("#")]
    assert links == ["my%20book-01", "my%20book-03"] * 2
    assert "".join(page.root.itertext()).count("Part 2 of 7") == 2


def test_memory_does_not_grow_with_the_number_of_games(format):
    def peak(count):
        games = (game_of("e4", number=n, comment="é" * 20_000) for n in range(count))
        tracemalloc.start()
        try:
            assert sum(map(len, chunks(format, games))) > count * 20_000
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(200) < peak(50) + 1_000_000
