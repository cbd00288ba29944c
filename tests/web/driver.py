"""Building the page, and using it in a browser as a person does."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

import pytest

from tests.corpus import ROOT, absent, program

PATIENCE_MS = 180_000  # Python's start alone can take a minute on a busy machine.
IS_FIREFOX = os.environ.get("SIGMACONV_BROWSER") == "firefox"
START_AGAIN = (
    "document.querySelector('#reader').close(); document.querySelector('#start-again').click()"
)

_DRAWN = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"

# Playwright itself keeps Chromium from calling home.
_QUIET_FIREFOX = {
    "browser.download.alwaysOpenPanel": False,  # It would take the keyboard from the next test.
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
}
# Playwright would set these by a command that Firefox ESR lacks.
_OWN_MEDIA = dict.fromkeys(["color_scheme", "contrast", "forced_colors", "reduced_motion"], "null")


def build(output, root=ROOT):
    command = [sys.executable, root / "web" / "build.py", "-o", output]
    return subprocess.run(command, capture_output=True, text=True)


@contextmanager
def browser():
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        absent("the package playwright")
    path = program("firefox-esr" if IS_FIREFOX else "chromium")
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as downloads:
        options = {"executable_path": path, "downloads_path": downloads}
        if IS_FIREFOX:
            options |= {"channel": "moz-firefox", "firefox_user_prefs": _QUIET_FIREFOX}
        launched = (playwright.firefox if IS_FIREFOX else playwright.chromium).launch(**options)
        launched.downloads = Path(downloads)
        yield launched
        launched.close()


class Visit:
    """The page in a tab of its own, with all that it logged and requested."""

    def __init__(self, browser, address, offline=True, first_script=""):
        self.address, self.logged, self.requested = address, [], []
        self.downloads = browser.downloads
        self.tab = browser.new_context(offline=offline, **_OWN_MEDIA).new_page()
        self.tab.set_default_timeout(PATIENCE_MS)
        self.tab.on("console", lambda message: self.logged.append(message.text))
        self.tab.on("pageerror", lambda error: self.logged.append(str(error)))
        self.tab.context.on("request", lambda request: self.requested.append(request.url))
        if first_script:
            self.tab.add_init_script(first_script)
        self.tab.goto(address)

    def outside_requests(self):
        own = ("data:", "blob:", "about:")
        return [url for url in self.requested if url != self.address and not url.startswith(own)]

    def wait(self):
        self.tab.wait_for_selector("#status:is([hidden], .failed)", state="attached")

    def choose(self, *paths):
        """Files, or one folder."""
        is_folder = Path(paths[0]).is_dir()
        if is_folder and IS_FIREFOX:
            pytest.skip("Playwright cannot choose a folder in Firefox")
        self.tab.set_input_files("#folder" if is_folder else "#files", paths)
        self.wait()

    def drop(self, *paths):
        """Drag files or folders onto the page, as the browser is told of a drag from outside."""
        self._drag(paths, "dragEnter", "dragOver")
        self.tab.wait_for_selector("body.dragging", timeout=20_000)
        self.tab.evaluate(_DRAWN)
        # The browser tells of a new entry if the drag has passed from the book's frame to the page.
        self._drag(paths, "dragEnter", "dragOver", "drop")
        self.tab.wait_for_selector("body:not(.dragging)")
        self.wait()

    def _drag(self, paths, *steps):
        if IS_FIREFOX:
            pytest.skip("only Chromium can be told of a drag")
        data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
        for step in steps:
            event = {"type": step, "x": 9, "y": 300, "data": data}
            self._devtools.send("Input.dispatchDragEvent", event)

    @cached_property
    def _devtools(self):
        return self.tab.context.new_cdp_session(self.tab)

    def double_click(self, button):
        """Slowly enough for the page to have changed under the pointer."""
        button.hover()
        for count in 1, 2:
            self.tab.mouse.down(click_count=count)
            self.tab.mouse.up(click_count=count)
            self.tab.wait_for_timeout(200)
        self.wait()

    def at_once(self, script):
        """Do what `script` does, before the page can finish any of it."""
        self.tab.evaluate(f"() => {{ const $ = (s) => document.querySelector(s); {script} }}")

    def card(self, text):
        return self.tab.locator(".card").filter(has=self.tab.locator(".place", has_text=text))

    def press(self, name):
        self.tab.get_by_role("button", name=name).first.click()
        self.wait()

    def tick(self, label):
        self.tab.evaluate("document.querySelector('#options').open = true")
        self.tab.get_by_label(label).first.click()
        self.wait()

    def download(self, name, card=None):
        """The name and the bytes of what a button gives; by default, that of the first card."""
        card = card or self.tab.locator(".card").first

        def press():
            card.get_by_role("button", name=name).click()
            self.wait()
            assert not self.tab.is_visible("#status"), self.text("#status")

        return self.downloaded_by(press)

    def downloaded_by(self, action):
        if not IS_FIREFOX:
            with self.tab.expect_download() as download:
                action()
            return download.value.suggested_filename, download.value.path().read_bytes()
        action()
        self.wait()
        time.sleep(2)  # Firefox saves the file, but does not tell Playwright.
        [path] = self.downloads.iterdir()
        data = path.read_bytes()
        path.unlink()
        return path.name, data

    def read(self):
        self.press("Read and play")
        return self.tab.frame_locator("#reader iframe")

    def text(self, selector="#findings"):
        return self.tab.inner_text(selector)
