import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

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
    shared_visit.tab.evaluate(driver.START_AGAIN)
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


@pytest.fixture
def command(run):
    """The files that the command writes, by name."""

    def command(*arguments, output="out.pgn"):
        Path("command").mkdir()
        assert run(*arguments, "-o", f"command/{output}").exit_code in (0, 3)
        files = (path for path in Path("command").rglob("*") if path.is_file())
        return {path.relative_to("command").as_posix(): path.read_bytes() for path in files}

    return command


@pytest.fixture
def host(built):
    """A static host on this computer: the page's address there, and the paths that it served."""
    served = []

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            served.append(self.path)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=built.parent)) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/{built.name}", served
        server.shutdown()
