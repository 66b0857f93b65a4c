"""A report's file, which carries a checksum, so that a command can tell if it was edited."""

import zlib
from collections.abc import Sequence

from core.export.document import Block, document, read_data

KIND = "pnn-workbench report"


def signed_document(title: str, blocks: Sequence[Block]) -> str:
    return document(title, blocks, _signature(document(title, blocks, {})))


def is_unedited(html: str) -> bool:
    return bool(read_data(html) == _signature(html))


def _signature(html: str) -> dict[str, str | int]:
    shown, _, data = html.rpartition("<script")
    return {"kind": KIND, "checksum": zlib.crc32((shown + data.partition("</script>")[2]).encode())}
