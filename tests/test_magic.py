"""The magic file lets `file` name each format."""

import subprocess

import pytest

from sigmaconv.model.formats import SIGMA_FORMATS
from tests.corpus import ROOT, corpus, corpus_names, program

DESCRIPTIONS = {format.name: format.description for format in SIGMA_FORMATS.values()}


def named(path):
    command = [program("file"), "-b", "-m", ROOT / "docs" / "sigma.magic", path]
    return subprocess.run(command, capture_output=True, check=True, encoding="latin-1").stdout


@pytest.mark.parametrize("name", corpus_names(*(f"sigma/*.{name}" for name in DESCRIPTIONS)))
def test_each_format_is_named(name):
    assert named(corpus(name)).startswith(DESCRIPTIONS[name.rpartition(".")[2]])


def test_our_tutorial_is_named_and_other_files_are_not():
    assert named(ROOT / "samples" / "tutorial.gc5").endswith('"A First Book of Chess", 24 games\n')
    assert "Sigma" not in named(ROOT / "docs" / "tutorial.png") + named(ROOT / "README.md")
