"""A collection of version 4, with its resource fork and without."""

import sigmaconv
from tests.fixtures.games import codes
from tests.fixtures.raw import overwritten
from tests.fixtures.v4 import entry, gcx, gmx, packet


def test_the_resource_fork_gives_order_title_and_deletions():
    data = gcx([gmx("A"), gmx("B"), gmx("C")], listed=[2, 0])
    book = sigmaconv.read(data, strict=True, include_deleted=True)
    assert (book.title, book.format) == ("Old", "gcx")
    assert [(game.white, game.deleted) for game in book] == [
        ("C", False),
        ("A", False),
        ("B", True),
    ]
    assert len(sigmaconv.read(data)) == 2


def test_a_wiped_map_is_not_taken_for_an_empty_one():
    book = sigmaconv.read(gcx([gmx("A"), gmx("B")], listed=[1, 0], wiped=512))
    assert ([game.white for game in book], codes(book)) == (["A", "B"], ["no_map"])
    assert codes(sigmaconv.read(gcx([gmx("A")], listed=[]))) == ["empty"]


def test_without_its_resource_fork_a_collection_comes_in_file_order_as_a_loss():
    book = sigmaconv.read(gmx("A") + gmx("B"))
    assert [(game.white, game.status) for game in book] == [("A", "recovered"), ("B", "recovered")]
    assert [(p.severity, p.code) for p in book.problems] == [("loss", "no_map")]


def test_damage_to_a_version_4_record_is_never_silent_and_spares_the_others():
    middle = gmx("B", packet(b"ann ", entry(1, "Some words") + entry(2, "More words")))
    records = [gmx("A"), middle, gmx("C")]
    first, whole, last = sigmaconv.read(gcx(records, [0, 1, 2]))
    for at in range(len(middle)):
        damaged = overwritten(middle, at, bytes(24))
        games = list(sigmaconv.read(gcx([records[0], damaged, records[2]], [0, 1, 2])))
        assert (games[0], games[2]) == (first, last)
        assert games[1] == whole or games[1].status != "ok", at
        if at >= 14:
            assert sigmaconv.read(middle[:at])[0].status != "ok"
