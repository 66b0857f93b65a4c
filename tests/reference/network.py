"""Fitting and running a network with nothing but `numpy.linalg.lstsq`."""

import numpy as np

from tests.reference.trees import is_leaf, nest

ALL_TERMS = ["1", "a", "b", "ab", "aa", "bb"]
TABLE_2_1 = {
    1: "1 a b ab",
    2: "1 a b",
    3: "1 a ab",
    4: "1 a ab aa",
    5: "1 a bb",
    6: "1 a b aa",
    7: "1 a aa bb",
    8: "1 aa bb",
    9: "1 a b ab aa bb",
    10: "1 a b ab aa",
    11: "1 a ab aa bb",
    12: "1 ab aa bb",
    13: "1 a ab bb",
    14: "1 a b aa bb",
    15: "1 ab",
    16: "1 ab aa",
}


def design(polynomial, a, b):
    terms = TABLE_2_1[polynomial].split()
    return np.column_stack([a ** term.count("a") * b ** term.count("b") for term in terms])


def ridge_fit(H, y, ridge):
    """(HᵀH + λN·I)w = Hᵀy, the constant not penalised, as a taller least-squares problem."""
    penalty = np.sqrt(ridge * len(y)) * np.eye(H.shape[1])[1:]
    return np.linalg.lstsq(np.vstack([H, penalty]), np.r_[y, np.zeros(len(penalty))], 1e-9)[0]


def standardise(values, training):
    scale = training.std(axis=0)
    return (values - training.mean(axis=0)) / np.where(scale > 0, scale, 1)


class Network:
    """`weights` has a row for each locus; `predictions` are for the rows `new`."""

    def __init__(self, tree, X, y, ridge, new=None, guard=True):
        self._X, self._y, self._ridge = standardise(X, X), standardise(y, y), ridge
        self._new, self._guard = standardise(X if new is None else new, X), guard
        self.n_weights, self.touched = 0, np.zeros(len(self._new), bool)
        self.outputs, fresh, weights = self._fit(nest(tree))
        self.weights = np.array(weights)
        self.predictions = y.mean() + y.std() * fresh
        self.sse = np.sum((self.outputs - self._y) ** 2)

    def fitness(self, name):
        N, W, mse = len(self._y), self.n_weights, self.sse / len(self._y)
        return {
            "gcv": mse / (1 - W / N) ** 2 if W < N else np.inf,
            "mse": mse,
            "regularised": (self.sse + self._ridge * np.sum(self.weights**2)) / N,
            "mdl": N / 2 * np.log(mse) + W / 2 * np.log(N),
            "unbiased": self.sse / (N - W - 1) if N - W - 1 > 0 else np.inf,
        }[name]

    def _fit(self, part):
        weights = [np.zeros(6)]
        if is_leaf(part):
            old, new = self._X[:, -part - 1], self._new[:, -part - 1]
        else:
            (a, new_a, left), (b, new_b, right) = self._fit(part[1]), self._fit(part[2])
            w = ridge_fit(design(part[0], a, b), self._y, self._ridge)
            old, new = design(part[0], a, b) @ w, design(part[0], new_a, new_b) @ w
            weights[0][[ALL_TERMS.index(term) for term in TABLE_2_1[part[0]].split()]] = w
            weights += left + right
            self.n_weights += len(w)
        if self._guard:
            clipped = np.clip(new, old.min() - 0.1 * np.ptp(old), old.max() + 0.1 * np.ptp(old))
            self.touched |= clipped != new
            new = clipped
        return old, new, weights
