"""The large parts of saved work, which are made once and stored once."""

import io
import secrets
from collections.abc import Callable, Mapping

import numpy as np

from core.support import archive
from core.support.archive import Archive
from core.support.refusal import Refusal


class Blob:
    """Bytes that never change. `make` runs on a worker thread, whenever they are wanted."""

    def __init__(self, make: Callable[[], bytes], name: str = "") -> None:
        self.make, self.name = make, name or secrets.token_hex(8)

    @classmethod
    def of(cls, content: bytes, name: str = "") -> "Blob":
        return cls(lambda: content, name)

    @classmethod
    def of_arrays(cls, arrays: Mapping[str, np.ndarray]) -> "Blob":
        return cls(lambda: archive.write({}, arrays))

    @staticmethod
    def checked(saved: object) -> "Blob":
        if not isinstance(saved, Blob):
            raise Refusal("a file is missing")
        return saved

    def arrays(self, most_bytes: int) -> Archive:
        """What `of_arrays` was given. It may come from anyone's file."""
        source = Archive(io.BytesIO(self.make()))
        if source.unpacked_bytes > most_bytes:
            raise Refusal("a part of the saved work is over this server's limit")
        return source
