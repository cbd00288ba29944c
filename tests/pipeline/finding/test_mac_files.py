"""What a Mac leaves in a folder: aliases, iCloud's placeholders, and the PGN that Sigma saved."""

import io
import os
import plistlib
import re
import struct
import subprocess
from dataclasses import replace

import chess.pgn
import pytest

import sigmaconv
from tests.corpus import corpus, program
from tests.fixtures import containers as build
from tests.fixtures import hfsplus
from tests.fixtures.v5 import collection, record

BOOK = collection(record())
PLACEHOLDER = plistlib.dumps({"NSURLNameKey": "x", "NSURLFileSizeKey": 9}, fmt=plistlib.FMT_BINARY)
SIGMAS_PGN = '[White "Hübner"]\r[Result "*"]\r\r1. e4 { “Best” } *\r\r'.encode("mac_roman") * 2


def problems_of(source):
    return sigmaconv.convert(source, io.BytesIO(), "json").problems


def error_of(source):
    with pytest.raises(sigmaconv.FormatError) as raised:
        sigmaconv.read(source)
    return str(raised.value)


def alias(type):
    index = struct.pack(">24xHHH4sHHhhI4x", 28, 50, 0, b"alis", 0, 10, 0, -1, 0)
    fork = struct.pack(">4I240xI", 256, 260, 4, len(index), 0) + index
    return replace(build.mac_file("Book alias"), data=b"", rsrc=fork, type=type)


@pytest.mark.parametrize("type", ["∑GC5", "∑GCX", "∑GM5", "∑LB6", "SIT!", "rohd"])
def test_an_alias_is_no_loss_whatever_its_target_is(type):
    assert not problems_of(build.hfs(build.mac_file("Book", BOOK, b""), alias(type)))


def test_an_alias_of_mac_os_x_is_no_loss():
    bookmark = b"book\0\0\0\0mark\0\0\0\0" + bytes(range(200))
    assert not problems_of(build.zip_of({"Book": BOOK, "Disk.dmg": bookmark}))


def test_an_alias_that_is_given_is_called_one():
    assert "a Finder alias" in error_of(build.macbinary(alias("∑GC5")))


def test_a_collection_that_lost_its_data_fork_is_still_a_loss():
    emptied = replace(alias("∑GC5"), rsrc=b"")
    [problem] = problems_of(build.hfs(build.mac_file("Book", BOOK, b""), emptied))
    assert problem.severity == "loss"


@pytest.mark.skipif(os.name != "posix", reason="needs links")
@pytest.mark.parametrize("target", ["nowhere", "../nowhere", "Book/below", "dead"])
def test_a_dead_link_is_no_loss(tmp_path, target):
    (tmp_path / "Book").write_bytes(BOOK)
    (tmp_path / "dead").symlink_to(target)
    assert not problems_of(tmp_path)


@pytest.mark.parametrize("name", ["Masters", "Games 1.5", "Old.sit", "photo.jpg.zip"])
@pytest.mark.parametrize("is_zipped", [False, True])
def test_a_placeholder_is_a_loss_that_names_its_file(tmp_path, name, is_zipped):
    tree = {"Book": BOOK, f"Chess/.{name}.icloud": PLACEHOLDER}
    build.folder_of(tmp_path, tree)
    [problem] = problems_of(build.zip_of(tree) if is_zipped else tmp_path)
    assert (problem.code, problem.severity) == ("not_downloaded", "loss")
    assert f'"{name}"' in problem.message
    assert "download" in problem.message


@pytest.mark.parametrize("name", ["IMG_0001.JPG", "Us.heic", "Trip.mov"])
def test_the_placeholder_of_a_photo_is_no_loss(name):
    assert not problems_of(build.zip_of({"Book": BOOK, f".{name}.icloud": PLACEHOLDER}))


def test_a_folder_with_only_a_placeholder_says_to_download_it(tmp_path):
    (tmp_path / ".Masters.icloud").write_bytes(PLACEHOLDER)
    assert re.search('"Masters".*download', error_of(tmp_path))


def test_a_sparse_image_is_named_though_it_ends_as_a_disk_does():
    image = b"sprs\0\0\0\3".ljust(4096, b"\0") + hfsplus.volume(build.mac_file("Book", BOOK, b""))
    problems = problems_of(image)
    assert [problem.code for problem in problems] == ["unsupported_container", "carved"]
    assert "a sparse image" in problems[0].message


@pytest.mark.skipif(os.name != "posix", reason="needs a shell")
def test_the_steps_for_a_mac_make_sigmas_pgn_readable(tmp_path):
    program("iconv")
    command = re.search("Terminal: `(.*?)`", error_of(SIGMAS_PGN))[1]
    (tmp_path / "sigma-old.pgn").write_bytes(SIGMAS_PGN)
    subprocess.run(["sh", "-c", command], env={**os.environ, "HOME": str(tmp_path)}, check=True)
    stream = io.StringIO((tmp_path / "sigma-new.pgn").read_bytes().decode(), newline="\n")
    games = iter(lambda: chess.pgn.read_game(stream), None)
    found = [(game.headers["White"], game.next().comments) for game in games]
    assert found == [("Hübner", ["“Best”"])] * 2


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_other_pgn_needs_no_steps(line_end):
    assert error_of(SIGMAS_PGN.replace(b"\r", line_end)).endswith("open it in a chess program")


def test_the_cases_of_the_corpus():
    assert not problems_of(corpus("cases-1.2/mac/alias.dsk"))
    [problem] = problems_of(corpus("cases-1.2/mac/icloud"))
    assert (problem.code, '"Masters"' in problem.message) == ("not_downloaded", True)
    assert "PowerShell" in error_of(corpus("cases-1.2/mac/saved-by-sigma.pgn"))
