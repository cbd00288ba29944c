"""Files on disk, and the forks that lie beside them."""

import os
import pickle
from pathlib import Path

import pytest

from sigmaconv.containers import Walker, list_files
from tests.fixtures import containers as build
from tests.fixtures.walking import entries, files, lost, only_file

FILE = build.mac_file("Games")
DOUBLE = build.appledouble(FILE)
LAYOUTS = {
    "._Games": DOUBLE,
    "%Games": DOUBLE,
    "Games.rsrc": DOUBLE,
    ".AppleDouble/Games": DOUBLE,
    "__MACOSX/._Games": DOUBLE,
}
posix = pytest.mark.skipif(os.name != "posix", reason="needs links and pipes")


def roles(found):
    return {"/".join(entry.path[1:]): entry.role for entry in found}


@pytest.mark.parametrize("sidecar", LAYOUTS)
def test_a_sidecar_is_joined_whichever_is_named(sidecar, tmp_path):
    build.folder_of(tmp_path, {"Games": FILE.data, sidecar: LAYOUTS[sidecar]})
    for source in tmp_path, tmp_path / "Games", tmp_path / sidecar:
        found = entries(source)
        assert ([entry.role for entry in found], found[0].file) == (["file", "sidecar"], FILE)


@pytest.mark.parametrize("sidecar", ["Games.rsrc", ".rsrc/Games", "RESOURCE.FRK/Games"])
def test_a_raw_resource_fork_is_joined(sidecar, tmp_path):
    tree = {"Games": FILE.data, sidecar: FILE.rsrc, ".finf/Games": build.codes(FILE) + bytes(24)}
    for source in build.folder_of(tmp_path, tree), tmp_path / "Games":
        (file,) = files(entries(source))
        assert (file.rsrc, file.type, file.creator) == (FILE.rsrc, FILE.type, FILE.creator)


def test_an_unpacked_finder_zip_is_joined_from_further_up(tmp_path):
    build.folder_of(tmp_path, {"a/b/Games": FILE.data, "__MACOSX/a/b/._Games": DOUBLE})
    assert files(entries(tmp_path)) == files(entries(tmp_path / "a/b/Games")) == [FILE]


def test_a_name_alone_does_not_make_a_sidecar(tmp_path):
    build.folder_of(tmp_path, {"Games": b"1", "%Games": b"2", "Games.rsrc": b"3"})
    assert [file.data for file in files(entries(tmp_path))] == [b"1", b"2", b"3"]
    assert [file.data for file in files(entries(tmp_path / "Games"))] == [b"1"]
    assert [file.data for file in files(entries(tmp_path / "%Games"))] == [b"2"]


def test_a_second_resource_fork_that_differs_is_kept_apart(tmp_path):
    build.folder_of(
        tmp_path, {"Games": FILE.data, "._Games": DOUBLE, "Games.rsrc": FILE.rsrc + b"!"}
    )
    assert roles(entries(tmp_path)) == {"Games": "file", "._Games": "sidecar", "Games.rsrc": "file"}


@pytest.mark.parametrize(("size", "code"), [(30, "damaged_sidecar"), (-5, "short_fork")])
def test_a_cut_off_sidecar_is_a_loss_for_its_file(size, code, tmp_path):
    build.folder_of(tmp_path, {"Games": FILE.data, "._Games": DOUBLE[:size]})
    assert lost(only_file(entries(tmp_path))) == [code]


def test_the_sidecar_of_a_folder_is_no_file(tmp_path):
    about_folder = DOUBLE[:24] + bytes(2)
    build.folder_of(tmp_path, {"Chess/x": b"1", "._Chess": about_folder})
    assert roles(entries(tmp_path)) == {"._Chess": "sidecar", "Chess/x": "file"}


def test_a_folder_is_walked_depth_first_by_name(tmp_path, monkeypatch):
    monkeypatch.chdir(
        build.folder_of(tmp_path / "top", {"c": b"", "a/z": b"", "b": b"", "a/y/x": b""})
    )
    paths = ["/".join(entry.path) for entry in entries(Path())]
    assert paths == ["top/a/y/x", "top/a/z", "top/b", "top/c"]


def test_listed_files_can_be_walked_in_another_process(tmp_path):
    build.folder_of(
        tmp_path, {"Games": FILE.data, "._Games": DOUBLE, "x.bin": build.macbinary(FILE)}
    )
    listing = pickle.loads(pickle.dumps(list_files(tmp_path)))
    assert [listed.path.name for listed in listing] == ["Games", "x.bin"]
    one_by_one = [entry for listed in listing for entry in Walker(lambda _: None).walk(listed)]
    assert one_by_one == entries(tmp_path)


def test_the_output_folder_is_skipped_however_it_is_spelled(tmp_path):
    build.folder_of(tmp_path, {"a/in": b"", "a/out/x": b""})
    listing = list_files(tmp_path, skip=tmp_path / "a/../a/out")
    assert [listed.path.name for listed in listing] == ["in"]


def test_a_missing_source_raises(tmp_path):
    with pytest.raises(FileNotFoundError):
        entries(tmp_path / "missing")


def test_a_file_that_vanishes_after_the_listing_is_unopened(tmp_path):
    (listed,) = list_files(build.folder_of(tmp_path, {"x": b""}))
    listed.path.unlink()
    assert lost(*Walker(lambda _: None).walk(listed)) == ["unreadable"]


def test_an_unreadable_folder_costs_only_itself(tmp_path, monkeypatch):
    def iterdir(path, real=Path.iterdir):
        if path.name == "locked":
            raise PermissionError(13, "Permission denied")
        return real(path)

    build.folder_of(tmp_path, {"locked/x": b"", "open": b""})
    monkeypatch.setattr(Path, "iterdir", iterdir)
    found = entries(tmp_path)
    assert roles(found) == {"locked": "unopened", "open": "file"}
    assert "permission denied" in found[0].problems[0].message


@posix
def test_links_and_pipes_in_a_folder_are_listed_and_left_alone(tmp_path):
    (tmp_path / "elsewhere").symlink_to(tmp_path.parent)
    os.mkfifo(tmp_path / "pipe")
    assert lost(*entries(tmp_path)) == ["link", "special_file"]


@posix
def test_a_link_that_is_named_is_followed_to_the_file_and_its_sidecar(tmp_path):
    build.folder_of(tmp_path, {"real/Games": FILE.data, "real/._Games": DOUBLE})
    (tmp_path / "link").symlink_to(tmp_path / "real/Games")
    entry = only_file(entries(tmp_path / "link"))
    assert (entry.file, entry.path) == (FILE, ("link",))


@posix
def test_a_pipe_that_is_named_is_read():
    reader, writer = os.pipe()
    with os.fdopen(reader, "rb"):
        with os.fdopen(writer, "wb") as stream:
            stream.write(build.macbinary(FILE))
        assert files(entries(Path(f"/dev/fd/{reader}"))) == [FILE]


@posix
def test_a_link_is_no_loss_if_its_target_is_read_anyway(tmp_path):
    (tmp_path / "Games").write_bytes(b"games")
    for name, target in ("loop", tmp_path), ("same", "Games"), ("twice", "same"):
        (tmp_path / name).symlink_to(target)
    found = entries(tmp_path)
    assert (b"".join(file.data for file in files(found)), lost(*found)) == (b"games", [])
