import pytest

import sigmaconv
from tests.fixtures.containers import macbinary, zip_of
from tests.fixtures.openings import LIBRARY
from tests.migration.folders import BOOK, WRAPPED


@pytest.fixture
def source(tmp_path):
    folder = tmp_path / "disks"
    folder.mkdir()
    (folder / "book.gc5").write_bytes(BOOK)
    (folder / "more.zip").write_bytes(zip_of({"copy": BOOK, "x.bin": macbinary(WRAPPED)}))
    (folder / "notes.json").write_bytes(sigmaconv.dumps(sigmaconv.read(BOOK), "json").encode())
    (folder / "repertoire").write_bytes(LIBRARY)
    return folder


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
