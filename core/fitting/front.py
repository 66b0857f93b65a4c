"""Front: of the networks that a search has met, those with the least error for their size."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import log

import numpy as np

from core.data.dataset import Dataset
from core.fitting.budget import Budget
from core.fitting.extrapolation import is_law
from core.fitting.law import Law
from core.fitting.network import Network
from core.fitting.prune import pruned
from core.fitting.refine import EXACT, refine
from core.fitting.rows import Rows, categories_of, spaced, stratified
from core.fitting.scores import clearly_lower, r_squared
from core.model.expression import Sum
from core.model.formula import Formula, readable
from core.model.guard import bounds_of
from core.model.model import Model

MOST_SCORED_ROWS = 20_000  # of each part
TOLERANCE = 0.01  # A smaller model is preferred if its error is larger by less than this share.
_PRUNING_ROWS = 1_000
_SIZE_RATIO = 1.1  # Sizes closer than this share one place on the front.
_CLEAR_WIN = 2.5  # standard errors: a high bar, since the best of many models may be lucky
_RARE_LOSS = 2.0  # A model with so many times the error on the rare levels' rows has lost one.


@dataclass(frozen=True, eq=False)
class Entry:
    """A model with its mean squared errors on the standardised target, which cannot underflow."""

    model: Model
    train_error: float
    validation_error: float
    validation_r2: float

    @cached_property
    def formula(self) -> Formula:
        return readable(self.model)

    @property
    def n_weights(self) -> int:
        """The constants that its formula prints."""
        return self.formula.n_weights

    @property
    def train_mse(self) -> float:
        """In the target's units squared, as is `validation_mse`."""
        return self.train_error * self.model.y_transform.scale**2

    @property
    def validation_mse(self) -> float:
        return self.validation_error * self.model.y_transform.scale**2


