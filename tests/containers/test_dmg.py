""".dmg images: each codec, and damage to chunks, tables and trailer."""

import random
import struct
import sys

import pytest

from sigmaconv.containers import limits
from sigmaconv.containers.disks import udif
from sigmaconv.model.macfile import MacFile
from tests.fixtures import containers as build
from tests.fixtures import disks, hfsplus
from tests.fixtures.walking import content, entries, files, lost

FILES = [build.mac_file(f"Games {n}", build.noise(700, n) * 11, b"") for n in range(4)]
DELETED = b"a private note, deleted long ago" * 600
DISK = hfsplus.volume(*FILES, deleted=DELETED)
CODECS = ["stored", "ADC", "zlib", "bzip2", "LZMA"]


def walk(data, **options):
    return entries(MacFile("Disk.dmg", data), **options)


@pytest.mark.parametrize("codec", CODECS)
@pytest.mark.parametrize("xml", [True, False], ids=["XML", "resource fork"])
def test_each_codec_gives_the_files(codec, xml):
    found = entries(disks.dmg(DISK, codec, xml=xml))
    assert (files(found), [p for entry in found for p in entry.problems]) == (FILES, [])
    assert found[1].wrappers == (".dmg", "HFS+")


def test_an_image_without_tables_is_a_plain_disk():
    assert files(entries(DISK + disks.trailer(DISK, len(DISK) // 512))) == FILES


@pytest.mark.parametrize(("codec", "size"), [("ADC", 500), ("zlib", 50_000)])
def test_bytes_after_the_trailer_do_no_harm(codec, size):
    found = entries(disks.dmg(DISK, codec) + build.noise(size))
    assert (files(found), lost(*found)) == (FILES, [])


def test_two_images_that_were_joined_both_come_out():
    assert files(entries(disks.dmg(DISK) + disks.dmg(DISK, "bzip2"))) == FILES * 2


def test_a_plain_disk_may_be_called_dmg():
    assert (files(walk(DISK)), lost(*walk(DISK))) == (FILES, [])


def test_an_image_at_the_end_of_another_file_does_not_pass_for_that_file():
    found = entries(build.applesingle(MacFile("Disk.dmg", disks.dmg(DISK)))[4:])
    assert found[0].kind != ".dmg"


def test_only_the_chunks_that_are_read_are_unpacked_and_each_once(monkeypatch):
    unpacked, unpack = [], udif.ChunkedDisk._unpack
    monkeypatch.setattr(
        udif.ChunkedDisk, "_unpack", lambda *both: unpacked.append(unpack(*both)) or unpacked[-1]
    )
    assert files(entries(disks.dmg(DISK, chunk=4096))) == FILES
    assert DELETED[:4096] not in unpacked
    assert unpacked.count(FILES[0].data[:4096]) == 1


def test_a_large_blank_disk_costs_nothing():
    found = entries(disks.dmg(DISK, blank=1 << 30), free_space=True)
    assert (files(found), lost(*found)) == (FILES, [])


def test_a_bad_chunk_costs_only_the_file_in_it():
    image = disks.dmg(DISK, "zlib", "stored", chunk=4096)
    packed = disks.CODECS["zlib"][1](DISK[4 * 4096 : 5 * 4096])
    found = entries(build.changed(image, image.index(packed) + 50))
    assert [bool(lost(entry)) for entry in found[1:]] == [False, True, False, False]
    assert [files(found)[n] for n in (0, 2, 3)] == [FILES[0], *FILES[2:]]


@pytest.mark.parametrize("codec", CODECS)
def test_no_cut_or_changed_byte_changes_a_file_silently(codec):
    image, dice = disks.dmg(DISK, codec), random.Random(codec)
    tables = image.index(b"<data>")
    for at in *dice.sample(range(tables), 15), *dice.sample(range(tables, len(image)), 25):
        for damaged in image[: max(at, 20)], build.changed(image, at):
            found = walk(damaged)
            sound = [entry.file for entry in found if entry.role == "file" and not lost(entry)]
            # Cut within its chunks, an image that is not packed has no mark left.
            unmarked = codec in ("stored", "ADC") and b"blkx" not in damaged
            assert sound == FILES or lost(*found) or (unmarked and not found[0].kind), at


def test_without_its_trailer_an_images_chunks_are_scanned():
    image = disks.dmg(disks.guid_disk(DISK))
    found = entries(image[: image.index(b"<?xml")])
    assert (found[0].kind, lost(found[0])) == (".dmg", ["damaged_container"])
    assert FILES[0].data in content(found, "remains")


def test_a_directory_that_claims_gigabytes_of_zeros_is_refused(monkeypatch):
    root = struct.pack("<2xI4xI", 20, 0xFFFFFFFF)
    descriptor = b"\1CD001".ljust(156, b"\0") + root
    image = disks.dmg(build.padded(bytes(16 * 2048) + descriptor, 2048), blank=1 << 30)
    monkeypatch.setattr(limits, "MAX_UNPACKED", 1 << 20)
    assert lost(*entries(image)) == ["too_large"]


def test_a_bomb_is_refused(monkeypatch):
    image = disks.dmg(hfsplus.volume(MacFile("Big", b"x" * (1 << 20))), chunk=1 << 18)
    monkeypatch.setattr(limits, "MAX_UNPACKED", 1 << 18)
    assert "too_large" in lost(*entries(image))


@pytest.mark.parametrize(
    ("words", "image"),
    [
        ("LZFSE", disks.dmg(DISK, "LZFSE")),
        ("segments", disks.dmg(DISK, segments=2)),
        ("APFS", disks.dmg(disks.guid_disk(build.padded(bytes(32) + b"NXSB", 512)))),
        ("password", b"encrcdsa" + bytes(100)),
        ("password", build.noise(2000) + b"cdsaencr"),
    ],
    ids=["LZFSE", "segments", "APFS", "password", "first kind of password"],
)
def test_an_image_that_cannot_be_opened_is_named(words, image):
    entry = entries(image)[0]
    assert entry.role == "unopened" and words in entry.problems[0].message


def test_a_python_without_the_codec_says_so(monkeypatch):
    image = disks.dmg(DISK, "LZMA")
    monkeypatch.setitem(sys.modules, "lzma", None)
    assert "this Python lacks" in entries(image)[0].problems[0].message
