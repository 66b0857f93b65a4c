import numpy as np
import pytest

from core import Dataset, Settings, Tree
from core.evolve.evaluator import Evaluator

AWKWARD = (
    "lambda",
    "N",
    "Temp (°C)",
    "rain_%",
    "<b>x</b>",
    "=1+1",
    "a",
    "a",
    "two\nlines\\",
    "*/ exit(1); /*",
    "'''\"\"\" {0} ??/",
    "z1",
    "\\input{x} $μ_Δ^2 & #~\x00",
)


def bushy(random, nodes, inputs):
    if not nodes:
        return [-1 - next(inputs)]
    left = random.integers(nodes)
    return [
        random.integers(1, 17),
        *bushy(random, left, inputs),
        *bushy(random, nodes - 1 - left, inputs),
    ]


@pytest.fixture(scope="session")
def fitted():
    def fit(tree, X, y, **names):
        tree = Tree.parse(tree) if isinstance(tree, str) else tree
        return Evaluator(Dataset.from_arrays(X, y, **names)).model(tree, Settings(ridge=0.0))

    return fit


@pytest.fixture(scope="session")
def awkward(fitted):
    """A tree of 63 on columns of very different units, and rows that partly lie far outside."""
    random = np.random.default_rng(0)
    Z = random.normal(size=(300, len(AWKWARD)))
    y = 50 + Z[:, 0] * Z[:, 1] + np.sin(Z).sum(axis=1)
    scale, shift = np.logspace(-7, 6, len(AWKWARD)), np.resize([0, 200, -3], len(AWKWARD))
    tree = Tree(bushy(random, 31, iter(np.arange(32) % len(AWKWARD))))
    model = fitted(tree, (Z + shift) * scale, y, names=AWKWARD, target='y */ "\n<i>')
    return model, (np.vstack([Z[:20], 3 * Z[:10]]) + shift) * scale
