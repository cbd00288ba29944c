"""The outside test files, which are not part of the project, and outside programs."""

import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
CORPUS = Path(os.environ.get("SIGMACONV_CORPUS", ROOT.parent / "shared" / "corpus"))


def absent(what):
    """Skip the test, except in CI, where nothing may be missing."""
    if os.environ.get("CI"):
        pytest.fail(f"{what} is missing")
    pytest.skip(f"{what} is missing")


def corpus(name=""):
    """The path of a corpus file; call it inside a test."""
    if not CORPUS.is_dir():
        absent("the test corpus (set SIGMACONV_CORPUS)")
    return CORPUS / name


def corpus_names(*patterns):
    """Names to parametrise over. Without the corpus one is left, so that its absence shows."""
    found = [path for pattern in patterns for path in sorted(CORPUS.glob(pattern))]
    return [path.relative_to(CORPUS).as_posix() for path in found] or ["absent"]


def program(name):
    """The path of an outside program; Debian keeps the chess ones off the PATH."""
    path = shutil.which(name) or shutil.which(name, path="/usr/games")
    return path or absent(f"the program {name}")
