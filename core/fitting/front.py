"""Front: of the networks that a search has met, those with the least error for their size."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import log

import numpy as np

from core.data.dataset import Dataset
from core.fitting.budget import Budget
from core.fitting.derived import DerivedInputs
from core.fitting.extrapolation import is_law
from core.fitting.grow import LocalSearch
from core.fitting.law import Law
from core.fitting.models import Models
from core.fitting.network import Network
from core.fitting.prune import pruned
from core.fitting.refine import EXACT, refine
from core.fitting.rows import Rows, categories_of, spaced, stratified
from core.fitting.scores import clearly_lower, r_squared
from core.model.expression import Sum
from core.model.formula import Formula, readable
from core.model.model import Model

MOST_SCORED_ROWS = 20_000  # of each part
TOLERANCE = 0.01  # A smaller model is preferred if its error is larger by less than this share.
_PRUNING_ROWS, _GROWING_STEPS = 1_000, 10
_GROWING_CHARGE = 0.5  # Low, since these networks are there to take up sizes; validation judges.
_SIZE_RATIO = 1.1  # Sizes closer than this share one place on the front.
_STEP, _SLACK = 2.2, 2  # A size is at most so many times the one before, and so many more.
_FILLER = 4.0  # times the error of the model before it; a worse one is no use even in a gap
_CUTS = 8  # Pruning for the front cuts one weight in so many at once.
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
        self._rough: Sum | None = None  # a formula that is the last of the derived inputs
        self._evolved: list[Network] = []
        self._formula: Model | None = None
        self._other_formulas: list[Sum] = []
        self._validated = len(data.validation) > 0
        train = spaced(data.train, MOST_SCORED_ROWS)
        held = spaced(data.validation, MOST_SCORED_ROWS) if self._validated else train
        self._train, self._held, self._rare = ((data.X[n], data.y[n]) for n in (train, held, rare))
        self._weights = data.weights_of(train), data.weights_of(held)
        self._categories = categories_of(data)
        self._models = Models(data, self._train[0], guard)
        self._mean = self._entry(Network.constant(0))

    def extend(self, derived: DerivedInputs | None, ends_in_formula: bool = False) -> None:
        """Networks may read these too. If the last is a rough formula, some are grown on it."""
        self._rows = self._rows.extended(derived)
        self._rough = derived.expressions[-1] if derived and ends_in_formula else None

    def add(self, network: Network) -> None:
        mse = self._rows.mse(network.values(self._rows.columns)[0])
        place = int(log(self._rows.size_of(network), _SIZE_RATIO))
        # A line in the rough formula is only that formula again.
        least = 2 if self._rough and network.inputs.max() == len(self._rows.columns) - 1 else 1
        if network.n_weights > least and mse < self._kept.get(place, (np.inf,))[0]:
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
        entries += self._best_formulas(budget)
        if self._kept and budget.left > 0:
            if not preferred.model.law:
                self._add_grown(self._rows.size_of(chosen) / _STEP, budget)
            self._add_pruned(self._above_widest_gap(), budget)
            self._add_pruned(chosen, budget)
        others = [network for _, (_, network) in sorted(self._kept.items())]
        self._add_entries(entries, others, preferred.n_weights, budget)
        if not self._validated or preferred.train_error < EXACT:
            simpler = [
                entry
                for entry in entries
                if (entry.n_weights < preferred.n_weights or entry is self._mean)
                and entry.validation_error > preferred.validation_error
            ]
            front = _undominated([*simpler, preferred])
            return without_gaps(front, len(front) - 1, simpler)
        entries = [entry for entry in entries if self._is_eligible(entry, preferred)]
        front = _undominated(entries)
        if self._clearly_beats(front[-1], preferred):
            preferred = front[-1]
        best = [entry for entry in front if entry.n_weights <= preferred.n_weights][-1]
        enough = (1 + TOLERANCE) * best.validation_error
        pick = next(at for at, entry in enumerate(front) if entry.validation_error <= enough)
        return without_gaps(front, pick, entries)

    def _add_entries(
        self, entries: list[Entry], others: list[Network], chosen: int, budget: Budget
    ) -> None:
        """While there is time: the evolved networks, then always the one furthest in size from all
        entries. Beyond the `chosen` size, gaps matter less."""
        cost, evolved = 0.0, self._evolved.copy()
        while (evolved or others) and (left := budget.left) >= 2 * cost:
            own = np.array([*map(self._rows.size_of, others)])
            distances = np.abs(np.log(own[:, None] / [e.n_weights for e in entries])).min(axis=1)
            needs = distances * np.where(own < chosen, 1, 0.25)
            entries.append(self._entry(evolved.pop(0) if evolved else others.pop(needs.argmax())))
            _ = entries[-1].formula  # It takes time too.
            cost = max(cost / 2, left - budget.left) if left < np.inf else 0.0

    def _best_formulas(self, budget: Budget) -> list[Entry]:
        """One of each size, in up to a third of the time left."""
        best, reserve = dict[int, Entry](), budget.left * 2 / 3
        for expression in dict.fromkeys(filter(None, [self._rough, *self._other_formulas])):
            if budget.left >= reserve and expression.columns and (size := expression.n_weights) > 1:
                entry = self._scored(Model.from_expression(expression, self._data, self._guard))
                best[size] = min(best.get(size, entry), entry, key=_error)
        return list(best.values())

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

    @cached_property
    def _few_rows(self) -> Rows:
        rows = self._rows
        return rows[stratified(rows.plain.columns.T, np.arange(len(rows)), _PRUNING_ROWS)]

    def _above_widest_gap(self) -> Network:
        places = sorted(self._kept)
        lowest = log(_SLACK, _SIZE_RATIO)
        return self._kept[places[int(np.argmax(np.diff(places, prepend=lowest)))]][1]

    def _add_grown(self, most: float, budget: Budget) -> None:
        """A short formula often beats all networks of several times its size, but not its own."""
        if not self._rough:
            return
        rows, reserve = self._few_rows, budget.left * 3 / 4
        leaf = Network.leaf(len(rows.columns) - 1)
        start, random = Network.node([0, 1, 0, 0, 0, 0], leaf, leaf), np.random.default_rng(0)
        search = LocalSearch(
            start, rows, random, lambda: budget.left < reserve, charge=_GROWING_CHARGE
        )
        for _ in range(_GROWING_STEPS):
            if budget.left < reserve or rows.size_of(search.current.network) > most:
                return
            search.step()
            self.add(search.current.network)

    def _add_pruned(self, network: Network, budget: Budget) -> None:
        """Ever smaller versions of `network`, in up to a quarter of the time left."""
        rows, reserve = self._few_rows, budget.left * 3 / 4
        refined = refine(network, rows, 0)
        while budget.left >= reserve:
            cuts = 1 + refined.network.n_weights // _CUTS
            if not (smaller := pruned(refined, refined.mse, cuts=cuts)):
                return
            refined = refine(smaller.network, rows, 1)
            self.add(refined.network)

    def _entry(self, network: Network, law: Law | None = None) -> Entry:
        model = self._models.of(network, self._rows)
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


def is_gap(smaller: float, larger: int) -> bool:
    return larger > _STEP * smaller + _SLACK


def without_gaps(
    front: Sequence[Entry], pick: int, others: Sequence[Entry]
) -> tuple[tuple[Entry, ...], int]:
    """With the best of `others` in each gap below the pick, though a smaller model does better."""
    filled, upper = list(front), front[pick]
    at = 0
    while filled[at] is not upper:
        low, high = filled[at].n_weights, filled[at + 1].n_weights
        worst = min(_FILLER * min(map(_error, filled[: at + 1])), _error(front[0]))
        inside = [e for e in others if low < e.n_weights < high and _error(e) < worst]
        if is_gap(low, high) and inside:
            # One that leaves the fewest doublings on its two sides
            steps = {e: _steps(low, e.n_weights) + _steps(e.n_weights, high) for e in inside}
            filled.insert(at + 1, min(inside, key=lambda e: (steps[e], e.validation_error)))
        else:
            at += 1
    return tuple(filled), at


def _steps(smaller: float, larger: int) -> int:
    return 1 + (is_gap(smaller, larger) and _steps(_STEP * smaller + _SLACK, larger))


def _error(entry: Entry) -> float:
    return entry.validation_error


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
