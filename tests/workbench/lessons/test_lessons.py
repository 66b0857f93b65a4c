"""Each lesson is followed from its own presets, and what it claims is measured."""

from functools import cache

import numpy as np
import pytest

from core.analysis import gmdh as classical
from core.analysis.births.phases import snapshot
from core.analysis.landscape.moves import correlation
from core.analysis.landscape.survey import survey
from core.analysis.progress import realised_rates
from core.data.dataset import Dataset
from core.kernels import records
from workbench.lessons.files import catalogue
from workbench.state import links
from workbench.state.controller import Controller


class Reader(Controller):
    """Does what a lesson's steps allow, on one seed."""

    def __init__(self, name, seed):
        super().__init__()
        self._steps, self._seed = catalogue()[name].steps, seed
        self.turn(0)

    def turn(self, index):
        self._step = self._steps[index]
        if self._step.origin == index:
            links.restore_run(self, links.Link(self._step.values | {"seed": [str(self._seed)]}))

    def play_on(self):
        while self.position < self._step.stop:
            self.step()
        return self.run.validation_errors()

    def set(self, **changes):
        assert changes.keys() <= set(self._step.controls)
        self.update(**changes)


def network(reader):
    reader.play_on()
    best, (X, y) = reader.best, reader.data.part("train")
    unexplained = {
        locus: np.mean((best.model.submodel(locus).predict(X) - y) ** 2) / y.var()
        for locus in best.tree.nodes
    }
    lowest = [error for at, error in unexplained.items() if best.tree.subtree(at).size == 3]
    return {
        "a node on two leaves misses the waves": min(lowest) > 0.4,
        "the root follows them": unexplained[0] < 0.1,
    }


def generation(controller):
    claims = []
    for _ in range(2):
        before = controller.generation
        controller.step()
        after = controller.generation
        discarded = snapshot(before, after, "replace").beside.rank
        made_by = after.birth_records["operator"].tolist()
        trees = {member.tree for member in after.population}
        claims.append(
            [
                made_by.count(records.CROSSOVER) == made_by.count(records.MUTATION) == 10,
                sorted(discarded) == list(range(20, 40)),
                all(member.tree in trees for member in before.population[:20]),
                after.best.fitness <= before.best.fitness,
                after.child_ranks.min() < 20,
            ]
        )
    names = "10 children each way", "the worst go", "the rest stay", "no worse", "a child rises"
    return dict(zip(names, np.all(claims, axis=0), strict=True))


def mu(reader):
    errors, without = reader.play_on(), realised_rates(reader.run, reader.position)[0]
    reader.turn(1)
    reader.set(mu=0.02)
    return {
        "it stalls": errors[-1] > 0.85 * errors[-20],
        "the error drops to a fifth": reader.play_on()[-1] < errors[-1] / 5,
        "mutation sets in": without == 0 and realised_rates(reader.run, reader.position)[0] > 0.5,
    }


def kappa(reader):
    def mean_size_and_share_whole():
        reader.play_on()
        return reader.generation.members["size"].mean(), realised_rates(reader.run, 5)[1]

    small, never = mean_size_and_share_whole()
    reader.reset()
    reader.set(kappa=8.0)
    large, always = mean_size_and_share_whole()
    reader.turn(1)
    cut = reader.play_on()[-1]
    reader.reset()
    reader.set(kappa=2.5)
    return {
        "about twice as large": large > 1.9 * small,
        "cut, then whole": (never, always) == (0, 1),
        "splicing lowers the error": reader.play_on()[-1] < cut,
    }


def bloat(reader):
    errors, swollen = reader.play_on(), reader.best
    first_training = reader.run.history.summaries["best_mse"][0]
    reader.turn(1)
    reader.reset()
    reader.set(fitness="gcv")
    charged = reader.play_on()
    return {
        "90 rows": len(reader.data.train) == 90,
        "it swells": swollen.tree.size > 45,
        "training error falls": swollen.mse < first_training / 2,
        "validation error climbs": errors[-1] > 1.05 * errors.min(),
        "GCV ends small": reader.best.tree.size < 20,
        "its own rows less well": reader.best.mse > swollen.mse,
        "new rows better": charged[-1] < errors[-1],
    }


def locality(controller):
    local, wild = (
        survey(controller.generation, controller.settings, name) for name in ("context", "uniform")
    )
    near, far = (correlation(each.changes.parent, each.changes.child) for each in (local, wild))
    return {
        "a child resembles its parent": near > 0.6,
        "for several moves": local.per_change.length > 5,
        "r drops toward 0": abs(far) < 0.25,
        "a move or two forgets": wild.per_change.length < 2,
    }


@cache
def gmdh_error(choice):
    return classical.gmdh(Dataset.builtin(choice)).error


def gmdh(reader):
    waves = reader.play_on()[-1] / gmdh_error(reader.choice)
    reader.turn(1)
    needle = reader.play_on()[-1] / gmdh_error(reader.choice)
    return {"IGP wins on the waves": waves < 0.5, "GMDH wins on the sum": needle > 1}


@pytest.mark.slow
@pytest.mark.parametrize("follow", [network, generation, mu, kappa, bloat, locality, gmdh])
def test_a_lessons_claims_hold_on_nine_of_ten_seeds(follow):
    found = {seed: follow(Reader(follow.__name__, seed)) for seed in range(10)}
    failed = {
        seed: [claim for claim, holds in claims.items() if not holds]
        for seed, claims in found.items()
        if not all(claims.values())
    }
    assert len(failed) <= 1, failed
