"""What a finished sweep shows, in numbers and in words."""

from dataclasses import dataclass

import numpy as np

from core.tuning.statistics import Difference, Ranking, agreement, difference, rank, typical
from core.tuning.sweep import Cell, Results, Sweep

ARMS = {"recommended": "Recommended", "current": "Starting", "random": "Random search"}


@dataclass(frozen=True, eq=False)
class Findings:
    sweep: Sweep
    cells: list[Cell]
    ranking: Ranking
    fresh: dict[str, list[float]]  # the errors of the `ARMS` on fresh seeds
    against: dict[str, Difference]  # the recommended cell against "current" and "random"
    agreement: float | None

    @classmethod
    def of(cls, sweep: Sweep, results: Results) -> "Findings":
        cells = sweep.cells(results)
        arms = sweep.confirmation(results)
        fresh = {name: [results[trial].error for trial in arm] for name, arm in arms.items()}
        against = {n: difference(fresh["recommended"], fresh[n]) for n in ("current", "random")}
        lengths = np.array([cell.correlation_length for cell in cells], float)
        return cls(
            sweep, cells, rank(np.array([cell.errors for cell in cells])), fresh, against,
            agreement(lengths, [cell.error for cell in cells]),
        )  # fmt: skip

    @property
    def best(self) -> Cell:
        return self.cells[self.ranking.best]

    @property
    def makes_a_difference(self) -> bool:
        return not self.ranking.tied.all()

    @property
    def verdict(self) -> str:
        best, others = f"μ = {self.best.mu:g}, κ = {self.best.kappa:g}", len(self.cells) - 1
        if not others:
            return f"The map has only the cell {best}: add values to compare."
        if self.sweep.seeds == 1:
            return f"{best} came first, but one seed cannot tell that from luck."
        blind = ""
        if (ratio := self.ranking.resolution or 1) >= 1.01:
            gap = f"{ratio - 1:.0%}" if ratio < 1.5 else f"a factor of {ratio:.1f}"
            blind = f" On {self.sweep.seeds} seeds, errors within about {gap} look alike."
        if not self.makes_a_difference:
            return (
                f"It makes no difference here that these runs can show: {best} came first, but "
                f"no cell can be told from it.{blind}"
            )
        if tied := int(self.ranking.tied.sum()) - 1:
            return f"{best} came first; {tied} of the {others} other cells may be as good.{blind}"
        return f"{best} came first, clearly ahead of every other cell."

    @property
    def confirmation(self) -> list[str]:
        now, found = self.sweep.settings, self.against["current"]
        start = (
            f"On {self.sweep.fresh_seeds} fresh seeds its error is "
            f"{typical(self.fresh['recommended']):.3g}, against {self.best.error:.3g} in the map."
        )
        if (now.mu, now.kappa) == (self.best.mu, self.best.kappa):
            current = "These are the starting μ and κ: keep them."
        else:
            switch = "switch to it" if found.a12 > 0.5 else "keep those"
            clear = found.significant and not _is_slight(found)
            current = (
                f"It {_standing(found)} the starting μ = {now.mu:g}, κ = {now.kappa:g}: "
                f"{switch if clear else 'there is no clear gain in switching'}."
            )
        control = f"It {_standing(self.against['random'])} random search on the same budget."
        return [start, current, control]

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
        noise = "" if self.makes_a_difference else " That ranking may itself be luck."
        spelt = f"{rho:.2f}".replace("-", "−")
        return f"Autocorrelation {how} (Spearman's ρ = {spelt}, length with low error).{noise}"

    @property
    def sentences(self) -> list[str]:
        return [self.verdict, *self.confirmation, self.prediction]


def _is_slight(found: Difference) -> bool:
    """Runs that all reach one optimum can differ reliably, in digits that do not matter."""
    return abs(found.ratio - 1) < 0.01


def _standing(found: Difference) -> str:
    if not found.significant:
        return "cannot be told from"
    if _is_slight(found):
        return "is within 1% of"
    return "beats" if found.a12 > 0.5 else "loses to"
