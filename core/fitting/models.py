"""From a search's network to a Model of the table, with the guard's bounds."""

from dataclasses import replace
from functools import cached_property
from itertools import count

import numpy as np

from core.data.dataset import Dataset
from core.fitting.derived import DerivedInputs
from core.fitting.network import Network, tidied
from core.fitting.rows import Rows
from core.model.closed_form import ClosedForm
from core.model.derived import DerivedInput, DerivedNetwork
from core.model.guard import bounds_of
from core.model.model import Model


class Models:
    """`sample` holds training rows of `data`: all of them, unless the table is large."""

    def __init__(self, data: Dataset, sample: np.ndarray, guard: bool) -> None:
        self._data, self._sample, self._guard = data, sample, guard
        self._inputs: dict[int, DerivedInput] = {}

    def of(self, network: Network, rows: Rows) -> Model:
        """If it blows up on training rows outside `rows`, those must not widen its guard."""
        data = self._data
        if network.inputs.max() >= data.n_inputs:
            network = tidied(network)  # No derived input may be saved that nothing reads.
            if network.n_weights == 1:
                network = Network.constant(network.weights[0, 0])
        used = np.unique(network.inputs[network.inputs >= data.n_inputs]).tolist()
        if derived := rows.derived:  # Those that are printed by their numbers go first.
            used.sort(key=lambda column: -derived.constants[column])
        columns, places = [*range(data.n_inputs), *used], dict(zip(used, count(data.n_inputs)))
        inputs = np.array([places.get(at, at) for at in network.inputs.tolist()])
        tree, weights = Network(inputs, network.weights).in_table_form()
        if used and derived:
            own = tuple(self._input(derived, column) for column in used)
            body = DerivedNetwork.measured(tree, weights, own, self._spanning, data.x_transform)
            model = Model.on(data, body, self._guard)
        else:
            model = Model.from_weights(tree, weights, data, self._guard)
        y = data.part("train")[1]
        span = model.y_transform.apply(np.array([y.min(), y.max()]))
        if np.abs(model.network.bounds[0] - span).max() <= np.ptp(span):
            return model
        values = Network.of(model).values(rows.columns[columns])
        in_range = rows.in_range(values[0])
        if not in_range.any():
            return model
        guarded = replace(model.network, bounds=bounds_of(values[:, in_range]))
        return replace(model, body=replace(body, network=guarded) if used else guarded)

    @cached_property
    def _spanning(self) -> np.ndarray:
        """The sample, with the ends of each input's range. Deriving on all rows would be slow."""
        X = self._data.part("train")[0]
        if len(X) == len(self._sample):
            return X
        return np.vstack((self._sample, X[np.union1d(X.argmin(axis=0), X.argmax(axis=0))]))

    def _input(self, derived: DerivedInputs, column: int) -> DerivedInput:
        if column not in self._inputs:
            form = ClosedForm.measured(derived.expressions[column - derived.width], self._spanning)
            self._inputs[column] = DerivedInput(form, derived.transform.column(column))
        return self._inputs[column]
