"""A visitor's run as a file, with where its data came from."""

from contextlib import suppress
from dataclasses import asdict
from io import BytesIO
from typing import TYPE_CHECKING

import numpy as np

from core.data.dataset import Dataset
from core.data.problems import ProblemChoice
from core.evolve.run import Run
from workbench.state.controller import Controller

if TYPE_CHECKING:
    from core.data.preparing.preparation import Prepared

SUFFIX = ".pnn"


def save(controller: Controller) -> bytes:
    run, choice, table = controller.run, controller.choice, controller.table
    if choice:
        run.notes["problem"] = asdict(choice)
    if table:
        run.notes["table"] = {"recipe": table.recipe.to_dict(), "notes": list(table.notes)}
    return run.to_bytes()


def load(controller: Controller, content: bytes) -> None:
    """A refused file leaves the controller as it was."""
    run = Run.read(
        BytesIO(content), controller.options.saved_run_mb * 10**6, controller.options.cache_mb
    )
    controller.options.table.check_shape(
        len(run.data.y), run.data.n_inputs, "The saved run's table"
    )
    controller.adopt(run, _choice(run), _table(run))


def _choice(run: Run) -> ProblemChoice | None:
    """Only if a link could repeat the run on it. Notes are free-form, so they may be anything."""
    with suppress(KeyError, TypeError, ValueError):
        choice = ProblemChoice(**run.notes["problem"])
        data = Dataset.builtin(choice)
        if all(np.array_equal(getattr(data, n), getattr(run.data, n)) for n in ("X", "y", "train")):
            return choice
    return None


def _table(run: Run) -> "Prepared | None":
    if "table" not in run.notes:
        return None
    from core.data.preparing.preparation import Prepared
    from core.data.preparing.recipe import Recipe

    with suppress(KeyError, TypeError, ValueError):
        recipe, notes = Recipe.from_dict(run.notes["table"]["recipe"]), run.notes["table"]["notes"]
        if recipe.names == run.data.names:
            return Prepared(
                run.data, recipe, np.arange(len(run.data.y)) + 1, tuple(map(str, notes))
            )
    return None
