"""A real visit without a browser, driven through the messages that a browser would send."""

import json
from unittest.mock import Mock, patch
from urllib.parse import parse_qs, urlencode

from tests.workbench.settling import settle
from workbench.server import frames, visit
from workbench.state import options
from workbench.web.widget import Widget
from workbench.widgets import Buttons, Form


class Student:
    """With a `key`, their work is kept. `limits` are the server's options."""

    def __init__(self, query, key=None, reloaded=False, **limits):
        self._again = {"key": key, **limits}
        with (
            patch.object(frames, "Frames"),
            patch.object(visit, "WORKERS"),
            patch.object(options, "current", options.Options(**limits)),
        ):
            greeting = {"key": key, "reloaded": reloaded}
            self.visit = visit.Visit(None, Mock(), parse_qs(query), greeting)
        self.workspace = self.visit._workspace
        self.controller, self.actions = self.workspace.controller, self.workspace.actions
        self.rest()

    def rest(self):
        settle(self.workspace, self.visit._draw)
        while self.actions.player and self.actions.player.playing:
            self.actions.player.speed = "max"
            self.visit._draw()
        settle(self.workspace, self.visit._draw)

    def reloaded(self):
        return Student(urlencode(self.actions.address), reloaded=True, **self._again)

    def widgets(self, kind):
        parts = self.visit.shell.root.select(Widget)
        return [part for part in parts if kind in part.css_classes]

    def send(self, widget, message):
        if not widget.interrupt(message):
            self.visit._act(lambda: widget.receive(message))
        self.rest()

    def click(self, label):
        (row,) = (w for w in self.visit.shell.root.select(Buttons) if label in w.state["labels"])
        self.send(row, label)

    def order(self, name, value=None):
        self.send(self.widgets("transport")[0], {"name": name, "value": value})

    def set(self, name, value):
        assert name in self.controls
        (form,) = (form for form in self._forms() if name in form.values)
        self.send(form, {"name": name, "value": value, "held": False})

    def commit(self, reply):
        self.send(self.widgets("question")[0], reply)

    def go(self, page):
        self.send(self.widgets("header")[0], page)

    def _forms(self):
        return self.visit.shell._sidebar.select(Form)

    @property
    def controls(self):
        allowed = ((form, form.state["only"]) for form in self._forms())
        return {n for form, only in allowed for n in form.values if only is None or n in only}

    @property
    def cards(self):
        return [heading.state["title"].partition(":")[0] for heading in self.widgets("heading")]

    @property
    def received(self):
        """All the text that the browser has."""
        states = [widget.state for widget in self.widgets("widget")]
        return json.dumps(states, default=lambda _: None, ensure_ascii=False)

    @property
    def notices(self):
        return [text for _, text, _ in self.actions.notices]
