"""How a joined HTML book shows its collections."""

import pytest

import sigmaconv
from tests.corpus import corpus
from tests.fixtures.games import codes, game_of, gc5
from tests.fixtures.pages import Page

SOURCES = [
    gc5([game_of("e4", number=n, white=f"{title} {n}") for n in range(1, size + 1)], title=title)
    for title, size in [("<Club>", 3), ("Masters", 1)]
]


def pages(tmp_path, sources=SOURCES, **options):
    report = sigmaconv.convert(sources, tmp_path / "all.html", **options)
    return [Page(path.read_text(encoding="utf-8")) for path in report.outputs]


@pytest.mark.parametrize(("split", "file"), [(None, ""), (2, "all-02.html")])
def test_it_opens_with_all_its_collections_and_their_sizes(tmp_path, split, file):
    first, *others = pages(tmp_path, split=split)
    assert first.texts("td") == ["<Club>", "3 games", "Masters", "1 game"]
    assert first.values("td/a", "href") == ["#collection-1", f"{file}#collection-2"]
    assert not any(page.find("td") for page in others)


def test_single_games_share_one_row(tmp_path):
    single = corpus("sigma/plain.gm5").read_bytes()
    [page] = pages(tmp_path, [single, SOURCES[1], single])
    assert page.texts("td") == ["Single games", "2 games", "Masters", "1 game"]


@pytest.mark.parametrize("sort", [None, "white"])
def test_each_game_names_its_collection(tmp_path, sort):
    [page] = pages(tmp_path, sort=sort)
    assert page.texts("p[@class='info home']") == ["from “<Club>”"] * 3 + ["from “Masters”"]


def test_so_a_sorted_book_leaves_no_title_out(tmp_path):
    assert codes(sigmaconv.convert(SOURCES, tmp_path / "all.html", sort="white")) == []


def test_a_book_of_one_collection_has_neither(tmp_path):
    [page] = pages(tmp_path, SOURCES[:1], sort="white")
    assert not page.find("td") and not page.find("p[@class='info home']")
