"""WebKit, Safari's engine, on a virtual screen. It is driven by plain WebDriver requests."""

import json
import os
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path

from tests.corpus import absent, program
from tests.web.driver import PATIENCE_MS

RIGHT, ESCAPE = "\ue014", "\ue00c"
_ELEMENT = "element-6066-11e4-a52e-4f735466cecf"


@contextmanager
def webkit(home):
    """Start it, with its downloads and all else that it stores in the folder `home`."""
    browser = next(Path("/usr/lib").glob("*/webkit2gtk-4.*/MiniBrowser"), None)
    if not browser:
        absent("WebKitGTK's MiniBrowser")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    folders = dict.fromkeys(["HOME", "XDG_CONFIG_HOME"], str(home))
    driver = [program("WebKitWebDriver"), "--host=127.0.0.1", f"--port={port}"]
    server = subprocess.Popen(
        [program("xvfb-run"), "-a", *driver],
        env=os.environ | folders | {"WEBKIT_DISABLE_DMABUF_RENDERER": "1", "TMPDIR": str(home)},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    try:
        yield WebKit(port, browser, home)
    finally:
        os.killpg(server.pid, signal.SIGTERM)
        server.wait()


def until(condition):
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while not (result := condition()):
        assert time.monotonic() < deadline, "WebKit took too long"
        time.sleep(0.05)
    return result


class NotYetShown(Exception):
    """The element is there, but cannot be clicked so far."""


class WebKit:
    def __init__(self, port, browser, home):
        self._port, self._home, self._session = port, home, ""
        until(self._is_listening)
        options = {"webkitgtk:browserOptions": {"binary": str(browser), "args": ["--automation"]}}
        self._session = "/" + self._post("", capabilities={"alwaysMatch": options})["sessionId"]
        self._post("/timeouts", implicit=PATIENCE_MS)

    def open(self, address):
        self._post("/url", url=address)

    def run(self, script):
        return self._post("/execute/sync", script=script, args=[])

    def text(self, selector):
        self._find(selector)
        return self.run(f"return document.querySelector({json.dumps(selector)}).textContent")

    def click(self, selector):
        until(lambda: self._clicked(selector))

    def press(self, selector):
        self.click(selector)
        self.wait()

    def choose(self, *paths):
        text = "\n".join(map(str, paths))
        self._post(f"/element/{self._find('#files')[_ELEMENT]}/value", text=text)
        until(lambda: not self.run("return document.querySelector('#files').value"))
        self.wait()

    def key(self, key):
        steps = [{"type": kind, "value": key} for kind in ("keyDown", "keyUp")]
        self._post("/actions", actions=[{"type": "key", "id": "keys", "actions": steps}])

    def enter_frame(self, selector):
        """With None, go back to the page."""
        self._post("/frame", id=selector and self._find(selector))

    def wait(self):
        self._find("#status:is([hidden], .failed)")
        assert not self.text("#failures"), self.text("#failures")

    def download(self, target):
        """The bytes that the browser saves. Their file is empty until they are all there."""
        self.press(f".targets [value={target}]")
        path = self._home / self.text(".receipt a")
        data = until(lambda: path.exists() and path.read_bytes())
        path.unlink()
        return data

    def _clicked(self, selector):
        with suppress(NotYetShown):
            self._post(f"/element/{self._find(selector)[_ELEMENT]}/click")
            return True

    def _is_listening(self):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self._port)):
            return True

    def _find(self, selector):
        return self._post("/element", using="css selector", value=selector)

    def _post(self, path, **body):
        connection = HTTPConnection("127.0.0.1", self._port, timeout=2 * PATIENCE_MS / 1000)
        connection.request("POST", f"/session{self._session}{path}", json.dumps(body))
        with connection.getresponse() as response:
            value = json.load(response)["value"]
        connection.close()
        if response.status != 200 and value["error"] == "element not interactable":
            raise NotYetShown
        assert response.status == 200, value
        return value
