"""The docs' examples run, and the docs leave nothing public out."""

import doctest
import inspect
import re
import shutil
from dataclasses import fields
from typing import get_args

import pytest

import sigmaconv
from sigmaconv.cli import main
from sigmaconv.cli.explain import explain
from sigmaconv.cli.info import info
from sigmaconv.cli.migrate import migrate
from sigmaconv.cli.verify import verify
from sigmaconv.exporters.options import Options
from sigmaconv.migration.manifest import FileRecord, Manifest, SourceRecord
from sigmaconv.model.codes import Code
from tests.corpus import ROOT

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]


def page(name):
    return (ROOT / name).read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "name", [path for path in PAGES if ">>>" in page(path)], ids=lambda path: path.name
)
def test_the_python_examples_run(name, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "samples", tmp_path / "samples")
    monkeypatch.chdir(tmp_path)
    results = doctest.testfile(str(ROOT / name), module_relative=False, encoding="utf-8")
    assert (results.failed, results.attempted > 0) == (0, True)


@pytest.mark.parametrize("name", [name for name in sigmaconv.__all__ if name != "__version__"])
def test_every_public_name_has_help_whose_examples_run(name, tmp_path, monkeypatch):
    shutil.copytree(
        ROOT / "samples", tmp_path / "samples", ignore=shutil.ignore_patterns("*.ipynb")
    )
    monkeypatch.chdir(tmp_path)
    value = getattr(sigmaconv, name)
    assert not value.__doc__.startswith(f"{name}(")  # What a dataclass gets without one.
    examples = doctest.DocTestFinder().find(value, globs={"sigmaconv": sigmaconv})
    assert sum(doctest.DocTestRunner().run(each).failed for each in examples) == 0


@pytest.mark.parametrize(
    "function",
    [
        sigmaconv.read,
        sigmaconv.read_library,
        sigmaconv.find,
        sigmaconv.info,
        sigmaconv.explain,
        sigmaconv.read_all,
        sigmaconv.Collection.select,
        sigmaconv.write,
        sigmaconv.convert,
        sigmaconv.migrate,
        sigmaconv.verify,
        sigmaconv.Collection.to_dataframe,
    ],
)
def test_help_names_every_argument(function):
    names = set(inspect.signature(function).parameters) - {"self", "options", "filters"}
    if function is sigmaconv.convert:  # It points to `write` for these.
        names -= {field.name for field in fields(Options)}
    assert names - set(re.findall(r"(\w+)[,:] ", function.__doc__)) == set()


@pytest.mark.parametrize(
    "command", [main, info, explain, migrate, verify], ids=lambda command: command.name
)
def test_every_option_is_documented(command):
    options = [name for each in command.params for name in each.opts if name.startswith("--")]
    assert [name for name in options if name not in page("docs/command-line.md")] == []


def test_every_public_name_is_documented():
    assert [name for name in sigmaconv.__all__ if f"`{name}" not in page("docs/library.md")] == []


def test_every_field_of_the_manifest_is_documented():
    names = [
        field.name for field in (*fields(Manifest), *fields(FileRecord), *fields(SourceRecord))
    ]
    assert [name for name in names if f"`{name}`" not in page("docs/migration.md")] == []


def test_the_documented_problem_codes_are_those_that_exist():
    rows = re.findall(r"^\| (`[^|]*)\|", page("docs/problems.md").partition("## Games")[2], re.M)
    documented = {code for row in rows for code in re.findall(r"`(\w+)`", row)}
    assert set(get_args(Code)) == documented


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_to_files_and_headings(path):
    text = re.sub(r"`[^`]*`", "", page(path))
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", text)
    targets = [(path.parent / file if file else path, anchor) for file, anchor in links]
    assert [file for file, _ in targets if not file.exists()] == []
    assert [
        (file, anchor) for file, anchor in targets if anchor and anchor not in anchors(file)
    ] == []


def anchors(path):
    headings = re.findall(r"^#+ (.*)", page(path), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
