"""The file that Save gives: the run on show, as `Run.load` reads it, with the rest beside it."""

import io
import json
import zipfile
from collections.abc import Mapping, Sequence
from urllib.parse import parse_qs, urlencode

from core.evolve import run_file
from core.evolve.run import Run
from core.support.archive import Archive
from core.support.refusal import Refusal
from workbench.state.options import Options
from workbench.state.work.snapshot import Loaded, Snapshot, decoded, origin, source_of
from workbench.state.workspace import Workspace

SUFFIX, MANIFEST = ".pnn", "work.json"


def save(workspace: Workspace) -> bytes:
    controller = workspace.controller
    controller.run.notes |= origin(controller.source)
    manifest, blobs = Snapshot.of(workspace).encoded(beside_run=True)
    manifest["address"] = urlencode(workspace.actions.address)
    file = io.BytesIO(controller.run.to_bytes())
    with zipfile.ZipFile(file, "a") as archive:
        archive.writestr(zipfile.ZipInfo(MANIFEST), json.dumps(manifest), zipfile.ZIP_DEFLATED)
        for name, blob in blobs.items():
            archive.writestr(zipfile.ZipInfo(f"work/{name}"), blob.make())
    return file.getvalue()


def read(content: bytes, options: Options) -> tuple[Loaded, Mapping[str, Sequence[str]]]:
    """The work, and the query of the address that it was saved at."""
    run = Run.read(io.BytesIO(content), options.saved_run_mb * 10**6, options.cache_mb)
    options.table.check_shape(len(run.data.y), run.data.n_inputs, "The saved run's table")
    archive = Archive(io.BytesIO(content))
    if MANIFEST not in archive.names:
        source = source_of(run.data, run.notes)
        if source.data is not run.data:
            run = Run.read(io.BytesIO(content), cache_mb=options.cache_mb, data=source.data)
        return Loaded(run, source, 1, "", run.generation), {}
    try:
        if archive.size(MANIFEST) > run_file.MOST_MANIFEST_BYTES:
            raise ValueError(f"{MANIFEST} is too large")
        manifest = json.loads(archive.content(MANIFEST))
        address = parse_qs(manifest["address"])
    except Exception as error:
        raise Refusal(f"this saved work is damaged: {error!s:.200}") from error
    return decoded(manifest, lambda name: archive.content(f"work/{name}"), options, run), address
