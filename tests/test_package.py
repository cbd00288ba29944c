"""The public names are imported on first use, which nobody should notice."""

import subprocess
import sys

import pytest

import sigmaconv


@pytest.mark.parametrize(
    "script",
    [
        "from sigmaconv import *; assert callable(read) and __version__",
        "import sigmaconv; assert 'Collection' in dir(sigmaconv)",
        "import sigmaconv, pydoc; assert 'class Collection' in pydoc.plaintext.document(sigmaconv)",
        "import sigmaconv.pipeline.finding.find; from sigmaconv import schemas, read",
    ],
    ids=["star", "dir", "help", "submodules"],
)
def test_the_names_are_there_at_first_use(script):
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_name_that_is_not_public_is_not_there():
    with pytest.raises(AttributeError, match="module 'sigmaconv' has no attribute 'load'"):
        sigmaconv.load  # noqa: B018
