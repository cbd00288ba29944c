"""MacBinary, BinHex and AppleSingle."""

import struct
import subprocess
from dataclasses import replace

import pytest

from sigmaconv.containers.applesingle import apple_double
from sigmaconv.model.macfile import MacFile
from tests.corpus import program
from tests.fixtures import containers as build
from tests.fixtures.walking import entries, files, lost, only_file

FILE = build.mac_file()
UNDATED = replace(FILE, created=None, modified=None)


@pytest.mark.parametrize("version", [1, 2, 3])
def test_macbinary_gives_forks_type_and_dates(version):
    wrapper, member = entries(build.macbinary(FILE, version))
    assert (wrapper.role, wrapper.kind) == ("container", "MacBinary")
    assert (member.file, member.problems) == (FILE, ())
    assert (member.path, member.wrappers) == (("input", FILE.name), ("MacBinary",))


def test_macbinary_need_not_pad_its_last_fork():
    member = only_file(entries(build.macbinary(FILE, 1)[: -(-len(FILE.rsrc) % 128)]))
    assert (member.file, member.problems) == (FILE, ())


@pytest.mark.parametrize("version", [1, 2, 3])
def test_cut_off_macbinary_keeps_what_is_there(version):
    member = only_file(entries(build.macbinary(FILE, version)[:200]))
    assert member.file.data == FILE.data[:72]
    assert lost(member) == ["short_fork", "short_fork"]


def test_a_changed_macbinary_header_is_a_loss():
    member = only_file(entries(build.changed(build.macbinary(FILE), 92)))
    assert (member.file.data, lost(member)) == (FILE.data, ["bad_checksum"])


@pytest.mark.parametrize("data", [b"\0\5" + bytes(400), b"\0\2ab" + bytes(400), b"\0\1" * 200])
def test_a_leading_zero_does_not_make_macbinary(data):
    assert [entry.role for entry in entries(data)] == ["file"]


@pytest.mark.parametrize("newline", [b"\n", b"\r", b"\r\n", b" \n"])
def test_binhex_takes_any_line_end(newline):
    member = only_file(entries(build.binhex(FILE, newline)))
    assert (member.file, member.problems) == (UNDATED, ())


def test_binhex_takes_any_banner_that_starts_right():
    text = build.binhex(FILE, banner=b"(This file must be converted; you knew that already.)\n")
    assert files(entries(text)) == [UNDATED]


def test_every_binhex_file_in_a_mail_is_found():
    other = replace(UNDATED, name="More", data=b"more")
    mail = b"Subject: games\n\n" + build.binhex(FILE) + b"and also:\n" + build.binhex(other) + b"--"
    assert files(entries(mail)) == [UNDATED, other]


@pytest.mark.parametrize("mark", [b">", b"> ", b"> > "])
def test_binhex_may_be_quoted(mark):
    member = only_file(entries(b"She wrote:\n" + mark + build.binhex(FILE, b"\n" + mark)))
    assert (member.file, member.problems) == (UNDATED, ())


def test_binhex_mailed_in_parts_is_joined():
    lines = build.binhex(FILE).split(b"\n")
    lines[5:5] = [b"--- end of part 1 ---", b"From: a friend", b"", b"---"]
    member = only_file(entries(b"\n".join(lines)))
    assert (member.file, member.problems) == (UNDATED, ())


def test_text_that_only_mentions_the_binhex_banner_is_a_file():
    assert [entry.role for entry in entries(b"It starts " + build.BANNER + b".\n")] == ["file"]


def test_a_stray_character_in_binhex_costs_only_its_own_bytes():
    member = only_file(entries(build.changed(build.binhex(FILE), 400, b"~")))
    assert lost(member) == ["bad_checksum"]
    assert (member.file.data[400:], member.file.rsrc) == (FILE.data[400:], FILE.rsrc)


def test_binhex_in_a_mail_that_has_lost_its_colon_is_unopened():
    (entry,) = entries(b"Hello\n" + build.binhex(FILE).replace(b":", b"!", 1))
    assert (entry.role, lost(entry)) == ("unopened", ["damaged_container"])


def test_binhex_cut_off_in_its_header_is_unopened():
    (entry,) = entries(build.binhex(FILE)[:60])
    assert (entry.role, lost(entry)) == ("unopened", ["damaged_container"])


@pytest.mark.parametrize("version", [1, 2])
def test_applesingle_gives_forks_type_and_dates(version):
    assert files(entries(build.applesingle(FILE, version=version))) == [FILE]


def test_applesingle_may_be_little_endian():
    assert files(entries(build.applesingle(FILE, order="<"))) == [UNDATED]


def test_cut_off_applesingle_keeps_what_is_there():
    member = only_file(entries(build.applesingle(FILE)[:-10]))
    assert (member.file.data, lost(member)) == (FILE.data[:-10], ["short_fork"])


def test_applesingle_whose_header_has_lost_the_data_fork_says_so():
    assert lost(*entries(build.changed(build.applesingle(FILE), 25, b"\4"))) == ["short_fork"]


def test_applesingle_that_claims_thousands_of_parts_is_refused():
    data = build.changed(build.applesingle(FILE), 24, b"\xff") + bytes(1 << 20)
    (entry,) = entries(data)
    assert (entry.role, lost(entry)) == ("unopened", ["damaged_container"])


def test_appledouble_on_its_own_says_that_the_data_is_elsewhere():
    member = only_file(entries(build.appledouble(FILE)))
    assert member.file == replace(FILE, data=b"")
    assert [problem.code for problem in member.problems] == ["no_data_fork"]


@pytest.mark.parametrize("file", [FILE, MacFile("bare", b"data")])
def test_the_appledouble_that_we_write_restores_the_file(file, tmp_path):
    (tmp_path / "x").write_bytes(file.data)
    (tmp_path / "._x").write_bytes(apple_double(file))
    (found,) = files(entries(tmp_path / "x"))
    assert found == replace(file, name="x", created=None, modified=found.modified)


def test_the_appledouble_that_we_write_has_finder_info_and_then_the_fork():
    header = struct.pack(">II16xH6I", 0x51607, 0x20000, 2, 9, 50, 32, 2, 82, len(FILE.rsrc))
    assert apple_double(FILE) == header + build.codes(FILE) + bytes(24) + FILE.rsrc


def test_unar_reads_the_appledouble_that_we_write(tmp_path):
    (tmp_path / "x").write_bytes(apple_double(FILE))
    unar = [program("unar"), "-q", "-o", "-", tmp_path / "x"]
    assert subprocess.run(unar, capture_output=True, check=True).stdout == FILE.rsrc