class Candidates:
    """Of each size, the network that fits `rows` best. `rare` numbers the rare levels' rows."""

    def __init__(self, data: Dataset, rows: Rows, rare: np.ndarray, guard: bool) -> None:
        self._data, self._rows, self._guard = data, rows, guard
        self._kept: dict[int, tuple[float, Network]] = {}
        self._evolved: list[Network] = []
        self._formula: Model | None = None
        self._other_formulas: list[Sum] = []
        self._validated = len(data.validation) > 0
        train = spaced(data.train, MOST_SCORED_ROWS)
        held = spaced(data.validation, MOST_SCORED_ROWS) if self._validated else train
        self._train, self._held, self._rare = ((data.X[n], data.y[n]) for n in (train, held, rare))
        self._weights = data.weights_of(train), data.weights_of(held)
        self._categories = categories_of(data)
        self._mean = self._entry(Network.constant(0))

    def add(self, network: Network) -> None:
        mse = self._rows.mse(network.values(self._rows.columns)[0])
        place = int(log(network.n_weights, _SIZE_RATIO))
        if place and mse < self._kept.get(place, (np.inf,))[0]:
            self._kept[place] = mse, network

    def keep(self, network: Network) -> None:
        """Keep `network` even if another of its size fits better; validation will choose."""
        self._evolved.append(network)

    def offer(self, preferred: Model | None, others: list[Sum]) -> None:
        """Closed formulas: one to prefer to the search's network, and `others` for the front."""
        self._formula, self._other_formulas = preferred, others

    def front(
        self, chosen: Network, law: Law | None, budget: Budget
    ) -> tuple[tuple[Entry, ...], int]:
        """The front, as full as time allows, and the place on it of the model to recommend.

        That is the search's `chosen`, unless the validation rows prefer a smaller model or
        clearly prefer a larger. `law` is the same function, if it was found as one.
        """
        preferred = self._entry(chosen, law)
        if not preferred.train_error < self._mean.train_error:
            preferred = self._mean
        entries = [self._mean, preferred]
        if self._formula:
            entries.append(preferred := self._scored(self._formula))
        for expression in self._other_formulas:
            if budget.left > 0 and expression.columns and expression.n_weights > 1:
                model = Model.from_expression(expression, self._data, self._guard)
                entries.append(self._scored(model))
        if self._kept and budget.left > 0:
            self._add_pruned(self._kept[min(self._kept)][1], budget)
            self._add_pruned(chosen, budget)
        others = [network for _, (_, network) in sorted(self._kept.items())]
        cost = 0.0
        for network in self._evolved + _coarse_to_fine(others):
            if (left := budget.left) < 2 * cost:
                break
            entries.append(self._entry(network))
            _ = entries[-1].formula  # It takes time too.
            cost = max(cost, left - budget.left) if left < np.inf else 0.0
        if not self._validated or preferred.train_error < EXACT:
            simpler = [
                entry
                for entry in entries
                if (entry.n_weights < preferred.n_weights or entry is self._mean)
                and entry.validation_error > preferred.validation_error
            ]
            front = _undominated([*simpler, preferred])
            return front, len(front) - 1
        front = _undominated([entry for entry in entries if self._is_eligible(entry, preferred)])
        if self._clearly_beats(front[-1], preferred):
            preferred = front[-1]
        best = [entry for entry in front if entry.n_weights <= preferred.n_weights][-1]
        enough = (1 + TOLERANCE) * best.validation_error
        return front, next(at for at, entry in enumerate(front) if entry.validation_error <= enough)

    def _is_eligible(self, entry: Entry, preferred: Entry) -> bool:
        """A model that gives up a law or a rare level must win clearly on the validation rows."""
        competes = entry is not preferred and entry.n_weights <= preferred.n_weights
        if not competes or entry.validation_error > (1 + TOLERANCE) * preferred.validation_error:
            return True
        loses = preferred.model.law and entry is not self._mean
        if len(self._rare[1]):
            own, other = (e.model.squared_errors(*self._rare).mean() for e in (entry, preferred))
            loses |= own > _RARE_LOSS * other
        return not loses or self._clearly_beats(entry, preferred)

    def _clearly_beats(self, entry: Entry, preferred: Entry) -> bool:
        own, other = (e.model.squared_errors(*self._held) for e in (entry, preferred))
        weights = 1 if self._weights[1] is None else self._weights[1]
        return clearly_lower(weights * own, weights * other, _CLEAR_WIN)

    def _add_pruned(self, network: Network, budget: Budget) -> None:
        """Ever smaller versions of `network`, in up to a third of the time left."""
        rows = self._rows[
            stratified(self._rows.columns.T, np.arange(len(self._rows)), _PRUNING_ROWS)
        ]
        reserve, refined = budget.left * 2 / 3, refine(network, rows, 0)
        while budget.left >= reserve and (smaller := pruned(refined, refined.mse)):
            refined = refine(smaller.network, rows, 1)
            self.add(refined.network)

    def _entry(self, network: Network, law: Law | None = None) -> Entry:
        model = self._model(network)
        if is_law(network, self._rows, law):
            # A large table's sample may lack the far rows on which it fails.
            unclipped = replace(model, law=True)
            if (
                unclipped.squared_errors(*self._train).mean()
                <= model.squared_errors(*self._train).mean()
            ):
                model = unclipped
        return self._scored(model)

    def _scored(self, model: Model) -> Entry:
        model = replace(model, categories=self._categories)
        train = held = float(np.average(model.squared_errors(*self._train), 0, self._weights[0]))
        if self._validated:
            held = float(np.average(model.squared_errors(*self._held), 0, self._weights[1]))
        r2 = r_squared(held, self._held[1] / model.y_transform.scale, self._weights[1])
        return Entry(model, train, held, r2)

    def _model(self, network: Network) -> Model:
        """If it blows up on training rows outside the sample, those must not widen its guard."""
        tree, weights = network.in_table_form()
        model = Model.from_weights(tree, weights, self._data, self._guard)
        y = self._data.part("train")[1]
        span = model.y_transform.apply(np.array([y.min(), y.max()]))
        if np.abs(model.network.bounds[0] - span).max() <= np.ptp(span):
            return model
        values = Network.of(model).values(self._rows.columns)
        in_range = self._rows.in_range(values[0])
        if not in_range.any():
            return model
        return replace(model, body=replace(model.network, bounds=bounds_of(values[:, in_range])))


def _coarse_to_fine(networks: list[Network]) -> list[Network]:
    """In an order whose every beginning spans the sizes."""
    return [networks[at] for at in sorted(range(len(networks)), key=lambda at: f"{at:06b}"[::-1])]


def _undominated(entries: list[Entry]) -> tuple[Entry, ...]:
    front: list[Entry] = []
    finite = (entry for entry in entries if np.isfinite(entry.validation_error))

    def order(entry: Entry) -> tuple[int, bool, float]:
        """The mean stays first, even if a formula prints no more constants."""
        return entry.n_weights, bool(entry.model.input_ranges()), entry.validation_error

    for entry in sorted(finite, key=order):
        if not front or entry.validation_error < front[-1].validation_error:
            front.append(entry)
    return tuple(front)
