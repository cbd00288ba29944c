"""zip, tar, gzip, and the archives that unar opens."""

import gzip
import io
import os
import sys
import tarfile
import zipfile
from dataclasses import replace

import pytest

from sigmaconv.containers import limits
from sigmaconv.model.macfile import MacFile
from tests.corpus import program
from tests.fixtures import containers as build
from tests.fixtures.walking import content, entries, files, lost, only_file

FILE = build.mac_file()
THREE = {name: build.noise(3000, seed=name) for name in "abc"}
ZIP_METHODS = [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED]


def sound(found):
    return {e.file.name: e.file.data for e in found if e.role == "file" and not e.problems}


def test_a_finder_zip_has_its_forks_joined():
    members = {
        "Chess/": b"",
        "Chess/Cafe\u0301 Games": FILE.data,
        "__MACOSX/Chess/._Cafe\u0301 Games": build.appledouble(FILE),
    }
    found = entries(build.zip_of(members, streamed=True))
    assert [entry.role for entry in found] == ["container", "file", "sidecar"]
    assert (found[1].file, found[1].path) == (FILE, ("input", "Chess", "Café Games"))


def test_a_zip_member_has_its_date():
    assert files(entries(build.zip_of({"a": b"1"}))) == [
        MacFile("a", b"1", modified=build.MODIFIED)
    ]


@pytest.mark.parametrize("streamed", [False, True])
@pytest.mark.parametrize("method", ZIP_METHODS)
def test_a_cut_off_zip_gives_all_that_is_there(method, streamed):
    archive, *members = entries(build.zip_of(THREE, method, streamed)[:8000])
    assert lost(archive) == ["damaged_container"]
    assert sound(members) == {"a": THREE["a"], "b": THREE["b"]}
    assert lost(members[2]) and THREE["c"].startswith(members[2].file.data)
    assert len(members[2].file.data) > 1500


@pytest.mark.parametrize("method", ZIP_METHODS)
def test_a_changed_byte_in_a_zip_is_a_loss_for_its_member_alone(method):
    found = entries(build.changed(build.zip_of(THREE, method), 4000))
    assert [lost(entry) for entry in found] == [[], [], ["bad_checksum"], []]


def test_a_zip_with_a_damaged_start_is_told_by_its_end():
    found = entries(build.changed(build.zip_of(THREE), 0))
    assert (lost(found[0]), list(sound(found))) == (["damaged_container"], ["b", "c"])


def test_a_zip_member_with_a_password_is_unopened():
    found = entries(build.changed(build.zip_of(THREE), 6))
    assert (found[1].role, lost(found[1])) == ("unopened", ["password"])
    assert list(sound(found)) == ["b", "c"]


def test_an_unknown_zip_method_is_named():
    _, member = entries(build.zip_of({"a": b"1"}, zipfile.ZIP_BZIP2))
    assert member.role == "unopened" and "method 12" in member.problems[0].message


def test_a_zip_member_unpacks_to_no_more_than_it_states():
    archive = build.zip_of({"a": bytes(100_000)})
    archive = build.changed(archive, archive.index(b"PK\1\2") + 24, (10).to_bytes(4, "little"))
    member = only_file(entries(archive))
    assert (len(member.file.data), lost(member)) == (10, ["short_fork"])


@pytest.mark.parametrize("format", [tarfile.GNU_FORMAT, tarfile.PAX_FORMAT])
def test_tar_has_long_names_and_its_forks_joined(format):
    folder = "./" + "long" * 40
    members = {f"{folder}/._é": build.appledouble(FILE), f"{folder}/é": FILE.data}
    member = only_file(entries(build.tar_of(members, format)))
    assert (member.file, member.path) == (FILE, ("input", "long" * 40, "é"))


def test_a_tar_from_before_the_magic_number_is_read():
    header = build.changed(build.tar_of({"a": b"1"})[:512], 257, bytes(8))
    checksum = b"%06o\0 " % sum(build.changed(header, 148, b" " * 8))
    archive = build.changed(header, 148, checksum) + b"1".ljust(2048, b"\0")
    assert sound(entries(archive)) == {"a": b"1"}


def test_a_link_in_a_tar_is_listed_and_not_followed(tmp_path):
    (tmp_path / "secret").write_bytes(b"secret")
    member = only_file(entries(build.tar_of({"link": str(tmp_path / "secret")})))
    assert (member.file.data, member.problems[0].code) == (b"", "link")


def test_a_damaged_tar_header_leaves_its_member_unread():
    found = entries(build.changed(build.tar_of(THREE), 3584 + 1))
    assert lost(found[0]) == ["damaged_container"]
    assert list(sound(found)) == ["a", "c"]
    assert THREE["b"] in content(found, "unread")


@pytest.mark.parametrize("size", [3584, 3700, 5000])
def test_a_cut_off_tar_is_a_loss_even_between_members(size):
    found = entries(build.tar_of(THREE)[:size])
    assert (lost(found[0]), list(sound(found))) == (["damaged_container"], ["a"])


