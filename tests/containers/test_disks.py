"""Partitions, Disk Copy, CDs, and the kinds that can only be named."""

import bz2
import lzma
import struct
import subprocess
from dataclasses import replace

import pytest

from sigmaconv.model.macfile import MacFile
from tests.corpus import program
from tests.fixtures import containers as build
from tests.fixtures.walking import content, entries, files, lost, only_file

FILE = build.mac_file()
OTHER = build.mac_file("Other", build.noise(3000, seed=2), b"")
LIVE, DELETED = b"a file in use", b"a deleted file"
SMALL = 400 << 10


@pytest.fixture(scope="module")
def floppy():
    return build.hfs(FILE, OTHER, size=SMALL)


@pytest.fixture(scope="module")
def disk_copy(floppy):
    return build.disk_copy(floppy)


@pytest.fixture
def make_cd(tmp_path):
    def make(*options):
        (tmp_path / "Chess Club").mkdir()
        for file in FILE, OTHER:
            (tmp_path / "Chess Club" / f"{file.name[0]}.bin").write_bytes(build.macbinary(file))
        command = [
            program("genisoimage"),
            "-quiet",
            "-V",
            "CD",
            "--macbin",
            "-mac-name",
            *options,
            tmp_path,
        ]
        return subprocess.run(command, capture_output=True, check=True).stdout

    return make


def forks(found):
    return [(file.data, file.rsrc) for file in files(found) if not file.name.startswith("Desktop")]


BOTH = [(FILE.data, FILE.rsrc), (OTHER.data, b"")]


@pytest.mark.parametrize("unit", [512, 2048])
def test_every_partition_is_read(unit):
    first, second = build.hfs(FILE, name="A", size=SMALL), build.hfs(OTHER, name="B", size=SMALL)
    driver = b"Apple_Driver43", bytes(2048)
    found = entries(build.partitioned(driver, first, second, unit=unit))
    assert (files(found), lost(*found)) == ([FILE, OTHER], [])
    assert (found[2].path, found[2].volume) == (("input", "B", "Chess", "Other"), "B")
    assert found[2].wrappers == ("partitioned disk", "HFS")


@pytest.mark.parametrize("sector", [1, 2])
def test_a_damaged_partition_map_is_a_loss_and_hides_nothing(floppy, sector):
    found = entries(build.changed(build.partitioned(floppy), sector * 512, bytes(512)))
    assert lost(found[0]) == ["damaged_volume"]
    assert (FILE in files(found)) != (FILE.data in content(found, "remains"))


def test_a_partition_that_cannot_be_opened_does_not_cost_the_others(floppy):
    found = entries(build.partitioned(build.hfs_plus(LIVE, DELETED), floppy))
    assert (files(found), lost(found[0])) == ([FILE, OTHER], ["unsupported_container"])
    assert LIVE in content(found, "remains")


def test_disk_copy_is_read(disk_copy):
    found = entries(disk_copy)
    assert (files(found), lost(*found)) == ([FILE, OTHER], [])
    assert found[1].wrappers == ("Disk Copy 4.2", "HFS")


def test_a_disk_copy_checksum_casts_doubt_on_every_file(disk_copy):
    found = entries(build.changed(disk_copy, disk_copy.index(OTHER.data)))
    assert [lost(entry) for entry in found] == [["bad_checksum"]] * 3


def test_disk_copy_cut_off_after_its_files_loses_nothing(disk_copy):
    found = entries(disk_copy[:-5000])
    assert (files(found), lost(*found)) == ([FILE, OTHER], [])
    assert found[0].problems[0].code == "cut_off"


def test_disk_copy_without_volume_headers_is_all_remains(floppy):
    image = floppy.replace(b"BD", b"\0\0", 1)[:-1024] + bytes(1024)
    found = entries(build.disk_copy(image))
    assert (found[0].role, content(found, "remains")) == ("unopened", image)


def test_iso_9660_gives_apples_forks_and_types(make_cd):
    found = entries(make_cd("-apple", "-r"))
    assert (forks(found), lost(*found)) == (BOTH, [])
    assert (found[2].path[1:], found[2].volume) == (("Chess Club", "Other"), "CD")
    assert (found[1].file.type, found[1].file.creator) == (FILE.type, FILE.creator)


def test_joliet_gives_the_long_names(make_cd):
    found = entries(make_cd("-apple", "-xa", "-J"))
    assert (forks(found), found[2].path[1:]) == (BOTH, ("Chess Club", "Other"))
    assert found[2].file.type == OTHER.type


def test_joliet_stands_in_for_a_lost_primary_directory(make_cd):
    found = entries(build.changed(make_cd("-apple", "-xa", "-J"), 16 * 2048, bytes(2048)))
    assert [file.data for file in files(found)] == [FILE.data, OTHER.data]
    assert lost(found[0]) == ["damaged_volume"]


