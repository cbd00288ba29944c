"""HFS+ volumes, sound and damaged."""

from dataclasses import replace

import pytest

from sigmaconv.containers import limits
from sigmaconv.containers.disks import btree
from sigmaconv.model.formats import TYPE_CODES
from sigmaconv.model.macfile import MacFile
from tests.fixtures import containers as build
from tests.fixtures import hfsplus
from tests.fixtures.hfsplus import BLOCK, Item
from tests.fixtures.walking import content, entries, files, lost, only_file

FILE = build.mac_file()
MANY = [
    build.mac_file(f"Games {n:02}", build.noise(900, n), build.noise(99, n + 50)) for n in range(30)
]
DELETED = b"a private note, deleted long ago"


@pytest.fixture(scope="module")
def disk():
    return hfsplus.volume(*MANY, deleted=DELETED)


def codes(*found):
    return [problem.code for entry in found for problem in entry.problems]


@pytest.mark.parametrize(
    "image",
    [hfsplus.volume(FILE), hfsplus.volume(FILE, hfsx=True), hfsplus.wrapped(hfsplus.volume(FILE))],
    ids=["HFS+", "HFSX", "wrapped"],
)
def test_a_volume_gives_forks_codes_dates_and_composed_names(image):
    disk, member = entries(image)
    assert (disk.kind, disk.volume, codes(disk, member)) == ("HFS+", "Macintosh HD", [])
    assert (member.file, member.path) == (FILE, ("input", "Chess", "Café Games"))


def test_forks_in_many_pieces_are_read_through_the_overflow_tree():
    file = build.mac_file("Large", build.noise(20 * BLOCK + 5), build.noise(9 * BLOCK, seed=1))
    found = entries(hfsplus.volume(Item(file, scattered=True)))
    assert (files(found), codes(*found)) == ([file], [])


def test_free_space_and_the_journal_come_only_when_asked_for():
    journal = Item(MacFile(".journal", b"an old catalogue", type="jrnl"), ())
    image = hfsplus.volume(FILE, journal, deleted=DELETED)
    assert [entry.role for entry in entries(image)] == ["container", "file"]
    free = content(entries(image, free_space=True), "free")
    assert DELETED in free and journal.file.data in free and FILE.data not in free


def test_a_journaled_disk_that_was_not_ejected_gets_a_warning():
    found = entries(hfsplus.volume(FILE, attributes=hfsplus.JOURNALED))
    assert (files(found), codes(*found), lost(*found)) == ([FILE], ["not_ejected"], [])


def test_a_file_with_hard_links_comes_once_under_its_first_name():
    inode = Item(replace(FILE, name="iNode7"), ("\0\0\0\0HFS+ Private Data",))
    links = [Item(MacFile(name, b"", type="hlnk", creator="hfs+"), inode=7) for name in "AB"]
    _, first, second = entries(hfsplus.volume(inode, *links))
    assert (first.path[1:], first.file) == (("Chess", "A"), replace(FILE, name="A"))
    assert (second.file.data, codes(second)) == (b"", ["link"])


def test_compressed_files_are_counted_in_one_warning():
    packed = [
        Item(MacFile(f"tool {n}", b"", b"packed", "TEXT"), owner_flags=0x20) for n in range(3)
    ]
    found = entries(hfsplus.volume(FILE, *packed))
    assert (files(found), codes(*found), lost(*found)) == ([FILE], ["compressed"], [])
    assert "3 files" in found[0].problems[0].message


@pytest.mark.parametrize("code", sorted(TYPE_CODES))
def test_a_compressed_file_with_one_of_sigmas_type_codes_is_a_loss(code):
    _, member = entries(hfsplus.volume(Item(MacFile("X", b"", b"packed", code), owner_flags=0x20)))
    assert (member.role, lost(member)) == ("unopened", ["compressed"])


@pytest.mark.parametrize("folders", [("Trash",), (".Trashes", "501"), ("Users", "al", ".Trash")])
def test_a_file_in_the_trash_comes_with_a_warning_that_says_where(folders):
    (problem,) = only_file(entries(hfsplus.volume(Item(FILE, folders)))).problems
    assert (problem.severity, problem.code) == ("warning", "in_trash")
    assert "/".join(folders) in problem.message


def test_a_folder_that_is_only_called_trash_is_not_the_trash():
    assert not codes(*entries(hfsplus.volume(Item(FILE, ("Chess", "Trash")))))


def test_no_zeroed_sector_of_the_header_or_catalogue_loses_a_file_silently(disk):
    after_files = disk.index(DELETED) // 512 + 8
    for sector in *range(8), *range(after_files, len(disk) // 512):
        if not any(disk[sector * 512 :][:512]):
            continue
        found = entries(build.changed(disk, sector * 512, bytes(512)))
        listed, remains = files(found), content(found, "remains")
        for file in (file for file in MANY if file not in listed):
            assert codes(found[0]), sector
            for fork in file.data, file.rsrc:
                assert fork in remains or any(fork in (f.data, f.rsrc) for f in listed), sector
        assert len(listed) >= len(MANY) // 2 and DELETED not in remains, sector


def test_a_record_that_loses_only_its_forks_is_noticed():
    """The count of files is then still right."""
    image = hfsplus.volume(*MANY[:2])
    fork = image.index((900).to_bytes(8) + bytes(4) + (1).to_bytes(4) + (3).to_bytes(4))
    found = entries(build.changed(image, fork, bytes(-fork % 512 + 512)))
    assert lost(found[0]) == ["damaged_volume"] and MANY[1].data in content(found, "remains")


@pytest.mark.parametrize("wrap", [bytes, hfsplus.wrapped])
def test_the_spare_header_stands_in_for_the_first(disk, wrap):
    found = entries(wrap(build.changed(disk, 1024, bytes(512))))
    assert (files(found), codes(*found)) == (MANY, ["spare_header"])


def test_the_wrappers_spare_header_stands_in_too(disk):
    assert files(entries(build.changed(hfsplus.wrapped(disk), 1024, bytes(512)))) == MANY


def test_a_cut_off_volume_is_a_loss_and_what_is_there_remains(disk):
    found = entries(disk[: disk.index(DELETED)])
    assert lost(found[0]) and all(file.data in content(found, "remains") for file in MANY)


def test_a_disk_may_hold_more_members_than_an_archive(disk, monkeypatch):
    monkeypatch.setattr(limits, "MAX_MEMBERS", 10)
    assert files(entries(disk)) == MANY
    monkeypatch.setattr(limits, "INPUT_BYTES_PER_DISK_FILE", len(disk))
    assert lost(*entries(disk)) == ["too_many_members"]


def test_a_disk_may_hold_a_larger_file_than_an_archive(monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED", 100)
    assert files(entries(hfsplus.volume(FILE))) == [FILE]


def test_the_blocks_of_a_large_extended_attribute_are_not_unclaimed(monkeypatch):
    monkeypatch.setattr(btree, "BLANK", b"")  # Blocks are counted only after a blank sector.
    found = entries(hfsplus.volume(FILE, xattr=build.noise(8000)))
    assert (len(files(found)), codes(*found)) == (1, [])
