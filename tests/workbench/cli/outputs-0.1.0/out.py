"""A polynomial network from PNN Workbench.

The guard is on: every input and node is clipped to its training range, widened by a tenth.
"""

import numpy as np

TARGET = 'λ'
INPUTS = [
    'a',
    'b',
]


def predict(X):
    """TARGET for each row of X, whose columns are INPUTS: in that order, or by name."""
    columns = list(getattr(X, "columns", ()))
    if columns != INPUTS and set(columns) >= set(INPUTS):
        X = X[INPUTS]
    elif any(name != wanted and name in INPUTS for name, wanted in zip(columns, INPUTS)):
        raise ValueError(f"X lacks the columns {[n for n in INPUTS if n not in columns]}")
    X = np.asarray(X, dtype=float)
    if X.ndim == 1 and len(INPUTS) == 1:
        X = X[:, None]
    if X.ndim != 2 or X.shape[1] != len(INPUTS):
        raise ValueError(f"X must have the shape (rows, {len(INPUTS)}), not {X.shape}")
    u1 = np.clip((X[:, 1] - 2.201393259212654) / 0.5588062803994721, -2.3385482647555498, 1.664777261084339)  # 'b'
    u2 = np.clip((X[:, 0] - 2.0062508288650913) / 0.5871326848288929, -2.037687948840175, 1.9604413894008144)  # 'a'
    z2 = np.clip(-0.6206635123387522 - 0.7349122726145947 * u2 + 0.6190086181102018 * u2 * u2, -1.1654863474661683, 2.7573452474571023)
    z1 = np.clip(0.22954462493891978 + 1.2793517737851974 * z2 - 0.2358477156704218 * z2 * z2, -1.3046447456236951, 2.241263492011361)
    z0 = np.clip(0.00714467256631048 + 0.9412852430316195 * z1 - 0.13035992581455702 * u1 + 0.2430154349365325 * z1 * u1, -1.7290256554739731, 2.654079231171581)
    return np.full(len(X), -0.786485882502566 + 1.4855972808744993 * z0)
