import os
import pkgutil
from contextlib import suppress
from importlib import import_module

import pytest
from click.testing import CliRunner
from hypothesis import is_hypothesis_test, settings

import sigmaconv
from sigmaconv.cli import main
from tests.corpus import absent, program

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")

os.environ.pop("PYTHONUNBUFFERED", None)  # Users' commands have buffers, which fail late.


def pytest_collection_finish(session):
    """Hypothesis mixes in the constants of imported modules, so import all, whichever tests run."""
    if any(is_hypothesis_test(getattr(item, "function", None)) for item in session.items):
        for module in pkgutil.walk_packages(sigmaconv.__path__, "sigmaconv."):
            with suppress(ModuleNotFoundError):  # That of an extra.
                import_module(module.name)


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
