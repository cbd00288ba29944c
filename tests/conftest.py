import os

import pytest
from click.testing import CliRunner
from hypothesis import settings

from sigmaconv.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")

os.environ.pop("PYTHONUNBUFFERED", None)  # Users' commands have buffers, which fail late.


@pytest.fixture
def run(tmp_path, monkeypatch):
    """The command, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, input=None):
        arguments = [os.fspath(argument) for argument in arguments]
        return CliRunner().invoke(main, arguments, input=input, catch_exceptions=False)

    return run
