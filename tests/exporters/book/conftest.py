"""Opening the HTML book in a browser."""

import re
from contextlib import ExitStack

import pytest

import sigmaconv
from tests.exporters.book.screens import DESKTOP


@pytest.fixture
def errors():
    """What the browser logs. None may be left when the test ends."""
    logged = []
    yield logged
    assert not logged


@pytest.fixture
def open_page(browser, errors, tmp_path):
    """Opens a file; afterwards, nothing outside the test's folder may have been requested."""
    requests = set()

    def open_page(path, viewport=DESKTOP, **context):
        page = pages.enter_context(browser.new_page(viewport=viewport, **context))
        page.on("console", lambda message: errors.append(message.text))
        page.on("pageerror", lambda error: errors.append(error))
        page.on("request", lambda request: requests.add(re.split("[?#]", request.url)[0]))
        page.goto(path.as_uri())
        return page

    with ExitStack() as pages:
        yield open_page
    assert all(url.startswith(tmp_path.as_uri()) and url.endswith(".html") for url in requests)


@pytest.fixture
def open_book(open_page, tmp_path):
    """Writes a book, and opens it or its first part."""

    def open_book(book, *, flip=False, split=None, comment_letters="KQRBN", **context):
        options = {"flip": flip, "split": split, "comment_letters": comment_letters}
        report = sigmaconv.write(book, tmp_path / "book.html", **options)
        return open_page(report.outputs[0], **context)

    return open_book
