"""A model as a Python module that needs only NumPy."""

from core.data.named_columns import default_names, unlike
from core.model.formula.code import Code, c_call
from core.model.model import Model

_MODULE = '''\
"""A {kind} from PNN Workbench.

{guard}
"""

import numpy as np

TARGET = {target!r}
# Each input: its name, its position in the fitted table, and its lowest and highest value there.
_INPUTS = [{inputs}
]
_WIDTH = {width}
INPUTS = [name for name, *_ in _INPUTS]


def predict(X):
    """TARGET for each row of X.

    A data frame's columns are matched by name. An array has the fitted table's columns, or INPUTS.
    """
    X = _inputs(X)
{body}
    return np.full(len(X), {result})


def in_range(X):
    """For each row of X, whether every input lies within the range of the training data."""
    X = _inputs(X)
    lows, highs = [low for *_, low, _ in _INPUTS], [high for *_, high in _INPUTS]
    return ((lows <= X) & (X <= highs)).all(axis=1)


def _inputs(X):
    columns = list(getattr(X, "columns", ())){from_x0}
    found = [_places(name, position, columns) for name, position, *_ in _INPUTS]
    lacking = [name for name, places in zip(INPUTS, found) if len(places) != 1]
    if columns and not lacking:
        values = [np.asarray(X[columns[at]], dtype=float).reshape(len(X), -1) for at, in found]
        ranks = [columns[:at].count(columns[at]) for at, in found]  # among columns of one name
        return np.array([v[:, n] for v, n in zip(values, ranks)]).reshape(len(found), len(X)).T
    if any(found){strict}:
        raise ValueError(f"X lacks the columns {{lacking}}, or has them twice")
    X = np.ma.asarray(X, dtype=float).filled(np.nan)
    if X.ndim == 1 and 1 in (len(INPUTS), _WIDTH):
        X = X[:, None]
    if X.ndim != 2 or X.shape[1] not in (len(INPUTS), _WIDTH):
        raise ValueError(f"X must have the shape (rows, {{_WIDTH}}), not {{X.shape}}")
    return X[:, [position for _, position, *_ in _INPUTS]] if X.shape[1] == _WIDTH else X


def _places(name, position, columns):
    def folded(text):
        return "".join(str(text).casefold().split())

    if len(columns) == _WIDTH and str(columns[position]) == name:
        return [position]
    exact = [at for at, column in enumerate(columns) if str(column) == name]
    if exact or name in {alike!r}:
        return exact
    return [at for at, column in enumerate(columns) if folded(column) == folded(name)]
'''
_NAMED_COLUMNS = " or any(isinstance(column, str) for column in columns)"
_FROM_X0 = """
    if columns == [f"x{at}" for at in range(_WIDTH)]:  # scikit-learn's names count from 0
        columns = []"""


def source(model: Model) -> str:
    ranges = model.input_ranges()
    names, used = [str(name) for name in model.names], list(ranges)
    unnamed = tuple(names) == default_names(len(names))
    code = Code(
        model,
        lambda at: f"X[:, {used.index(at)}]",
        "np.clip({}, {}, {})",
        "{} ** {}",
        lambda function, value: f"np.{c_call(function, value)}",
    )
    body = (
        f"    {step.name} = {code.step(step)}"
        + ("" if step.column is None else f"  # {names[step.column]!r}")
        for step in model.steps
    )
    return _MODULE.format(
        kind=model.kind,
        guard=model.guard_note,
        target=str(model.target),
        inputs="".join(f"\n    {(names[at], at, *ranges[at])!r}," for at in used),
        width=len(names),
        strict=_NAMED_COLUMNS * (not unnamed),
        from_x0=_FROM_X0 * unnamed,
        alike=sorted({names[at] for at in used} - unlike(names)),
        body="\n".join(body),
        result=code.result(),
    )
