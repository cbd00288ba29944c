"""Drops add up, and no request is lost on the way."""

import pytest

from tests.fixtures import containers, v4
from tests.fixtures.v5 import collection, record
from tests.web.driver import IS_FIREFOX

TAL, KERES, EUWE = (collection(record(name)) for name in ("Tal", "Keres", "Euwe"))
# A file arrives, and is still being read when the script goes on.
ADD_KERES = f"""
const given = new DataTransfer();
given.items.add(new File([Uint8Array.fromHex("{KERES.hex()}")], "Keres"));
$("#files").files = given.files;
$("#files").dispatchEvent(new Event("change"));
"""


def downloads_of(page, script, count):
    """The name and the bytes of each download that `script` brings about."""
    if IS_FIREFOX:
        pytest.skip("Firefox does not tell Playwright of a download")
    started = []
    listener = lambda download: started.append(download)  # noqa: E731
    page.tab.on("download", listener)
    page.at_once(script)
    page.wait()
    if len(started) < count:
        page.tab.wait_for_event("download", lambda _: len(started) == count, timeout=5000)
    page.tab.remove_listener("download", listener)
    return {each.suggested_filename: each.path().read_bytes() for each in started}


def test_a_dragged_folder_and_then_a_file_give_one_pgn(page, command, saved):
    saved("Dad/Games", TAL)
    folder = saved("Dad/Who won?/1972: Iceland ", KERES).parents[1]  # Names as a Mac allows them.
    page.drop(folder)
    page.drop(second := saved("More", EUWE))
    assert page.text("#findings h2") == "Found 3 Sigma Chess files"
    assert page.download("PGN") == ("All games.pgn", command(folder, second)["out.pgn"])


def test_folders_dragged_together_are_read_with_a_warning_of_hidden_names(page, saved):
    page.drop(saved("A/Deep/Games", TAL).parents[1], saved("B/Games", KERES).parent)
    assert page.text("#findings h2") == "Found 2 Sigma Chess files"
    assert "drop it by itself" in page.text("#urgent-notes")


def test_an_empty_folder_is_called_so(page, tmp_path):
    (tmp_path / "Void").mkdir()
    page.drop(tmp_path / "Void")
    assert "The folder is empty" in page.text("#urgent-notes")


def test_a_later_file_of_the_same_name_is_added(page, saved):
    page.drop(saved("a/Games", TAL))
    page.drop(saved("b/Games", KERES))
    assert "2 games, from 2 files." in page.text()


def test_a_sidecar_that_comes_later_joins_its_owner(page, saved):
    records = [v4.gmx("Tal"), v4.gmx("Deleted")]
    file = containers.mac_file(data=b"".join(records), rsrc=v4.resource_fork(records, [0]))
    page.drop(saved("Old", file.data))
    page.drop(saved("._Old", containers.appledouble(file)))
    assert page.text(".outcome").startswith("1 game. Nothing was lost. 1 deleted game was left out")


def test_a_file_or_a_folder_can_be_removed_and_all_can_be_started_again(page, saved):
    saved("Dad/A", TAL)
    page.drop(saved("Dad/B", KERES).parent)
    page.drop(saved("More", EUWE))
    page.press("Remove Dad › B")
    pgn = page.download("PGN")[1]
    assert [name in pgn for name in (b"Tal", b"Keres", b"Euwe")] == [True, False, True]
    page.press("Put back Dad › B")
    assert "3 games, from 3 files." in page.text()
    page.press("Remove Dad")
    assert page.text(".place").startswith("More")
    page.press("Start again")
    page.drop(saved("Last", TAL))
    assert page.text("#findings h2") == "Found 1 Sigma Chess file"


def test_the_example_gives_way_to_ones_own_files(page, saved):
    page.press("Try an example")
    page.drop(saved("Games", TAL))
    assert page.text("#findings h2") == "Found 1 Sigma Chess file"


def test_a_file_that_has_gone_since_its_drop_costs_no_other(page, saved):
    page.drop(saved("Stays", TAL), gone := saved("Goes", KERES))
    gone.unlink()
    page.tick("Bring back deleted games")
    assert page.text("#urgent-notes b") == "Goes"
    assert page.text("#urgent-notes p").endswith("drop it again. Otherwise look for another copy.")
    assert page.text(".outcome") == "1 game. Nothing was lost."


def test_cancel_acts_once_and_names_what_it_drops(page, saved):
    page.choose(saved("Tal", TAL))
    page.tab.set_input_files("#files", saved("Many", collection(*[record()] * 200_000)))
    page.tab.wait_for_selector("#status output:has-text('games read · Many')")
    page.at_once(ADD_KERES)
    page.double_click(page.tab.get_by_role("button", name="Cancel"))
    assert page.text("#failures") == (
        "Looking for games in “Many” was cancelled. It was not added, so no download has its games."
    )
    assert page.download("PGN")[1].count(b"[Event ") == 2


