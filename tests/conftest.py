import os

import pytest
from click.testing import CliRunner
from hypothesis import settings
from hypothesis.internal.conjecture import providers

from sigmaconv.cli import main
from tests.corpus import absent, program

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")
# Hypothesis mixes in the constants of whatever modules are imported, which would make the examples
# depend on which tests run.
assert providers._get_local_constants
providers._get_local_constants = lambda: providers.Constants()

os.environ.pop("PYTHONUNBUFFERED", None)  # Users' commands have buffers, which fail late.


@pytest.fixture
def run(tmp_path, monkeypatch):
    """The command, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, input=None):
        arguments = [os.fspath(argument) for argument in arguments]
        return CliRunner().invoke(main, arguments, input=input, catch_exceptions=False)

    return run


@pytest.fixture(scope="module")
def browser():
    """Headless Chromium."""
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        absent("the package playwright")
    path = program("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)
