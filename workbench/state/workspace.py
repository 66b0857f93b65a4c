"""All of one visitor's state, in parts that are made when they are first asked for."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cache
from typing import Any, ClassVar, TypeVar, get_type_hints

from workbench.state.actions import Actions
from workbench.state.controller import Controller
from workbench.state.options import Options
from workbench.state.tasks import Background

T = TypeVar("T")


class SavedPart(ABC):
    """A part whose work survives a reload, and goes into the saved file under `saved_as`."""

    saved_as: ClassVar[str]

    @abstractmethod
    def saved(self) -> Any:
        """JSON values, `Blob`s and `Source`s, or None. It is asked often, and compared with the
        last answer: so it must be quick, and give the same blobs while nothing changes."""

    @abstractmethod
    def load(self, saved: Any) -> None:
        """Take up what `saved` gave in any release. It may also be forged, or cut short."""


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
        self._unloaded: dict[str, Any] = {}

    def get(self, kind: type[T]) -> T:
        """The visitor's one instance of `kind`."""
        if kind not in self._parts:
            self._parts[kind] = part = self.build(kind)
            self._load(part)
        return self._parts[kind]

    def build(self, kind: type[T]) -> T:
        """A new instance of `kind`."""
        return kind(**{name: self.get(part) for name, part in _needs(kind.__init__).items()})

    def saved_parts(self) -> dict[str, Any]:
        parts = (part for part in self._parts.values() if isinstance(part, SavedPart))
        saved = self._unloaded | {part.saved_as: part.saved() for part in parts}
        return {name: value for name, value in saved.items() if value is not None}

    def load_parts(self, saved: dict[str, Any]) -> None:
        """A part that has yet to be made gets its share then."""
        self._unloaded |= saved
        for part in list(self._parts.values()):
            self._load(part)

    def _load(self, part: object) -> None:
        if isinstance(part, SavedPart) and part.saved_as in self._unloaded:
            try:
                part.load(self._unloaded.pop(part.saved_as))
            except Exception as error:  # Any value may be missing, or of any type.
                notice = f"The saved {part.saved_as} could not be opened: {error!s:.200}"
                self.actions.notify(notice, "warning")

    def close(self) -> None:
        self.actions.closed = True
        self.actions.commands.drop()
        self.actions.pause()
        self.background.cancel()


@cache
def _needs(constructor: Callable[..., None]) -> dict[str, type]:
    return {name: part for name, part in get_type_hints(constructor).items() if name != "return"}