def test_gzip_streams_are_joined_and_padding_is_ignored():
    packed = gzip.compress(b"one ", mtime=0) + gzip.compress(b"two") + bytes(100)
    member = only_file(entries(MacFile("games.gz", packed)))
    assert (member.file, member.problems) == (MacFile("games", b"one two"), ())


def test_gzip_with_a_bad_checksum_still_gives_its_data():
    member = only_file(entries(build.changed(gzip.compress(FILE.data), -8)))
    assert (member.file.data, lost(member)) == (FILE.data, ["bad_checksum"])


def test_bytes_after_the_last_gzip_stream_are_unread():
    found = entries(gzip.compress(FILE.data) + b"more")
    assert (only_file(found).file.data, content(found, "unread")) == (FILE.data, b"more")


class TestUnar:
    @pytest.fixture(autouse=True)
    def installed(self):
        program("unar")

    def test_stuffit_gives_forks_type_and_dates_in_any_time_zone(self, monkeypatch):
        monkeypatch.setenv("TZ", "Asia/Tokyo")
        assert files(entries(build.stuffit(FILE))) == [FILE]

    def test_compact_pro_is_told_by_its_directory(self):
        file = build.mac_file(data=b"data fork", rsrc=b"resource fork")
        archive, member = entries(build.compact_pro(file))
        assert (archive.kind, member.file, member.problems) == ("Compact Pro", file, ())

    def test_names_are_only_data(self):
        names = ["-o", "..", "$(true)", "twin", "twin", "100%25"]
        stored = [replace(FILE, name=name, data=bytes([n]) * 9) for n, name in enumerate(names)]
        assert files(entries(build.stuffit(*stored))) == stored

    def test_a_bad_checksum_is_a_loss_for_its_member_alone(self):
        found = entries(build.changed(build.stuffit(FILE, replace(FILE, name="Other")), 900))
        assert [lost(entry) for entry in found] == [[], ["bad_checksum"], []]

    def test_a_cut_off_archive_gives_its_whole_members(self):
        stored = [build.mac_file(name, data, b"") for name, data in THREE.items()]
        found = entries(build.stuffit(*stored)[:5000])
        assert sound(found) == {"a": THREE["a"]}
        assert lost(*found) == ["damaged_container", "short_fork"]

    def test_members_past_the_size_in_the_header_are_a_loss(self):
        found = entries(build.changed(build.stuffit(FILE), 6, (22).to_bytes(4)))
        assert lost(*found) == ["damaged_container"]

    def test_a_password_is_named(self):
        found = entries(build.stuffit(FILE, method=128))
        assert not files(found) and "password" in found[-1].problems[0].message

    def test_stated_sizes_are_held_against_the_limit(self, monkeypatch):
        monkeypatch.setattr(limits, "MAX_UNPACKED", 1000)
        monkeypatch.setattr(limits, "UNPACKED_PER_INPUT_BYTE", 0)
        assert lost(*entries(build.stuffit(FILE))) == ["too_large"]

    def test_unar_is_stopped_at_the_time_limit(self, monkeypatch):
        monkeypatch.setattr(limits, "UNAR_SECONDS", 0)
        assert lost(*entries(build.stuffit(FILE))) == ["too_slow"]


@pytest.mark.skipif(os.name != "posix", reason="the stand-in is a script")
def test_unar_may_write_in_text_mode_as_on_windows(tmp_path, monkeypatch):
    unar = program("unar")
    stand_in = tmp_path / "unar"
    stand_in.write_text(
        f"#!{sys.executable}\nimport subprocess, sys\n"
        f"done = subprocess.run([{str(unar)!r}, *sys.argv[1:]], stdout=subprocess.PIPE)\n"
        "sys.stdout.buffer.write(done.stdout.replace(b'\\n', b'\\r\\n'))\n"
    )
    stand_in.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    file = build.mac_file(data=b"\n\r\n\r\r\n\n\r", rsrc=b"\n" * 9)
    found = entries(build.stuffit(file))
    assert (files(found), lost(*found)) == ([file], [])


@pytest.mark.parametrize("streamed", [False, True])
def test_a_zip_that_was_updated_in_place_is_whole_and_gives_its_old_members_too(streamed):
    stream = io.BytesIO(old := build.zip_of(THREE, streamed=streamed))
    with zipfile.ZipFile(stream, "a") as archive:
        archive.filelist.pop(1)
        archive.start_dir = len(old)  # The old directory stays where it is.
        archive.writestr("d", b"new")
    found = entries(stream.getvalue())
    assert (sound(found), [e.problems for e in found]) == (THREE | {"d": b"new"}, [()] * 5)


def test_zeros_over_a_tars_next_header_are_a_loss_wherever_they_end():
    archive = build.tar_of({name: build.noise(6000, seed=name) for name in "abcde"})
    for header in range(6656, 5 * 6656, 6656):
        for start in range(header - 3072, header, 512):
            found = entries(build.changed(archive, start, bytes(4096)))
            assert "damaged_container" in lost(found[0]), start
