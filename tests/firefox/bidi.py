"""Drive an ordinary Firefox by WebDriver BiDi. Playwright needs a patched build of its own."""

import base64
import json
import re
import shutil
import subprocess
import time
from contextlib import contextmanager
from itertools import count

from websockets.sync.client import connect

from tests.browser.driving import COMPILE_MS, PATIENCE_MS

# The visible elements that match a selector, also inside shadow roots, and hold a text.
FIND = """(selector, text = "") => {
  const all = (root) => [...root.querySelectorAll("*")]
    .flatMap((each) => each.shadowRoot ? [each, ...all(each.shadowRoot)] : [each])
  const words = (each) => `${each.ariaLabel ?? ""} ${each.textContent}`
  return all(document).filter((each) => each.matches(selector) && words(each).includes(text)
    && (each.type === "file" || each.checkVisibility()))
}"""


@contextmanager
def firefox(folder):
    """Yields a `Window`. Its profile and its downloads are in `folder`."""
    program = shutil.which("firefox") or shutil.which("firefox-esr")
    assert program, "There is no Firefox on the PATH."
    preferences = {
        "network.dns.disabled": True,  # so that it calls no one
        "browser.download.folderList": 2,
        "browser.download.dir": str(folder),
        "browser.download.alwaysOpenPanel": False,
    }
    (profile := folder / "profile").mkdir()
    lines = [f'user_pref("{name}", {json.dumps(value)});' for name, value in preferences.items()]
    (profile / "user.js").write_text("\n".join(lines), encoding="utf-8")
    words = program, "--headless", "--profile", profile, "--remote-debugging-port", "0"
    with (
        (log := folder / "firefox.log").open("wb") as output,
        subprocess.Popen(words, stdout=output, stderr=output) as process,
    ):
        try:
            address = until(lambda: re.search(rb"ws://\S+(?=\s)", log.read_bytes()), "no start")
            with connect(f"{address[0].decode()}/session", max_size=None, proxy=None) as socket:
                yield Window(socket)
        finally:
            process.terminate()


def until(holds, fault, milliseconds=PATIENCE_MS):
    deadline = time.monotonic() + milliseconds / 1000
    while not (value := holds()):
        assert time.monotonic() < deadline, fault
        time.sleep(0.1)
    return value


class Window:
    """`faults` gathers console errors and uncaught exceptions."""

    def __init__(self, socket):
        self._socket, self._numbers, self.faults = socket, count(), []
        self._ask("session.new", capabilities={})
        self._ask("session.subscribe", events=["log.entryAdded"])
        self._tab = {"context": self._ask("browsingContext.create", type="tab")["context"]}
        size = {"width": 1280, "height": 720}
        self._ask("browsingContext.setViewport", viewport=size, **self._tab)

    def _ask(self, method, **params):
        number = next(self._numbers)
        self._socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (message := json.loads(self._socket.recv(PATIENCE_MS / 1000))).get("id") != number:
            if message["params"]["level"] == "error":
                self.faults.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    def _run(self, script):
        script = f"(async (find) => {script})({FIND})"
        answer = self._ask(
            "script.evaluate", expression=script, target=self._tab, awaitPromise=True
        )
        assert answer["type"] == "success", answer
        return answer["result"]

    def evaluate(self, script):
        """The value of a JavaScript expression, which may call `find`."""
        return json.loads(self._run(f"JSON.stringify(await ({script}) ?? null)")["value"])

    def sees(self, selector, text=""):
        """The first such element, once it is there."""
        script = f"find({json.dumps(selector)}, {json.dumps(text)})[0]"
        found = until(lambda: self._run(script).get("sharedId"), script, COMPILE_MS)
        return {"sharedId": found}

    def open(self, url):
        self._ask("browsingContext.navigate", url=url, wait="complete", **self._tab)
        self.sees("nav [aria-current]")

    def reload(self):
        self._ask("browsingContext.reload", wait="complete", **self._tab)
        self.sees("nav [aria-current]")

    def _perform(self, device, actions):
        source = {"type": device, "id": device, "actions": actions}
        self._ask("input.performActions", actions=[source], **self._tab)

    def click(self, selector, text="", drag=0):
        """With the mouse, which goes `drag` pixels to the right before it lets go."""
        element = self.sees(selector, text)
        self._ask(
            "script.callFunction",
            functionDeclaration="(element) => element.scrollIntoView({block: 'nearest'})",
            arguments=[element],
            target=self._tab,
            awaitPromise=False,
        )
        move = {"type": "pointerMove", "y": 0, "origin": {"type": "element", "element": element}}
        down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        self._perform("pointer", [move | {"x": 0}, down, move | {"x": drag}, up])

    def press(self, key):
        self._perform("key", [{"type": kind, "value": key} for kind in ("keyDown", "keyUp")])

    def give(self, selector, path):
        self._ask("input.setFiles", element=self.sees(selector), files=[str(path)], **self._tab)

    def photograph(self, path):
        """Once nothing moves."""
        pictures = []

        def is_still():
            pictures.append(self._ask("browsingContext.captureScreenshot", **self._tab)["data"])
            return pictures.count(pictures[-1]) > 4

        until(is_still, "the page keeps changing")
        path.write_bytes(base64.b64decode(pictures[-1]))
