"""The container of a saved run: a zip of one JSON manifest and .npy arrays, without pickle."""

import io
import json
import zipfile
from collections.abc import Mapping
from typing import Any, BinaryIO

import numpy as np
from numpy.lib import format as npy
from numpy.lib.recfunctions import repack_fields
from numpy.typing import DTypeLike

from core.support.refusal import Refusal

MANIFEST = "run.json"


def write(manifest: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> bytes:
    """The same content gives the same bytes: no dates, and no padding from memory."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(zipfile.ZipInfo(MANIFEST), json.dumps(manifest), zipfile.ZIP_DEFLATED)
        for name, array in arrays.items():
            entry = zipfile.ZipInfo(f"{name}.npy")
            if array.dtype.kind != "f":  # Measurements deflate slowly and hardly shrink.
                entry.compress_type = zipfile.ZIP_DEFLATED
            with archive.open(entry, "w", force_zip64=True) as file:
                packed = np.ascontiguousarray(repack_fields(array))
                npy.write_array(file, packed, version=(1, 0), allow_pickle=False)
    return buffer.getvalue()


class Archive:
    """Reads no more than the sizes that the zip declares, whose sum is `unpacked_bytes`."""

    def __init__(self, file: BinaryIO) -> None:
        self._zip = zipfile.ZipFile(file)
        self.names = set(self._zip.namelist())
        self.unpacked_bytes = sum(entry.file_size for entry in self._zip.infolist())

    def size(self, name: str) -> int:
        return self._zip.getinfo(name).file_size

    def manifest(self) -> Any:
        return json.loads(self.content(MANIFEST))

    def array(self, name: str, dtype: DTypeLike, *shape: int | None) -> np.ndarray:
        """A fresh array of this type and shape, in which None allows any length.

        Records are matched by field name, and a field that the file lacks is 0.
        """
        content, wanted = self.content(f"{name}.npy"), np.dtype(dtype)
        header = io.BytesIO(content)
        npy.read_magic(header)
        lengths, by_columns, found = npy.read_array_header_1_0(header)
        stored = np.frombuffer(content, found, offset=header.tell()).reshape(lengths)
        fits = len(shape) == stored.ndim and all(
            length in (None, has) for length, has in zip(shape, stored.shape, strict=True)
        )
        if by_columns or not fits:
            raise Refusal(f"{name} has the wrong shape")
        if wanted.names is None:
            return stored.astype(wanted, casting="equiv")
        if found.names is None:
            raise Refusal(f"{name} does not hold records")
        result = np.zeros(stored.shape, wanted)
        for field in found.names:
            result[field] = stored[field].astype(wanted[field], casting="equiv")
        return result

    def content(self, name: str) -> bytes:
        entry = self._zip.getinfo(name)
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise Refusal(f"{name} is packed by another method than deflate")
        with self._zip.open(entry) as file:
            return file.read(entry.file_size)
