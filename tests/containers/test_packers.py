"""bzip2 and xz, and the later archives that unar opens."""

import bz2
import lzma
import shutil
import sys

import pytest

from sigmaconv.containers import limits
from sigmaconv.model.macfile import MacFile
from tests.corpus import program
from tests.fixtures import containers as build
from tests.fixtures import packers
from tests.fixtures.walking import entries, files, lost, only_file

FILE = build.mac_file()
ARCHIVES = {"7-Zip": packers.seven_zip, "RAR": packers.rar, "LHA": packers.lha}
STREAMS = pytest.mark.parametrize("pack", [bz2.compress, lzma.compress], ids=["bzip2", "xz"])


@pytest.fixture
def unar():
    program("unar")


@STREAMS
def test_streams_that_follow_each_other_are_one_file(pack):
    member = only_file(entries(MacFile("Games.xz", pack(FILE.data) + pack(b"more"))))
    assert (member.file.name, member.file.data, lost(member)) == ("Games", FILE.data + b"more", [])


@STREAMS
def test_a_stream_that_is_cut_or_changed_is_a_loss(pack):
    packed = pack(FILE.data)
    for at in range(12, len(packed) - 1, 37):
        assert lost(*entries(packed[:at])), at
        found = entries(build.changed(packed, at))
        assert lost(*found) or only_file(found).file.data == FILE.data, at


def test_what_comes_before_the_cut_in_a_stream_is_kept():
    data = build.noise(250_000)
    member = only_file(entries(bz2.compress(data, compresslevel=1)[:220_000]))
    assert len(member.file.data) > 190_000 and data.startswith(member.file.data)


@STREAMS
def test_a_stream_is_unpacked_only_up_to_the_limit(pack, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED", 100_000)
    assert lost(*entries(pack(bytes(1 << 20)))) == ["too_large"]


@pytest.mark.parametrize("kind", ARCHIVES)
def test_each_archive_gives_its_files(unar, kind):
    found = entries(ARCHIVES[kind]({"Games": FILE.data}))
    assert (found[0].kind, found[1].path[1:], found[1].file.data) == (kind, ("Games",), FILE.data)
    assert [entry.problems for entry in found] == [(), ()]


@pytest.mark.parametrize("kind", ARCHIVES)
def test_an_archive_that_is_cut_or_changed_is_a_loss(unar, kind):
    archive = ARCHIVES[kind]({"Games": FILE.data})
    for damaged in archive[:25], archive[:600], build.changed(archive, 600):
        assert lost(*entries(damaged))


def test_an_lha_archive_cut_between_its_members_is_a_loss(unar):
    assert lost(*entries(packers.lha({"Games": FILE.data})[:-1])) == ["damaged_container"]


@pytest.mark.parametrize("kind", [*ARCHIVES, "StuffIt"])
def test_a_self_extracting_archive_gives_its_files(unar, kind):
    archive = ARCHIVES[kind]({"Games": FILE.data}) if kind in ARCHIVES else build.stuffit(FILE)
    member = only_file(entries(b"MZ\x90\0" + build.noise(3000) + archive))
    assert (member.file.data, member.wrappers) == (FILE.data, ("self-extracting archive", kind))


def test_a_program_that_only_holds_magic_numbers_is_no_archive():
    magics = b"Rar!\x1a\7\0\0\0\0", b"7z\xbc\xaf\x27\x1c", b"-lh5-", b"StuffIt (c)1997-", b"SIT!"
    (entry,) = entries(b"MZ\x90\0" + bytes(100).join(magics) + bytes(100))
    assert entry.role == "file"


def test_a_file_that_diskdoubler_packed_keeps_its_name_forks_and_codes(unar):
    assert files(entries(MacFile(FILE.name, packers.disk_doubler(FILE), type="DD01"))) == [FILE]


def test_a_locked_stuffit_archive_is_not_called_damaged(unar):
    assert lost(*entries(build.stuffit(FILE, method=128))) == ["password"]


def test_a_method_that_unar_lacks_is_not_called_damage(unar):
    assert lost(*entries(build.stuffit(FILE, method=7))) == ["unsupported_container"]


def test_a_stuffit_x_archive_that_unar_cannot_read_is_not_called_damaged(unar):
    (entry,) = entries(b"StuffIt!" + build.noise(3000))
    assert lost(entry) == ["unsupported_container"]
    assert "StuffIt Expander" in entry.problems[0].message


@pytest.mark.parametrize("pack", [build.stuffit, build.compact_pro])
def test_padding_after_an_archive_is_no_loss(unar, pack):
    file = build.mac_file(data=b"data fork", rsrc=b"resource fork")
    found = entries(pack(file) + build.noise(2000))
    assert file in files(found) and not lost(*found)


@pytest.mark.parametrize(
    ("system", "advice"),
    [("win32", "unar.exe"), ("darwin", "brew"), ("linux", "apt"), ("emscripten", "browser")],
)
def test_the_advice_on_a_missing_unar_fits_the_system(monkeypatch, system, advice):
    entries(b"StuffIt!")  # What it imports must see the real system.
    monkeypatch.setattr(shutil, "which", lambda _: None)
    monkeypatch.setattr(sys, "platform", system)
    (problem,) = entries(build.stuffit(FILE))[0].problems
    assert problem.code == "needs_unar"
    assert [word for word in ("unar.exe", "brew", "apt", "browser") if word in str(problem)] == [
        advice
    ]


def test_nuls_between_xz_streams_are_padding():
    found = entries(lzma.compress(b"one ") + bytes(8) + lzma.compress(b"two"))
    assert (only_file(found).file.data, lost(*found)) == (b"one two", [])
