"""No original is ever written to."""

import base64
import binascii
import os

import pytest

import sigmaconv
from sigmaconv import Collection, Game, SigmaError
from tests.fixtures.containers import appledouble, binhex, mac_file, zip_of
from tests.fixtures.games import TUTORIAL, gc5
from tests.fixtures.openings import LIBRARY
from tests.fixtures.v5 import DAMAGED, record

ORIGINALS = [
    DAMAGED,
    record(),
    zip_of({"a": DAMAGED}),
    binhex(mac_file(data=DAMAGED)),
    b"begin 644 Games\n" + binascii.b2a_uu(record()) + b"`\nend\n",
    b"From: Boris\nMIME-Version: 1.0\nContent-Type: application/octet-stream\n"
    b"Content-Transfer-Encoding: base64\n\n" + base64.encodebytes(DAMAGED),
    b"encrcdsa" + bytes(99),  # A locked disk image.
]


def test_a_library_is_not_written_over_its_own_file(tmp_path):
    (source := tmp_path / "Repertoire").write_bytes(LIBRARY)
    with pytest.raises(sigmaconv.SigmaError, match="is an input"):
        sigmaconv.write(sigmaconv.read_library(source), source, "pgn")
    assert source.read_bytes() == LIBRARY


def test_no_input_is_written_to_however_it_is_reached(tmp_path):
    source, fork = tmp_path / "in.gc5", tmp_path / "._in.gc5"
    source.write_bytes(ours := gc5([Game(white="A"), Game(white="B")]))
    fork.write_bytes(appledouble(mac_file()))
    (tmp_path / "alias.gc5").hardlink_to(source)
    for write in [
        lambda: sigmaconv.write(sigmaconv.read(source)[:1], source),
        lambda: sigmaconv.write(sigmaconv.read(source)[0], source),
        lambda: sigmaconv.write((game for game in sigmaconv.read(source)), source),
        lambda: sigmaconv.write(Collection(sigmaconv.read(source), title="New"), source),
        lambda: sigmaconv.convert(source, tmp_path / "alias.gc5"),
        lambda: sigmaconv.convert(source, fork),
        lambda: sigmaconv.convert(tmp_path, source),
    ]:
        with pytest.raises(SigmaError, match="is an input"):
            write()
    assert source.read_bytes() == ours


def test_a_named_input_is_not_written_to_inside_a_folder_that_is_an_input_too(tmp_path):
    (tmp_path / "in.gc5").write_bytes(DAMAGED)
    sigmaconv.write(Game(), copy := tmp_path / "copy.json")
    with pytest.raises(SigmaError, match="is an input"):
        sigmaconv.convert([tmp_path, copy], copy)


@pytest.mark.parametrize("original", ORIGINALS, ids=range(len(ORIGINALS)))
@pytest.mark.parametrize("format", ["gc5", "pgn"])
def test_only_our_own_sigma_files_are_replaced(original, format, tmp_path):
    (target := tmp_path / "My Games").write_bytes(original)
    with pytest.raises(SigmaError, match="perhaps the only copy"):
        sigmaconv.convert(TUTORIAL, target, format)
    assert target.read_bytes() == original
    target.write_bytes(gc5([Game(white="A")], title="Ours"))
    assert sigmaconv.convert(TUTORIAL, target, format).games == 24


def test_any_other_binary_file_is_replaced(tmp_path):
    (tmp_path / "x.pgn").write_bytes(b"x" * 99 + bytes(2000))
    assert sigmaconv.write(Game(), tmp_path / "x.pgn").games == 1


def test_an_input_that_is_only_an_open_file_is_not_written_to(tmp_path):
    (source := tmp_path / "in.gc5").write_bytes(DAMAGED)
    with (
        os.fdopen(os.open(source, os.O_RDONLY), "rb") as nameless,
        pytest.raises(SigmaError, match="is an input"),
    ):
        sigmaconv.convert(nameless, source)


def test_a_read_only_file_is_not_replaced(tmp_path):
    (target := tmp_path / "x.pgn").write_text("mine")
    target.chmod(0o444)
    with pytest.raises(PermissionError, match="is read-only"):
        sigmaconv.write(Game(), target)
    assert target.read_text() == "mine"
