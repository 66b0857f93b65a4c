import numpy as np
import pytest

from core import Dataset, Settings, Tree
from core.data.transform import standardising
from core.evolve.evaluator import Evaluator
from core.fitting.parts import call, fixed, total
from core.fitting.parts import fitted as fitted_term
from core.model.closed_form import ClosedForm
from core.model.derived import DerivedInput, DerivedNetwork
from core.model.expression import Power
from core.model.model import Model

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


@pytest.fixture(scope="session")
def derived():
    """A network of ln(age), a step in Temp, a ratio and Temp itself; and rows, some far outside."""
    X = np.random.default_rng(0).uniform([0, 1, 280, 0.5], [1, 90, 320, 2], (80, 4))
    data = Dataset.from_arrays(X, X[:, 1], names=["idle", "age", "Temp (K)", "t1"])
    step = call("tanh", fitted_term(0.086, total(fixed(1, 2), fitted_term(-301))))
    expressions = call("ln", fixed(1, 1)), step, total(fixed(1, 2, Power(3, -1)))
    inputs = [
        DerivedInput(ClosedForm.measured(e, X), standardising(e.values(X))) for e in expressions
    ]
    tree, weights = Tree.parse("p16(p16(x5,x6),p16(x3,x7))"), np.zeros((7, 6))
    weights[list(tree.nodes)] = np.random.default_rng(1).normal(0, 0.4, (3, 6))
    body = DerivedNetwork.measured(tree, weights, tuple(inputs), X, data.x_transform)
    return Model.on(data, body), np.vstack([X[:20], X[:10] * [1, 3, 1.1, 0.2]])
