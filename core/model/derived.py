"""A network some of whose inputs are derived from the table's, such as ln x or a ratio."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.data.transform import Transform
from core.model.body import Step
from core.model.closed_form import ClosedForm
from core.model.network import NetworkBody
from core.model.tree import Tree


@dataclass(frozen=True, eq=False)
class DerivedInput:
    """A formula in the user's units, and what standardises its value."""

    form: ClosedForm
    transform: Transform[float]


@dataclass(frozen=True, eq=False)
class DerivedNetwork:
    """The `network` reads the table's `width` inputs, and after them the `derived` ones."""

    network: NetworkBody
    width: int
    derived: tuple[DerivedInput, ...]

    @classmethod
    def measured(
        cls,
        tree: Tree,
        weights: np.ndarray,
        derived: tuple[DerivedInput, ...],
        X: np.ndarray,
        transform: Transform[np.ndarray],
    ) -> "DerivedNetwork":
        """With the guard's bounds for the training rows `X`."""
        body = cls(NetworkBody(tree, weights, np.zeros((tree.size, 2))), X.shape[1], derived)
        columns, own, _ = body._leaves(X, transform, clip=False)
        network = NetworkBody.measured(body._compact[1].tree, weights, columns, own)
        return replace(body, network=replace(network, tree=tree))

    @property
    def n_weights(self) -> int:
        return self.network.n_weights + sum(d.form.expression.n_weights for d in self.derived)

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        """v is an input in its own units, and t a derived input or a part of one."""
        inputs: dict[tuple[int, float, float], Step] = {}
        parts, steps = list[Step](), list[Step]()
        for number, derived in enumerate(self.derived, 1):
            names: dict[str, str] = {}
            for step in derived.form.steps:
                if step.column is not None:
                    named = replace(step, name=f"v{len(inputs) + 1}")
                    names[step.name] = inputs.setdefault((step.column, *step.bounds), named).name
                    continue
                names[step.name] = f"t{number}" + f"_{step.node}" * bool(step.node)
                terms = tuple((w, tuple((names[f], n) for f, n in own)) for w, own in step.terms)
                parts.append(replace(step, name=names[step.name], terms=terms, node=-1))
        for step in self.network.steps:
            if step.column is not None and (at := step.column - self.width) >= 0:
                t = self.derived[at].transform
                terms = (-t.mean / t.scale, ()), (1 / t.scale, ((f"t{at + 1}", 1),))
                step = Step(step.name, step.bounds, None, terms, node=-1)
            steps.append(step)
        return *inputs.values(), *parts, *steps

    def extended(self, transform: Transform[np.ndarray]) -> Transform[np.ndarray]:
        """The table's `transform`, and then those of the derived inputs."""
        means, scales = np.array([(d.transform.mean, d.transform.scale) for d in self.derived]).T
        return Transform(np.append(transform.mean, means), np.append(transform.scale, scales))

    def evaluate(
        self, X: np.ndarray, transform: Transform[np.ndarray], clip: bool
    ) -> tuple[np.ndarray, np.ndarray]:
        """NaN for a row on which a derived input is undefined."""
        columns, own, clipped = self._leaves(X, transform, clip)
        outputs, more = self._compact[1].evaluate(columns, own, clip)
        outputs[np.isnan(columns).any(axis=1)] = np.nan
        return outputs, clipped | more

    @cached_property
    def _compact(self) -> tuple[list[int], NetworkBody]:
        """The columns that leaves read, and the network on those alone: a table may be wide."""
        genes = self.network.tree.genes
        read = sorted({-1 - gene for gene in genes if gene < 0})
        tree = Tree(tuple(gene if gene > 0 else -1 - read.index(-1 - gene) for gene in genes))
        return read, replace(self.network, tree=tree)

    def _leaves(
        self, X: np.ndarray, transform: Transform[np.ndarray], clip: bool
    ) -> tuple[np.ndarray, Transform[np.ndarray], np.ndarray]:
        """Rows × those columns; their transform; and the rows where deriving them clipped."""
        read, whole = self._compact[0], self.extended(transform)
        columns, clipped = np.empty((len(X), len(read))), np.zeros(len(X), np.bool_)
        for at, column in enumerate(read):
            if column < self.width:
                columns[:, at] = X[:, column]
            else:
                columns[:, at], touched = self.derived[column - self.width].form.computed(X, clip)
                clipped |= touched
        return columns, Transform(whole.mean[read], whole.scale[read]), clipped

    def faults(self, X: np.ndarray, clip: bool) -> Iterator[tuple[str, np.ndarray]]:
        """As for a closed form: each row is named once."""
        sound = np.ones(len(X), np.bool_)
        for derived in self.derived:
            for cause, rows in derived.form.faults(X, clip):
                if (rows := rows & sound).any():
                    sound &= ~rows
                    yield cause, rows
