import pytest

from tests.corpus import program
from tests.web import driver


@pytest.fixture(scope="package")
def built(tmp_path_factory):
    program("npm")
    path = tmp_path_factory.mktemp("page") / "sigmaconv.html"
    done = driver.build(path)
    assert done.returncode == 0, done.stderr
    return path


@pytest.fixture(scope="package")
def browser():
    with driver.browser() as launched:
        yield launched


@pytest.fixture(scope="package")
def shared_visit(browser, built):
    """Python takes seconds to start, so one tab serves all tests."""
    return driver.Visit(browser, built.as_uri())


@pytest.fixture
def page(shared_visit):
    """The page, from disk and offline. It may log nothing, and request nothing."""
    shared_visit.tab.set_viewport_size({"width": 1280, "height": 800})
    shared_visit.tab.evaluate(
        """() => {
          document.querySelector("#reader").close();
          for (const box of document.querySelectorAll("[type=checkbox]")) box.checked = false;
        }"""
    )
    shared_visit.logged.clear()
    shared_visit.requested.clear()
    yield shared_visit
    assert shared_visit.logged == []
    assert shared_visit.outside_requests() == []


@pytest.fixture
def saved(tmp_path):
    """Writes a file of the user's, and gives its path."""

    def saved(name, data):
        path = tmp_path / "mine" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        return path

    return saved
