"""A headless Firefox with a few of the methods of Playwright's page.

Playwright needs a Firefox of its own making, so this speaks WebDriver BiDi to the system's.
"""

import json
import os
import shutil
import subprocess
import time
from contextlib import closing, contextmanager

from .chromium import PROJECTOR

KEYS = {"Enter": "\ue007", "End": "\ue010", "Home": "\ue011", "ArrowDown": "\ue015", "Space": " "}


@contextmanager
def firefox(profile):
    """Gives a page. `profile` is an empty folder."""
    import websocket  # It comes with JupyterLab.

    path = os.environ.get("FIREFOX") or shutil.which("firefox-esr") or "firefox"
    command = [path, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port=0"]
    server = profile / "WebDriverBiDiServer.json"
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            while not (server.exists() and server.read_text().rstrip().endswith("}")):
                assert process.poll() is None
                time.sleep(0.1)
            address = "ws://{ws_host}:{ws_port}/session".format(**json.loads(server.read_text()))
            with closing(websocket.create_connection(address, suppress_origin=True)) as socket:
                yield Page(socket)
        finally:
            process.terminate()


class Page:
    def __init__(self, socket):
        self._socket, self.keyboard = socket, self
        self._ask("session.new", capabilities={})
        self._tab = {"context": self._ask("browsingContext.create", type="tab")["context"]}
        self._ask("browsingContext.setViewport", viewport=PROJECTOR, **self._tab)

    def _ask(self, method, **params):
        self._socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        reply = json.loads(self._socket.recv())
        assert reply["type"] == "success", reply
        return reply["result"]

    def _perform(self, kind, *actions):
        source = {"type": kind, "id": kind, "actions": actions}
        self._ask("input.performActions", actions=[source], **self._tab)

    def goto(self, address):
        self._ask("browsingContext.navigate", url=address, wait="complete", **self._tab)

    def evaluate(self, script, arg=None):
        called = f"(it => typeof it == 'function' ? it({json.dumps(arg)}) : it)({script})"
        expression = f"Promise.resolve({called}).then(result => JSON.stringify(result ?? null))"
        reply = self._ask(
            "script.evaluate", expression=expression, target=self._tab, awaitPromise=True
        )
        assert reply["type"] == "success", reply
        return json.loads(reply["result"]["value"])

    def wait_for_function(self, script, arg=None, timeout=30_000):
        deadline = time.monotonic() + timeout / 1000
        while not self.evaluate(script, arg):
            assert time.monotonic() < deadline, (script, arg)
            time.sleep(0.05)

    def focus(self, selector):
        self.evaluate("it => document.querySelector(it).focus()", selector)

    def click(self, selector):
        x, y = self.evaluate(
            """it => {
                document.querySelector(it).scrollIntoView({block: "nearest"});
                const box = document.querySelector(it).getBoundingClientRect();
                return [box.x + box.width / 2, box.y + box.height / 2].map(Math.round);
            }""",
            selector,
        )
        presses = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        self._perform("pointer", {"type": "pointerMove", "x": x, "y": y}, *presses)

    def press(self, key):
        self.type([KEYS.get(key, key)])

    def type(self, keys):
        kinds = "keyDown", "keyUp"
        self._perform("key", *({"type": kind, "value": key} for key in keys for kind in kinds))
