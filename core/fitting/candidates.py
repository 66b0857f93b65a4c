"""The networks that a search has met, and the front of models made from them."""

from dataclasses import replace
from math import log

import numpy as np

from core.dataset import Dataset
from core.fitting.budget import Budget
from core.fitting.front import Entry
from core.fitting.network import Network, bounds_of
from core.fitting.prune import pruned
from core.fitting.refine import EXACT, refine
from core.fitting.rows import Rows, spaced
from core.fitting.scores import clearly_lower, r_squared
from core.model import Model

MOST_SCORED_ROWS = 20_000  # of each part
TOLERANCE = 0.01  # A smaller model is preferred if its error is larger by less than this share.
_PRUNING_ROWS = 1_000
_SIZE_RATIO = 1.1  # Sizes closer than this share one place on the front.
_OVERRULING = 2.5  # standard errors: many, since the rival is the luckiest of many


class Candidates:
    """Of each size, the network that fits `rows` best."""

    def __init__(self, data: Dataset, rows: Rows, guard: bool) -> None:
        self._data, self._rows, self._guard = data, rows, guard
        self._kept: dict[int, tuple[float, Network]] = {}
        self._evolved: list[Network] = []
        self._validated = len(data.validation) > 0
        train = spaced(data.train, MOST_SCORED_ROWS)
        held = spaced(data.validation, MOST_SCORED_ROWS) if self._validated else train
        self._train, self._held = ((data.X[part], data.y[part]) for part in (train, held))
        self._mean = self._entry(Network.constant(0))

    def add(self, network: Network) -> None:
        mse = self._rows.mse(network.values(self._rows.columns)[0])
        place = int(log(network.n_weights, _SIZE_RATIO))
        if place and mse < self._kept.get(place, (np.inf,))[0]:
            self._kept[place] = mse, network

    def keep(self, network: Network) -> None:
        """Let `network` stand beside those that fit better, for validation to choose between."""
        self._evolved.append(network)

    def front(self, chosen: Network, budget: Budget) -> tuple[tuple[Entry, ...], int]:
        """The front, as full as time allows, and the place on it of the model to recommend.

        That is the search's `chosen`, unless the validation rows prefer a smaller model or
        clearly prefer a larger.
        """
        favourite = self._entry(chosen)
        if not favourite.train_mse < self._mean.train_mse:
            favourite = self._mean
        entries = [self._mean, favourite]
        if self._kept and budget.left > 0:
            self._add_pruned(self._kept[min(self._kept)][1], budget)
            self._add_pruned(chosen, budget)
        others = [network for _, (_, network) in sorted(self._kept.items())]
        cost = 0.0
        for network in self._evolved + _coarse_to_fine(others):
            if (left := budget.left) < 2 * cost:
                break
            entries.append(self._entry(network))
            cost = max(cost, left - budget.left) if left < np.inf else 0.0
        if not self._validated or favourite.train_mse < EXACT * self._data.scaling.y_scale**2:
            simpler = [
                entry
                for entry in entries
                if entry.n_weights < favourite.n_weights
                and entry.validation_mse > favourite.validation_mse
            ]
            front = _undominated([*simpler, favourite])
            return front, len(front) - 1
        front = _undominated(entries)
        if clearly_lower(self._losses(front[-1]), self._losses(favourite), _OVERRULING):
            favourite = front[-1]
        best = [entry for entry in front if entry.n_weights <= favourite.n_weights][-1]
        enough = (1 + TOLERANCE) * best.validation_mse
        return front, next(at for at, entry in enumerate(front) if entry.validation_mse <= enough)

    def _add_pruned(self, network: Network, budget: Budget) -> None:
        """Ever smaller versions of `network`, in up to a third of the time left."""
        rows = self._rows[spaced(np.arange(len(self._rows)), _PRUNING_ROWS)]
        kept_back, refined = budget.left * 2 / 3, refine(network, rows, 0)
        while budget.left >= kept_back and (smaller := pruned(refined, refined.mse)):
            refined = refine(smaller.network, rows, 1)
            self.add(refined.network)

    def _losses(self, entry: Entry) -> np.ndarray:
        X, y = self._held
        return ((entry.model.predict(X) - y) / self._data.scaling.y_scale) ** 2

    def _entry(self, network: Network) -> Entry:
        model = self._model(network)
        train = held = _mse(model, *self._train)
        if self._validated:
            held = _mse(model, *self._held)
        return Entry(model, train, held, r_squared(held, self._held[1]))

    def _model(self, network: Network) -> Model:
        """Training rows that it was not fitted to and runs wild on must not widen its guard."""
        tree, weights = network.in_table_form()
        model = Model.from_weights(tree, weights, self._data, self._guard)
        scaling, y = self._data.scaling, self._data.part("train")[1]
        span = (np.array([y.min(), y.max()]) - scaling.y_mean) / scaling.y_scale
        if np.abs(model.bounds[0] - span).max() <= np.ptp(span):
            return model
        values = Network.of(model).values(self._rows.columns)
        tame = self._rows.tame(values[0])
        return replace(model, bounds=bounds_of(values[:, tame])) if tame.any() else model


def _mse(model: Model, X: np.ndarray, y: np.ndarray) -> float:
    return float(np.mean((model.predict(X) - y) ** 2))


def _coarse_to_fine(networks: list[Network]) -> list[Network]:
    """In an order whose every beginning spans the sizes."""
    return [networks[at] for at in sorted(range(len(networks)), key=lambda at: f"{at:06b}"[::-1])]


def _undominated(entries: list[Entry]) -> tuple[Entry, ...]:
    front: list[Entry] = []
    finite = (entry for entry in entries if np.isfinite(entry.validation_mse))
    for entry in sorted(finite, key=lambda entry: (entry.n_weights, entry.validation_mse)):
        if not front or entry.validation_mse < front[-1].validation_mse:
            front.append(entry)
    return tuple(front)
