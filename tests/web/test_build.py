"""The build, and what it refuses."""

import base64
import gzip
import html
import io
import re
import shutil
import tomllib
import zipfile

import pytest

from sigmaconv.version import VERSION
from tests.corpus import ROOT
from tests.web.driver import build

PARTS = tomllib.loads((ROOT / "web" / "parts.toml").read_text("utf-8"))["part"]


@pytest.fixture
def checkout(built, tmp_path):
    """As much of the project as the build needs to check its parts, which it has fetched."""
    for folder in "web", "build/page-parts":
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("tmp*"))
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    return tmp_path


def refusal(checkout):
    done = build(checkout / "page.html", checkout)
    assert (done.returncode, (checkout / "page.html").exists()) == (1, False)
    return done.stderr


def test_the_page_is_under_17_megabytes(built):
    assert built.stat().st_size < 17_000_000


def test_only_final_releases_are_pinned():
    assert [part for part in PARTS if not re.fullmatch(r"[\d.]+", part["version"])] == []


@pytest.mark.parametrize(
    ("archive", "module"),
    [
        ("python_stdlib.zip", "dataclasses.pyc"),
        ("packages.zip", "sigmaconv/api/reading.pyc"),
        ("packages.zip", "chess/__pycache__/__init__.cpython-314.pyc"),
    ],
)
def test_what_a_start_imports_is_compiled_already(built, archive, module):
    packed = re.search(f'data-name="{archive}">([^<]*)', built.read_text("utf-8"))[1]
    with zipfile.ZipFile(io.BytesIO(gzip.decompress(base64.b64decode(packed)))) as files:
        assert files.read(module)[4] == 1  # PEP 552: by hash, and never checked against a source.


def test_the_page_gives_the_source_from_which_it_was_built(page):
    page.tab.evaluate("document.querySelector('footer details').open = true")
    name, data = page.downloaded_by(lambda: page.press("Download the source"))
    assert name == f"sigmaconv-{VERSION}-source.zip"
    needed = [*ROOT.glob("sigmaconv/**/*.py"), *ROOT.glob("web/page/*"), ROOT / "pyproject.toml"]
    with zipfile.ZipFile(io.BytesIO(data)) as source:
        for path in needed:
            assert source.read(path.relative_to(ROOT).as_posix()) == path.read_bytes()


def test_the_page_carries_a_licence_for_each_part(built):
    page = html.unescape(built.read_text("utf-8"))
    lower = page.lower()
    for part in PARTS:
        assert f"<summary>{part['name']} {part['version']}</summary>" in lower
    for words in "Mozilla Public License Version 2.0", "PYTHON SOFTWARE FOUNDATION LICENSE":
        assert words in page
    for inside in "NumPy Developers", "MiniLZ4", "ErrorStackParser", "StackFrame", "mimalloc":
        assert inside in page
    assert (ROOT / "LICENSE").read_text("utf-8") in page


def test_a_part_with_another_hash_is_refused(checkout):
    with (checkout / "build" / "page-parts" / PARTS[1]["file"]).open("ab") as part:
        part.write(b"\0")
    assert f"but parts.toml pins {PARTS[1]['sha256']}" in refusal(checkout)


@pytest.mark.parametrize("needed", ["pytest", "chess>=99"])
def test_a_dependency_that_is_not_pinned_is_named(checkout, needed):
    project = checkout / "pyproject.toml"
    text = project.read_text("utf-8")
    project.write_text(
        text.replace("\ndependencies = [", f'\ndependencies = ["{needed}",'), "utf-8"
    )
    said = refusal(checkout)
    assert "add it to web/parts.toml" in said
    assert needed in said
