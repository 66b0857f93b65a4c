"""What a finished sweep shows, in numbers and in words."""

from dataclasses import dataclass

import numpy as np

from core.evolve.settings import Settings
from core.tuning.statistics import Difference, Ranking, agreement, paired_difference, rank, typical
from core.tuning.sweep import Cell, Results, Sweep

ARMS = {"recommended": "Best cell", "current": "Starting", "random": "Random search"}


@dataclass(frozen=True, eq=False)
class Findings:
    sweep: Sweep
    cells: list[Cell]
    ranking: Ranking
    fresh: dict[str, list[float]]  # the errors of the `ARMS` on fresh seeds
    against: dict[str, Difference]  # the best cell against "current" and "random"
    agreement: float | None

    @classmethod
    def of(cls, sweep: Sweep, results: Results) -> "Findings":
        cells = sweep.cells(results)
        arms = sweep.confirmation(results)
        fresh = {name: [results[trial].error for trial in arm] for name, arm in arms.items()}
        best = fresh["recommended"]
        against = {name: paired_difference(best, fresh[name]) for name in ("current", "random")}
        lengths = np.array([cell.correlation_length for cell in cells], float)
        ranking = rank(np.array([cell.errors for cell in cells]))
        errors = [cell.error for cell in cells]
        return cls(sweep, cells, ranking, fresh, against, agreement(lengths, errors))

    @property
    def best(self) -> Cell:
        return self.cells[self.ranking.best]

    @property
    def makes_a_difference(self) -> bool:
        """Whether μ and κ mattered, in the map or on the fresh seeds."""
        return not self.ranking.tied.all() or _is_clear(self.against["current"])

    @property
    def switch(self) -> bool:
        """Only the fresh seeds decide this, since selection biases the map's best cell."""
        return _is_clear(found := self.against["current"]) and found.ratio < 1

    @property
    def recommended(self) -> tuple[float, float]:
        """μ and κ: the best cell's if it is worth switching to, or else the starting ones."""
        chosen = self.best if self.switch else self.sweep.settings
        return chosen.mu, chosen.kappa

    @property
    def recommendation(self) -> str:
        """The one sentence that gives advice; the others only give evidence."""
        best, start, found = _named(self.best), _named(self.sweep.settings), self.against["current"]
        fresh = f"on {self.sweep.fresh_seeds} fresh seeds"
        if self.switch:
            gain = _gain(found.ratio)
            return f"Switch to {best}: {fresh} it has about {gain} less error than {start}."
        if len(self.cells) > 1 and self.sweep.seeds > 1 and not self.makes_a_difference:
            return f"It makes no difference here that these runs can show: keep {start}."
        if best == start:
            return f"Keep {start}: no cell did better."
        return f"Keep {start}: {fresh} the map's best cell {_standing(found)} it."

    @property
    def verdict(self) -> str:
        """What the map alone shows."""
        best, others = _named(self.best), len(self.cells) - 1
        if not others:
            return f"The map has only the cell {best}: add values to compare."
        if self.sweep.seeds == 1:
            return f"{best} came first, but one seed cannot tell that from luck."
        blind = ""
        if (ratio := self.ranking.resolution or 1) >= 1.01:
            gap = f"{ratio - 1:.0%}" if ratio < 1.5 else f"a factor of {ratio:.1f}"
            blind = f" On {self.sweep.seeds} seeds, errors within about {gap} look alike."
        if self.ranking.tied.all():
            return f"{best} came first in the map, too narrowly to rule out luck there.{blind}"
        if tied := int(self.ranking.tied.sum()) - 1:
            return f"{best} came first; {tied} of the {others} other cells may be as good.{blind}"
        return f"{best} came first, clearly ahead of every other cell."

    @property
    def confirmation(self) -> list[str]:
        return [
            f"On {self.sweep.fresh_seeds} fresh seeds its error is "
            f"{typical(self.fresh['recommended']):.3g}, against {self.best.error:.3g} in the map.",
            f"It {_standing(self.against['random'])} random search on the same budget.",
        ]

    @property
    def prediction(self) -> str:
        rho = self.agreement
        if rho is None:
            return "Too few cells differ to say how well autocorrelation predicted the ranking."
        if rho >= 0.3:
            how = f"predicted the ranking {'well' if rho >= 0.7 else 'roughly'}"
        elif rho > -0.3:
            how = "did not predict the ranking"
        else:
            how = "pointed the wrong way, as smoother walks went with larger errors"
        noise = " That ranking may itself be luck." if self.ranking.tied.all() else ""
        spelt = f"{rho:.2f}".replace("-", "−")
        return f"Autocorrelation {how} (Spearman's ρ = {spelt}, length with low error).{noise}"

    @property
    def sentences(self) -> list[str]:
        return [self.recommendation, self.verdict, *self.confirmation, self.prediction]


def _named(settings: Cell | Settings) -> str:
    return f"μ = {settings.mu:g}, κ = {settings.kappa:g}"


def _gain(ratio: float) -> str:
    return f"{1 - ratio:.0%}" if ratio > 0.4 else f"{1 / ratio:,.0f} times"


def _is_clear(found: Difference) -> bool:
    """Runs that all reach one optimum can differ reliably, in digits that do not matter."""
    return found.significant and abs(found.ratio - 1) >= 0.01


def _standing(found: Difference) -> str:
    if _is_clear(found):
        return "beats" if found.ratio < 1 else "loses to"
    return "is within 1% of" if found.significant else "cannot be told from"
