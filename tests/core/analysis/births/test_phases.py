import numpy as np
import pytest

from core import Dataset, Run, Settings, Tree
from core.analysis.births.phases import PHASES, snapshot
from core.data import problems

DATA = Dataset.builtin(problems.ProblemChoice(problem="friedman", rows=80))


def trees(line, before, after):
    return [
        (after if young else before).individual(rank).tree
        for young, rank in zip(line.young, line.rank, strict=True)
    ]


@pytest.mark.parametrize("population", [4, 7, 30])
def test_the_phases_lead_from_one_generation_to_the_next(population):
    run = Run(DATA, Settings(population=population, mu=0.01), seed=population)
    run.step(2)
    run.inject(Tree.parse("p9(x1,x2)"))
    run.step()
    before, after = run.at(2), run.current
    seen = {phase: snapshot(before, after, phase) for phase in PHASES}
    old, births = [member.tree for member in before.population], after.births
    bred = [birth for birth in births if birth.operator != "injection"]
    kept = population - len(births)

    selected = seen["select"]
    assert set(np.flatnonzero(selected.population.concerned)) == {b.parent for b in bred}
    waiting = trees(selected.beside, before, after)
    assert [waiting[b.slot] for b in bred] == [old[b.parent] for b in bred]
    for phase, operator in (("cross", "crossover"), ("mutate", "mutation")):
        assert list(seen[phase].beside.concerned) == [b.operator == operator for b in births]
    new = [birth.outcome == "new" for birth in births]
    assert list(np.isnan(seen["mutate"].beside.fitness)) == new
    assert list(seen["evaluate"].beside.concerned) == new

    children = trees(seen["evaluate"].beside, before, after)
    assert trees(seen["replace"].population, before, after) == old[:kept] + children
    assert trees(seen["replace"].beside, before, after) == old[kept:]
    assert list(np.sort(seen["replace"].population.fitness)) == list(after.members["fitness"])
    assert trees(seen["rank"].population, before, after) == [m.tree for m in after.population]
