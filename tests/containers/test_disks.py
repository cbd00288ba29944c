"""Partitions, Disk Copy, CDs, and the kinds that can only be named."""

import struct
import subprocess
from dataclasses import replace

import pytest

from sigmaconv.model.macfile import MacFile
from tests.corpus import program
from tests.fixtures import containers as build
from tests.fixtures import disks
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
    found = entries(build.partitioned(build.mfs(LIVE, DELETED), floppy))
    assert (files(found), lost(found[0])) == ([FILE, OTHER], ["unsupported_container"])
    assert LIVE in content(found, "remains")


def test_a_small_partition_without_a_file_system_is_no_loss(floppy):
    found = entries(build.partitioned((b"VENDOR_PRIVATE", build.noise(4096)), floppy))
    assert (files(found), [entry.problems for entry in found if entry.problems]) == (
        [FILE, OTHER],
        [],
    )
    assert found[1].path == ("input", "Chess", FILE.name)


@pytest.mark.parametrize(
    "partition", [(b"Apple_HFS", bytes(4096)), (b"Other", bytes(3 << 20))], ids=["HFS", "large"]
)
def test_a_partition_that_should_hold_a_file_system_is_a_loss_without_one(floppy, partition):
    assert lost(entries(build.partitioned(partition, floppy))[0]) == ["unsupported_container"]


@pytest.mark.parametrize("table", [disks.guid_disk, disks.mbr_disk, disks.old_apple_disk])
def test_each_kind_of_partition_map_is_read(floppy, table):
    found = entries(table(floppy))
    assert (found[0].kind, files(found), lost(*found)) == ("partitioned disk", [FILE, OTHER], [])


def test_the_partitions_inside_an_extended_one_are_read():
    volumes = [build.hfs(FILE, name=name, size=SMALL) for name in "ABC"]
    assert [entry.volume for entry in entries(disks.mbr_disk(*volumes))[1:]] == list("ABC")


def test_the_efi_partition_of_an_intel_mac_is_no_loss(floppy):
    efi = disks.EFI_GUID, (bytes(82) + b"FAT32").ljust(3 << 20, b"\0")
    found = entries(disks.guid_disk(efi, floppy))
    assert (files(found), lost(*found)) == ([FILE, OTHER], [])


@pytest.mark.parametrize("sector", [0, 1, 2])
def test_the_copy_of_a_guid_table_stands_in_for_the_first(floppy, sector):
    found = entries(build.changed(disks.guid_disk(floppy), sector * 512, bytes(512)))
    assert (files(found), lost(*found)) == ([FILE, OTHER], [])


def test_a_cue_sheet_names_the_file_to_convert():
    (entry,) = entries(b'FILE "My CD.bin" BINARY\r\n  TRACK 01 MODE1/2352\r\n')
    assert "My CD.bin" in entry.problems[0].message and not lost(entry)


def test_raw_cd_sectors_may_carry_their_subchannels(floppy):
    raw = build.raw_cd(floppy)
    image = b"".join(raw[at : at + 2352] + b"Q" * 96 for at in range(0, len(raw), 2352))
    assert (files(entries(image)), lost(*entries(image))) == ([FILE, OTHER], [])


@pytest.mark.parametrize("merged", [False, True])
def test_a_later_session_gives_its_files_by_name_and_the_earlier_once(tmp_path, merged):
    def session(name, data, *options):
        (tmp_path / name).write_bytes(data)
        command = [program("genisoimage"), "-quiet", "-r", *options, name]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stdout

    first = session("early", FILE.data)
    (tmp_path / "first.iso").write_bytes(first)
    start = len(first) // 2048 + 150
    later = session("later", OTHER.data, "-C", f"0,{start}", *["-M", "first.iso"] * merged)
    found = entries(first.ljust(start * 2048, b"\0") + later)
    assert [(f.name, f.data) for f in files(found)] == [("early", FILE.data), ("later", OTHER.data)]
    assert not [entry.problems for entry in found if entry.problems]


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


def test_an_mfs_volume_remains_but_for_its_free_space():
    found = entries(build.mfs(LIVE, DELETED), free_space=True)
    assert (found[0].role, found[0].kind) == ("unopened", "MFS")
    assert "MFS" in found[0].problems[0].message
    assert LIVE in content(found, "remains") and DELETED not in content(found, "remains")
    assert DELETED in content(found, "free")


@pytest.mark.parametrize(
    ("words", "file"),
    [
        ("APFS", MacFile("x", bytes(32) + b"NXSB")),
        ("Disk Copy 6", MacFile("x", b"packed", type="rohd")),
        ("Disk Copy 6", MacFile("x", b"packed", rsrc=b"..bcem..")),
        ("DART", MacFile("x", struct.pack(">BBH40H", 1, 1, 800, *[900] * 40))),
        ("PackIt", MacFile("x", b"PMag" + bytes(100))),
    ],
)
def test_a_kind_that_cannot_be_opened_is_named(words, file):
    entry = entries(file)[0]
    assert entry.role == "unopened" and words in entry.problems[0].message


def test_a_read_write_disk_copy_6_image_is_read():
    image = replace(FILE, data=build.hfs(FILE), rsrc=b"..bcem..", type="dimg")
    assert only_file(entries(image)).file == FILE
