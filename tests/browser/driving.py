"""Serve the workbench on loopback, and drive it in Chromium."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parents[2]
PATIENCE_MS = 60_000
COMPILE_MS = 400_000
# The headless shell loads a page in half the time.
CHROMIUMS = "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-gpu"]


@contextmanager
def serving(
    *flags, command=(sys.executable, "-m", "workbench", "serve"), work=None, port=0, **options
):
    """Yields the server's process, with its address as `.url`."""
    words = [*command, "--address", "127.0.0.1", "--port", str(port), *map(str, flags)]
    state = TemporaryDirectory(ignore_cleanup_errors=True)  # for the visitors' work
    options["env"] = {**options.get("env", os.environ), "XDG_STATE_HOME": str(work or state.name)}
    with (
        state,
        subprocess.Popen(
            words,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            **{"cwd": ROOT} | options,
        ) as server,
    ):
        try:
            for line in server.stdout:
                print(line, end="")
                if found := re.search(r"http://\S+", line):
                    break
            server.url = found[0]
            Thread(
                target=lambda: [print(line, end="") for line in server.stdout], daemon=True
            ).start()
            yield server
        finally:
            server.terminate()
            server.wait()


@contextmanager
def chromium():
    """The one on the PATH, or else Playwright's own. Without either, this fails."""
    paths = map(shutil.which, CHROMIUMS)
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=next(filter(None, paths), None), args=QUIET
        )
        yield browser
        browser.close()


class Tab:
    """One visitor. `faults` gathers console errors, and requests that leave the server."""

    def __init__(self, browser, url, size=(1280, 720), **options):
        self.url, self.faults = url, []
        self.context = browser.new_context(
            viewport={"width": size[0], "height": size[1]}, **options
        )
        self.page = page = self.context.new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: self.faults.append(error.stack or str(error)))
        page.on("console", lambda line: line.type == "error" and self.faults.append(line.text))
        own = (url, "blob:", "data:")
        page.on("request", lambda r: r.url.startswith(own) or self.faults.append(r.url))

    def open(self, query=""):
        self.page.goto(f"{self.url}?{query}")
        return self.ready()

    def ready(self):
        expect(self.page.locator("nav [aria-current]")).to_be_visible(timeout=COMPILE_MS)
        return self

    def go(self, name):
        link = self.page.get_by_role("link", name=name, exact=True)
        link.click()
        expect(link).to_have_attribute("aria-current", "page", timeout=COMPILE_MS)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def click(self, name):
        self.button(name).click()

    def card(self, title):
        return self.page.locator(".card", has=self.page.get_by_role("heading", name=title))

    def type(self, label, text):
        """Type into the field, or into the number beside the slider."""
        field = self.page.get_by_role("textbox", name=re.compile(f"^{re.escape(label)}( value)?$"))
        field.fill(str(text))
        field.press("Enter")

    def choose(self, label, option):
        self.page.get_by_role("combobox", name=label, exact=True).select_option(label=option)

    def sees(self, text):
        expect(self.page.get_by_text(text).first).to_be_visible()

    def painted(self):
        """Two frames, since what a resize sets off is drawn in the next one."""
        for _ in range(2):
            self.page.evaluate("new Promise(requestAnimationFrame)")

    def download(self, button):
        """The bytes of the file that a click on the locator `button` saves."""
        with self.page.expect_download() as saved:
            button.click()
        return Path(saved.value.path()).read_bytes()

    @property
    def position(self):
        return int(self.page.locator(".controls output").inner_text().split()[-1])

    def at(self, position):
        expect(self.page.locator(".controls output")).to_have_text(re.compile(rf" {position}$"))

    def play_past(self, position):
        self.click("Play")
        while self.position <= position:
            counter = self.page.locator(".controls output")
            expect(counter).not_to_have_text(counter.inner_text())
        self.click("Pause")
        expect(self.button("Play")).to_have_class("primary")

    def errors(self):
        return self.page.locator(".notice.error").all_inner_texts()

    def close(self):
        self.context.close()
