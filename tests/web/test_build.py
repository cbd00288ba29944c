"""The build, and what it refuses."""

import html
import shutil
import tomllib

import pytest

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


def test_the_page_is_at_most_20_megabytes(built):
    assert built.stat().st_size <= 20_000_000


def test_the_page_carries_a_licence_for_each_part(built):
    page = html.unescape(built.read_text("utf-8"))
    lower = page.lower()
    for part in PARTS:
        assert f"<summary>{part['name']} {part['version']}</summary>" in lower
    for words in "Mozilla Public License Version 2.0", "PYTHON SOFTWARE FOUNDATION LICENSE":
        assert words in page
    assert "NumPy Developers" in page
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
