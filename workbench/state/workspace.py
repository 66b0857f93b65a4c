"""All of one visitor's state, in parts that are made when they are first asked for."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, get_type_hints

from workbench.state.actions import Actions
from workbench.state.controller import Controller
from workbench.state.options import Options
from workbench.state.tasks import Background

T = TypeVar("T")


class Workspace:
    """A class names the parts that it needs by the types of its constructor's parameters.

    `on_command_end` and `on_job_end` are called from the worker's thread.
    """

    def __init__(
        self,
        options: Options | None = None,
        on_command_end: Callable[[], None] = lambda: None,
        on_job_end: Callable[[], None] = lambda: None,
    ) -> None:
        self.controller = Controller(options)
        self.actions = Actions(self.controller, on_command_end)
        self.background = Background(self.actions, on_job_end)
        parts = self.controller, self.controller.options, self.actions, self.background
        self._parts: dict[type, Any] = {type(part): part for part in parts}

    def get(self, kind: type[T]) -> T:
        """The visitor's one instance of `kind`."""
        if kind not in self._parts:
            self._parts[kind] = self.build(kind)
        return self._parts[kind]

    def build(self, kind: type[T]) -> T:
        """A new instance of `kind`."""
        return kind(**{name: self.get(part) for name, part in _needs(kind.__init__).items()})

    def close(self) -> None:
        self.actions.closed = True
        self.actions.commands.drop()
        self.actions.pause()
        self.background.cancel()


@cache
def _needs(constructor: Callable[..., None]) -> dict[str, type]:
    return {name: part for name, part in get_type_hints(constructor).items() if name != "return"}
