"""A model as a Python module that needs only NumPy."""

from core.export.steps import expression, guard_note, in_target_units, steps
from core.model import Model

_MODULE = '''\
"""A polynomial network from PNN Workbench.

{guard}
"""

import numpy as np

TARGET = {target!r}
INPUTS = [
{inputs}
]


def predict(X):
    """TARGET for each row of X, whose columns are INPUTS: in that order, or by name."""
    columns = list(getattr(X, "columns", ()))
    if columns != INPUTS and set(columns) >= set(INPUTS):
        X = X[INPUTS]
    elif any(name != wanted and name in INPUTS for name, wanted in zip(columns, INPUTS)):
        raise ValueError(f"X lacks the columns {{[n for n in INPUTS if n not in columns]}}")
    X = np.asarray(X, dtype=float)
    if X.ndim == 1 and len(INPUTS) == 1:
        X = X[:, None]
    if X.ndim != 2 or X.shape[1] != len(INPUTS):
        raise ValueError(f"X must have the shape (rows, {{len(INPUTS)}}), not {{X.shape}}")
{body}
    return np.full(len(X), {result})
'''


def source(model: Model) -> str:
    program = steps(model)
    body = (
        f"    {step.name} = "
        + expression(model, step, "X[:, {}]".format, "np.clip({}, {}, {})")
        + ("" if step.column is None else f"  # {str(model.names[step.column])!r}")
        for step in program
    )
    return _MODULE.format(
        guard=guard_note(model),
        target=str(model.target),
        inputs="\n".join(f"    {str(name)!r}," for name in model.names),
        body="\n".join(body),
        result=in_target_units(model, program[-1].name),
    )
