"""Nesting, claims and limits, and what any damage may and may not do."""

import gzip
import mmap
import random
import subprocess
import sys

import pytest

from sigmaconv.containers import host, kinds, limits
from tests.fixtures import containers as build
from tests.fixtures.walking import entries, files, lost, only_file

FILE = build.mac_file()
MACBINARY = build.macbinary(FILE)
LAZY = [kind for kind in (*kinds.CERTAIN, *kinds.LIKELY) if kind.module != "applesingle"]
CHECKSUMMED = {
    "BinHex": lambda: build.binhex(FILE),
    "zip": lambda: build.zip_of({"a": FILE.data}),
    "streamed zip": lambda: build.zip_of({"a": FILE.data}, streamed=True),
    "gzip": lambda: gzip.compress(FILE.data),
}
FORMS = CHECKSUMMED | {
    "MacBinary": lambda: MACBINARY,
    "AppleSingle": lambda: build.applesingle(FILE),
    "tar": lambda: build.tar_of({"a": FILE.data})[:3072],
}


def test_wrappers_nest_in_any_order():
    disk = build.mac_file("disk", build.hfs(build.mac_file("x.bin", MACBINARY, b"")), b"")
    member = only_file(entries(gzip.compress(build.zip_of({"f/disk.hqx": build.binhex(disk)}))))
    assert (member.file, member.volume) == (FILE, "Old Disk")
    assert member.wrappers == ("gzip", "zip", "BinHex", "HFS", "MacBinary")
    assert member.path[2:] == ("f", "disk.hqx", "disk", "Chess", "x.bin", FILE.name)


def test_damage_is_passed_down_to_what_is_nested():
    found = entries(build.changed(gzip.compress(MACBINARY), -8))
    assert [lost(entry) for entry in found] == [[], ["bad_checksum"], ["bad_checksum"]]


def test_damage_to_a_container_as_a_whole_is_not_blamed_on_whole_members():
    found = entries(build.zip_of({"x.bin": MACBINARY})[:-30])
    assert [lost(entry) for entry in found] == [["damaged_container"], [], []]


def test_a_claim_beats_a_weak_test_but_not_a_magic_number():
    (file,) = files(entries(gzip.compress(MACBINARY), claimed=lambda file: True))
    assert file.data == MACBINARY


def test_nesting_is_limited():
    data = FILE.data
    for _ in range(limits.MAX_DEPTH):
        data = gzip.compress(data)
    assert only_file(entries(data)).file.data == FILE.data
    last = entries(gzip.compress(data))[-1]
    assert (last.role, lost(last)) == ("unopened", ["too_deep"])


@pytest.mark.parametrize("pack", [build.zip_of, build.tar_of])
def test_members_are_counted_across_nested_containers(pack, monkeypatch):
    monkeypatch.setattr(limits, "MAX_MEMBERS", 10)
    six = pack(dict.fromkeys("abcdef", b"x"))
    found = entries(pack({"one": six, "two": six}))
    assert (len(files(found)), lost(found[-1])) == (6, ["too_many_members"])


@pytest.mark.parametrize(
    "pack",
    [
        gzip.compress,
        lambda data: build.zip_of({"a": data}),
        lambda data: build.binhex(build.mac_file(data=data)),
    ],
    ids=["gzip", "zip", "BinHex"],
)
def test_unpacked_size_is_limited(pack, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED", 100_000)
    last = entries(pack(bytes(300_000)))[-1]
    assert (last.role, lost(last)) == ("unopened", ["too_large"])


def test_a_member_that_is_too_large_does_not_cost_the_others(monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED", 100_000)
    found = entries(build.zip_of({"video": bytes(300_000), "games": FILE.data}))
    assert only_file(found).file.data == FILE.data


def test_a_large_member_is_kept_out_of_memory(monkeypatch):
    monkeypatch.setattr(limits, "MAX_IN_MEMORY", 100)
    (file,) = files(entries(gzip.compress(build.tar_of({"a": build.zip_of({"b": MACBINARY})}))))
    assert isinstance(file.data, mmap.mmap) and file.data[:] == FILE.data


def test_a_large_member_keeps_its_zeros(monkeypatch):
    monkeypatch.setattr(limits, "MAX_IN_MEMORY", 100)
    parts = bytes(5000), FILE.data, bytes(5000)
    (file,) = files(entries(b"".join(map(gzip.compress, parts))))
    assert file.data[:] == b"".join(parts)


@pytest.mark.parametrize("form", FORMS)
def test_a_mapped_file_is_read_like_any_other(form, tmp_path, monkeypatch):
    monkeypatch.setattr(host, "MAP_FROM", 1)
    (tmp_path / "x").write_bytes(FORMS[form]())
    member = only_file(entries(tmp_path / "x"))
    assert (member.file.data, member.problems) == (FILE.data, ())


def is_accounted_for(found):
    """The data is there, or a loss is named, or the wrapper is past recognising."""
    whole = any(file.data == FILE.data for file in files(found))
    return whole or lost(*found) or found[0].role == "file"


@pytest.mark.parametrize("form", FORMS)
def test_no_cut_goes_unnoticed(form):
    data = FORMS[form]()
    for size in [*range(140), *range(140, len(data), 13)]:
        assert is_accounted_for(entries(data[:size])), size


@pytest.mark.parametrize("form", CHECKSUMMED)
def test_no_changed_byte_goes_unnoticed_where_there_is_a_checksum(form):
    data, dice = CHECKSUMMED[form](), random.Random(0)
    for offset in [*range(100), *range(100, len(data), 11), *range(len(data) - 100, len(data))]:
        damaged = build.changed(data, offset, dice.randbytes(1))
        assert is_accounted_for(entries(damaged)), offset


def test_a_claimed_file_imports_no_reader_of_archives_or_disks():
    script = """
import sys
from pathlib import Path
from sigmaconv.containers import Walker
list(Walker(lambda file: True).walk(Path(sys.argv[1])))
print(*sys.modules)
"""
    command = [sys.executable, "-c", script, __file__]
    loaded = set(subprocess.run(command, capture_output=True, text=True, check=True).stdout.split())
    assert "sigmaconv.containers.walker" in loaded
    assert not loaded & {f"sigmaconv.containers.{kind.module}" for kind in LAZY}


@pytest.mark.parametrize(
    "wrap",
    [build.macbinary, build.applesingle, build.hfs, lambda file: build.disk_copy(build.hfs(file))],
)
def test_containers_that_were_joined_end_to_end_are_all_opened(wrap):
    three = [build.mac_file(name) for name in "ABC"]
    assert files(entries(b"".join(map(wrap, three)))) == three
    assert files(entries(wrap(three[0]) + b"leftover memory" * 99)) == three[:1]
