"""A place to drop or choose a file. It comes in pieces, so no message nears the socket's limit."""

from base64 import b64decode
from collections.abc import Callable
from typing import Any

from core.support.refusal import Refusal
from workbench.web.widget import Widget

PIECE = 2**20


class Upload(Widget):
    """Calls `on_file(name, content)`. A file over `most_bytes` is refused before it is sent."""

    def __init__(
        self, label: str, accept: str, most_bytes: int, on_file: Callable[[str, bytes], object]
    ) -> None:
        super().__init__("upload", label=label, accept=accept, piece=PIECE)
        self._most_bytes, self._on_file = most_bytes, on_file
        self._content = bytearray()

    def receive(self, message: Any) -> None:
        name, size = str(message["name"]), int(message["size"])
        if message["offset"] == 0:
            self._content = bytearray()
        self._content += b64decode(message["piece"])
        too_large = max(size, len(self._content)) > self._most_bytes
        ended = too_large or len(self._content) >= size
        self.tell({"next": None if ended else len(self._content)})
        if ended:
            content, self._content = bytes(self._content), bytearray()
            if too_large:
                raise Refusal(
                    f"{name} has {size / 1e6:,.1f} MB; the limit is {self._most_bytes / 1e6:,g} MB."
                )
            self._on_file(name, content)