@pytest.mark.parametrize("options", [(), ("-part",)])
def test_a_hybrid_cd_gives_each_file_once(make_cd, options):
    found = entries(make_cd("-hfs", *options))
    assert (found[0].kind, forks(found), lost(*found)) == ("hybrid CD", BOTH, [])


def test_a_hybrid_cd_gives_files_that_only_its_iso_side_lists(make_cd):
    found = entries(make_cd("-hfs", "-hide-hfs", "O.bin"))
    assert (forks(found), found[-1].wrappers[1]) == (BOTH, "ISO 9660")


def test_a_floppy_at_the_end_of_a_cd_does_not_pass_for_its_spare_header(make_cd, floppy):
    found = entries(make_cd("-apple", "-r") + floppy)
    assert (found[0].kind, lost(*found)) == ("ISO 9660", [])


def test_a_lost_iso_directory_leaves_its_files_as_remains(make_cd):
    image = make_cd("-apple", "-xa")
    found = entries(build.changed(image, image.index(b"OTHER.;1") // 2048 * 2048, bytes(2048)))
    assert lost(found[0]) == ["damaged_volume"] and OTHER.data in content(found, "remains")


def test_an_iso_folder_that_holds_its_parent_ends(make_cd):
    image = make_cd("-apple", "-xa")
    root = image[16 * 2048 + 158 :][:4]
    looped = build.changed(
        image, image.index(b"CHESS_CL", int.from_bytes(root, "little") * 2048) - 31, root
    )
    assert lost(entries(looped)[0]) == ["damaged_volume"]


@pytest.mark.parametrize("mode", [1, 2])
def test_a_bad_raw_cd_sector_is_a_loss_for_the_file_on_it(floppy, mode):
    sectors = [floppy.index(FILE.data) // 2048, floppy.index(OTHER.data[2500:]) // 2048]
    image = build.raw_cd(floppy, mode, checked=sectors)
    assert (files(entries(image)), lost(*entries(image))) == ([FILE, OTHER], [])
    found = entries(build.changed(image, sectors[1] * 2352 + 100))
    assert [lost(entry) for entry in found] == [["bad_checksum"], [], ["bad_checksum"]]


def wrapped_hfs_plus():
    header = struct.pack(">2s16xHI4xH94x2sHH", b"BD", 20, 4096, 8, b"H+", 1, 16)
    return (bytes(1024) + header).ljust(8192, b"\0") + build.hfs_plus(LIVE, DELETED)


@pytest.mark.parametrize(
    ("kind", "image"),
    [
        ("HFS+", build.hfs_plus(LIVE, DELETED)),
        ("HFS+", wrapped_hfs_plus()),
        ("MFS", build.mfs(LIVE, DELETED)),
    ],
    ids=["HFS+", "wrapped HFS+", "MFS"],
)
def test_a_volume_that_cannot_be_listed_remains_but_for_its_free_space(kind, image):
    found = entries(image, free_space=True)
    assert (found[0].role, found[0].kind) == ("unopened", kind)
    assert kind in found[0].problems[0].message
    assert LIVE in content(found, "remains") and DELETED not in content(found, "remains")
    assert DELETED in content(found, "free")


def dmg(data, sectors):
    return data + struct.pack(">4s28xQ452xQ12x", b"koly", len(data), sectors)


@pytest.mark.parametrize(
    ("words", "file"),
    [
        (".dmg", MacFile("x", dmg(b"packed", 800))),
        ("password", MacFile("x", b"encrcdsa" + bytes(100))),
        ("Disk Copy 6", MacFile("x", b"packed", type="rohd")),
        ("Disk Copy 6", MacFile("x", b"packed", rsrc=b"..bcem..")),
        ("DART", MacFile("x", struct.pack(">BBH40H", 1, 1, 800, *[900] * 40))),
        ("GUID", MacFile("x", bytes(512) + b"EFI PART" + bytes(1000))),
        ("bzip2", MacFile("x", bz2.compress(b"games"))),
        ("DiskDoubler", MacFile("x", b"\xab\xcd\0\x54" + bytes(100))),
        ("xz", MacFile("x", lzma.compress(b"games"))),
    ],
)
def test_a_kind_that_cannot_be_opened_is_named(words, file):
    entry = entries(file)[0]
    assert entry.role == "unopened" and words in entry.problems[0].message


def test_a_dmg_that_is_not_compressed_is_read(floppy):
    assert files(entries(dmg(floppy, len(floppy) // 512))) == [FILE, OTHER]


def test_a_read_write_disk_copy_6_image_is_read():
    image = replace(FILE, data=build.hfs(FILE), rsrc=b"..bcem..", type="dimg")
    assert only_file(entries(image)).file == FILE
