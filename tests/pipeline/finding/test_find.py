"""Finding Sigma files in folders, wrappers and disks."""

from datetime import datetime

import pytest

import sigmaconv
from sigmaconv import SigmaError
from tests.fixtures.containers import binhex, hfs, mac_file, macbinary, zip_of
from tests.fixtures.games import codes
from tests.fixtures.raw import overwritten
from tests.fixtures.v5 import collection, record


def test_find_tells_where_each_file_was_and_read_lists_several(tmp_path):
    one, two = (mac_file(name, collection(record(name)), b"") for name in ("One", "Two"))
    (tmp_path / "all.zip").write_bytes(
        zip_of({"a.hqx": binhex(one), "b.bin": macbinary(two), "c": b"text"})
    )
    first, second = sigmaconv.find(tmp_path)
    assert (first.name, first.type, first.wrappers, first.format) == (
        "One",
        one.type,
        ("zip", "BinHex"),
        "gc5",
    )
    assert (second.modified, second.path) == (two.modified, f"{tmp_path}/all.zip/b.bin/Two")
    assert isinstance(second.modified, datetime)
    assert sigmaconv.read(second)[0].white == "Two"
    with pytest.raises(SigmaError, match=r"holds 2 Sigma files.*a.hqx/One.*b.bin/Two"):
        sigmaconv.read(tmp_path / "all.zip")


def test_what_cannot_be_looked_into_is_a_loss_beside_what_can():
    data = zip_of({"a": collection(record()), "b.dmg": b"encrcdsa" + bytes(999)})
    assert "b.dmg" in sigmaconv.read(data).problems[0].message


def test_deleted_collections_on_a_disk_need_the_flag():
    live, dead = (collection(record(name)) for name in ("Live", "Dead"))
    image = hfs(mac_file("Live", live, b""))
    image = overwritten(image, len(image) - 20_480, dead)
    assert [sigmaconv.read(file)[0].white for file in sigmaconv.find(image)] == ["Live"]
    games = [sigmaconv.read(file)[0] for file in sigmaconv.find(image, include_deleted=True)]
    assert [(game.white, game.deleted) for game in games] == [("Live", False), ("Dead", True)]


def test_a_collection_in_an_unknown_wrapper_is_carved_out():
    book = sigmaconv.read(b"Some wrapper\0" + collection(record("A"), record("B"), listed=[1]))
    assert ([game.white for game in book], book.title, codes(book)) == (["B"], "Mine", ["carved"])


def test_collections_that_were_joined_end_to_end_all_come_out():
    found = sigmaconv.find(collection(record("A")) + collection(record("B")))
    assert [sigmaconv.read(file)[0].white for file in found] == ["A", "B"]