def test_a_file_that_was_moved_is_named_when_a_new_worker_misses_it(page, saved):
    page.drop(saved("Stays", TAL), moved := saved("Moves", KERES))
    moved.rename(moved.with_name("Elsewhere"))
    page.at_once("$('[value=pgn]').click(); $('#status button').click()")
    page.press("PGN")
    assert "“Moves” was moved or changed after you dropped it." in page.text("#failures")
    page.press("Remove Moves")
    assert page.download("PGN")[0] == "Stays.pgn"


def test_a_double_click_on_remove_removes_one(page, saved):
    page.choose(saved("Euwe", EUWE), saved("Keres", KERES), saved("Tal", TAL))
    page.double_click(page.tab.locator("#items button").first)
    assert page.tab.locator("#items bdi").all_inner_texts() == ["Keres", "Tal"]


def test_a_double_click_on_a_download_gives_one(page, saved):
    page.choose(saved("Tal", TAL))
    page.at_once(
        """window.saves = 0;
        HTMLAnchorElement.prototype.click = () => saves++;"""
    )
    page.double_click(page.tab.locator("[value=pgn]"))
    assert page.tab.evaluate("delete HTMLAnchorElement.prototype.click, saves") == 1


@pytest.mark.parametrize("earlier", [5, 30])
def test_the_latest_drop_is_in_sight_in_the_list(page, saved, earlier):
    page.choose(*(saved(f"Game {number}", TAL) for number in range(earlier)))
    page.choose(saved("Latest", KERES))
    row, whole = page.tab.locator("#items li").last, page.tab.locator("#items").bounding_box()
    assert row.inner_text().startswith("Latest")
    assert row.bounding_box()["y"] + row.bounding_box()["height"] <= whole["y"] + whole["height"]
    assert page.tab.locator("#items > li").count() == min(earlier + 1, 10)


@pytest.mark.parametrize("is_folder", [False, True], ids=["file", "folder"])
def test_a_drop_on_the_open_book_is_added(page, saved, is_folder):
    page.choose(saved("Tal", TAL))
    page.read().locator("main .moves").wait_for()
    file = saved("Dad/Who won?", KERES)
    page.drop(file.parent if is_folder else file)
    assert not page.tab.is_visible("#reader")
    assert page.text("#findings h2") == "Found 2 Sigma Chess files"
    assert page.text("#urgent-notes") == ""


def test_a_drop_that_the_book_caught_says_so(page, saved):
    page.choose(saved("Tal", TAL))
    page.read().locator("main").evaluate(
        """main => {
          const dataTransfer = new DataTransfer();
          dataTransfer.items.add(new File(["?"], "Keres"));
          main.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
        }"""
    )
    page.tab.wait_for_selector("#failures:has-text('nothing was added')", timeout=20_000)


def test_an_option_ticked_while_a_file_is_read_applies_to_it(page, saved):
    page.choose(saved("Tal", collection(record("Tal"), record("Gone"), listed=[0])))
    page.at_once(ADD_KERES + "$('[name=include_deleted]').click()")
    page.wait()
    assert "3 games, from 2 files." in page.text()


def test_an_old_card_pressed_while_a_file_is_read_costs_neither(page, saved):
    page.choose(saved("Tal", TAL))
    assert list(downloads_of(page, ADD_KERES + "$('[value=pgn]').click()", 1)) == ["Tal.pgn"]
    assert page.text("#findings h2") == "Found 2 Sigma Chess files"
    assert page.tab.is_visible(".receipt a")


def test_a_second_download_waits_for_the_first(page, saved):
    page.choose(saved("Tal", TAL))
    both = "$('[value=pgn]').click(); $('[value=json]').click()"
    assert sorted(downloads_of(page, both, 2)) == ["Tal.json", "Tal.pgn"]


def test_a_request_for_what_was_removed_meanwhile_says_so(page, saved):
    page.choose(saved("Tal", TAL))
    page.at_once("$('#items button').click(); $('[value=pgn]').click()")
    page.wait()
    assert page.text("#failures").endswith("to PGN did not work. It is no longer on the page.")


def test_a_receipt_goes_when_its_options_change(page, saved):
    page.choose(saved("Tal", TAL))
    page.download("PGN")
    assert "Tal.pgn" in page.text(".receipt")
    page.tick("Sort by date")
    assert page.text(".receipt") == ""


def test_the_bar_names_the_files_seen_and_then_never_goes_back(page, saved):
    many = collection(*[record()] * 2500)
    saved("Dad/A", many)
    folder = saved("Dad/B", many + b"\0").parent
    page.at_once(
        """window.seen = [];
        const note = () => seen.push([$("#status output").textContent, $("progress").position]);
        (window.watcher = new MutationObserver(note)).observe($("#status output"), { childList: true });"""  # noqa: E501
    )
    page.choose(folder)
    seen = [each for each in page.tab.evaluate("watcher.disconnect(), seen") if each[0]]
    assert seen[0] == ["1 file seen · Dad › A", -1]
    shares = [share for _, share in seen]
    assert shares == sorted(shares)
    assert all(share >= 0.49 for text, share in seen if text.endswith("read · Dad › B"))
