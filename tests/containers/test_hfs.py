"""HFS volumes, sound and damaged. They are written by machfs and by hfsutils."""

import os
import struct
import subprocess

import pytest

from tests.corpus import program
from tests.fixtures import containers as build
from tests.fixtures.walking import content, entries, files, lost, only_file

FILE = build.mac_file()
MANY = [build.mac_file(f"Games {n:02}", build.noise(1400, n), b"") for n in range(25)]
DELETED = b"a private note, deleted long ago"


@pytest.fixture(scope="module")
def floppy():
    return build.changed(build.hfs(*MANY), 700 << 10, DELETED)


def zeroed(image, *sectors):
    for sector in sectors:
        image = build.changed(image, sector * 512, bytes(512))
    return image


def leaf_of(image, name):
    """The sector of the leaf that lists `name`; index nodes hold names too."""
    sectors = [image[at : at + 512] for at in range(0, len(image), 512)]
    return next(n for n, sector in enumerate(sectors) if sector[8] == 0xFF and name in sector)


def catalogue_start(image):
    (first,), (block,) = (
        struct.unpack_from(">H", image, 1052),
        struct.unpack_from(">H", image, 1174),
    )
    return first + block


def test_a_volume_gives_forks_folders_and_its_name():
    disk, member = entries(build.hfs(FILE))
    assert (disk.role, disk.kind, disk.volume) == ("container", "HFS", "Old Disk")
    assert (member.file, member.path) == (FILE, ("input", "Chess", FILE.name))
    assert (member.wrappers, member.volume, member.problems) == (("HFS",), "Old Disk", ())


def test_free_space_comes_only_when_asked_for(floppy):
    assert {entry.role for entry in entries(floppy)} == {"container", "file"}
    free = content(entries(floppy, free_space=True), "free")
    assert DELETED in free and not any(file.data[:50] in free for file in MANY)


def test_no_zeroed_sector_loses_a_file_silently(floppy):
    for sector in {*range(100), *range(catalogue_start(floppy), catalogue_start(floppy) + 20)}:
        image = zeroed(floppy, sector)
        found = entries(image)
        listed, remains = files(found), content(found, "remains")
        for file in (file for file in MANY if file.data in image):
            assert (file in listed) != (file.data in remains), sector
            assert file in listed or lost(found[0]), sector
        assert DELETED not in remains, sector


def test_a_lost_leaf_is_counted_against_the_volume(floppy):
    found = entries(zeroed(floppy, leaf_of(floppy, b"Games 12")))
    assert f"lists {len(files(found))} of the volume's 25 files" in found[0].problems[0].message
    assert not lost(*found[1:])


def test_the_spare_header_stands_in_for_the_first(floppy):
    found = entries(zeroed(floppy, 2))
    assert (files(found), lost(*found)) == (MANY, [])
    assert found[0].problems[0].code == "spare_header"


def test_the_spare_header_is_tried_when_the_first_points_nowhere(floppy):
    assert files(entries(build.changed(floppy, 1174, b"\5\0"))) == MANY


def test_the_tree_counts_for_the_spare_header(floppy):
    found = entries(zeroed(floppy, 2, leaf_of(floppy, b"Games 12")))
    assert lost(found[0]) == ["damaged_volume"] and MANY[12].data in content(found, "remains")


def test_a_leaf_that_links_to_itself_costs_nothing(floppy):
    leaf = leaf_of(floppy, b"Games 12")
    looped = build.changed(floppy, leaf * 512, (leaf - catalogue_start(floppy)).to_bytes(4))
    assert files(entries(looped)) == MANY


@pytest.mark.parametrize("header_lost", [False, True])
def test_a_freed_leaf_does_not_bring_deleted_files_back(floppy, header_lost):
    start, leaf = catalogue_start(floppy), leaf_of(floppy, b"Games 12")
    stale = floppy[leaf * 512 :][:512].replace(b"Games", b"Stale")
    nodes = int.from_bytes(floppy[1170:1174]) // 512
    # One more node for the catalogue: a far block, which the map of nodes has as free.
    image = build.changed(floppy, 1170, ((nodes + 1) * 512).to_bytes(4))
    image = build.changed(image, 1178, struct.pack(">HH", 1000, 1))
    image = build.changed(image, (int.from_bytes(floppy[1052:1054]) + 1000) * 512, stale)
    assert files(entries(zeroed(image, start) if header_lost else image)) == MANY


def test_a_catalogue_is_as_long_as_its_extents_whatever_size_is_stated(floppy):
    found = entries(build.changed(floppy, 1170, (1024).to_bytes(4)))
    assert (files(found), found[0].problems) == (MANY, ())


def test_files_of_a_lost_folder_are_still_listed(floppy):
    found = entries(zeroed(floppy, leaf_of(floppy, b"Chess")))
    assert found[-2].path == ("input", "(lost folder)", "Games 24")


def test_a_bitmap_that_is_wrong_hides_nothing(floppy):
    found = entries(zeroed(floppy, 3, leaf_of(floppy, b"Games 12")))
    assert MANY[12].data in content(found, "remains")


def test_a_cut_off_image_loses_no_file_silently(floppy):
    for size in range(1536, floppy.index(MANY[-1].data) + 20_000, 2900):
        found = entries(floppy[:size])
        sound = [entry.file for entry in found if entry.role == "file" and not entry.problems]
        assert all(file in MANY for file in sound)
        assert sound == MANY or lost(*found), size


def test_a_floppy_in_a_floppy_is_a_member_and_not_the_volume():
    inner = build.mac_file("Inner", build.hfs(FILE, name="Small", size=400 << 10), b"")
    member = only_file(entries(build.hfs(inner)))
    assert (member.file, member.wrappers, member.volume) == (FILE, ("HFS", "HFS"), "Small")


@pytest.fixture(scope="module")
def fragmented(tmp_path_factory):
    """A floppy that is filled, thinned out, and then given a file that fits only in the gaps."""
    folder = tmp_path_factory.mktemp("hfsutils")

    def run(name, *arguments):
        env = {**os.environ, "HOME": str(folder)}
        subprocess.run([program(name), *arguments], cwd=folder, env=env, capture_output=True)

    (folder / "disk").write_bytes(bytes(800 << 10))
    names = [f"{n:02}{'ab'[n % 2]}" for n in range(40)]
    for name in names:
        (folder / name).write_bytes(name.encode() * 6400)
    file = build.mac_file("Large", build.noise(200_000), build.noise(120_000, seed=1))
    (folder / "large").write_bytes(build.macbinary(file))
    run("hformat", "disk")
    run("hcopy", "-r", *names, ":")
    run("hdel", "*a")
    run("hcopy", "-m", "large", ":")
    return (folder / "disk").read_bytes(), file


def test_forks_in_many_pieces_are_read_through_the_overflow_tree(fragmented):
    image, file = fragmented
    found = entries(image)
    assert file.data not in image
    assert (found[-1].file.data, found[-1].file.rsrc, lost(*found)) == (file.data, file.rsrc, [])
    assert len(files(found)) == 21


def test_without_the_overflow_tree_a_fork_is_short_and_its_tail_remains(fragmented):
    image, file = fragmented
    found = entries(zeroed(image, *range(4, 16)))
    (member,) = [entry for entry in found if entry.file.name == "Large"]
    assert file.data.startswith(member.file.data) and "short_fork" in lost(member)
    assert file.data[-100:] in content(found, "remains")
