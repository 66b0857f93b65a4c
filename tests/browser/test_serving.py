import socket
import sys
import time

import psutil
from playwright.sync_api import expect

from tests.browser.driving import Tab, serving
from workbench.lessons.files import catalogue

LESSON = """
title = "<i>Mine</i>"
question = "Does κ matter?"
do = "Move it."
look = "Sizes."
preset = "problem=curve&generation=2"
controls = ["kappa"]
"""
# Windows cannot fork, and macOS not safely once threads run.
WITHOUT_FORK = "import os, workbench.cli; os.fork = None; workbench.cli.main()"


def test_a_classroom_has_a_password_caps_and_the_lecturers_lessons(browser, tmp_path):
    (tmp_path / "mine.toml").write_text(LESSON, encoding="utf-8")
    flags = "--classroom", "--password", "open sesame", "--lessons", tmp_path
    with serving(*flags, command=(sys.executable, "-c", WITHOUT_FORK, "serve")) as server:
        tab = Tab(browser, server.url)
        tab.page.goto(f"{server.url}?population=5000&seed=3")
        for word in ("wrong", "open sesame"):
            expect(tab.page.locator("nav")).to_have_count(0)
            tab.page.locator("input[type=password]").fill(word)
            tab.page.keyboard.press("Enter")
            tab.page.wait_for_load_state()
        tab.ready().sees("population may be at most 1000")
        tab.click("Data and seed")
        expect(tab.page.get_by_role("textbox", name="Seed")).to_have_value("3")

        tab.go("Lessons")
        tab.sees("<i>Mine</i>")
        tab.click(f"Start lesson {len(catalogue()) + 1}")
        tab.sees("Does κ matter?")
        tab.at(2)
        expect(tab.page.get_by_role("slider", name="Crossover κ")).to_be_visible()
        expect(tab.page.get_by_role("slider", name="Mutation μ")).to_be_hidden()
        tab.click("Leave")
        expect(tab.page.get_by_role("slider", name="Mutation μ")).to_be_visible()
        tab.close()
        assert tab.faults == []


def test_panel_serves_the_folder_and_a_closed_tab_stops_its_run(browser):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = sys.executable, "-m", "panel", "serve", "workbench"
    with serving("--port", port, command=command) as server:
        tab = Tab(browser, f"http://127.0.0.1:{port}/")
        tab.page.goto(server.url)
        tab.ready().choose("Speed", "fastest")
        tab.play_past(3)
        tab.click("Play")
        expect(tab.button("Pause")).to_have_class("primary")
        tab.close()
        process, deadline = psutil.Process(server.pid), time.monotonic() + 30
        while process.cpu_percent(interval=1) > 5:
            assert time.monotonic() < deadline
        assert tab.faults == []


def test_panel_alone_also_refuses_a_name_that_it_was_not_given(browser):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = sys.executable, "-m", "panel", "serve", "workbench"
    # The browser itself takes every name under localhost for loopback.
    given = "--allow-websocket-origin", f"lab.localhost:{port}"
    with serving("--port", port, *given, command=command):
        page = browser.new_page()
        page.goto(f"http://other.localhost:{port}/workbench")
        expect(page.get_by_text("--allow-websocket-origin other.localhost")).to_be_visible()
        expect(page.locator("nav")).to_have_count(0)
        page.goto(f"http://lab.localhost:{port}/workbench")
        expect(page.locator("nav")).to_be_visible()
        page.close()
