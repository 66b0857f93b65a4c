"""A parent's offspring, seen in one plane of coefficient space and in its image under G.

With G = USVᵀ, the plane of v₁ and v_j maps onto the plane of u₁ and u_j, and nothing else does.
So these two views show the same offspring, and hide nothing of how G reshapes them there.
"""

from dataclasses import dataclass

import numpy as np

from core.gsgp import Problem, crossover
from core.gsgp.problem import singular_factors
from workbench.state.race.lane import Lane

BROOD = 150
BALL_RADIUS, REACH = 2.0, 2.6  # standard deviations
CLEAR_RATIO = 4.0  # plainly an ellipse, and not yet a line
SHARES = (0.25, 0.5, 0.75)
_ANGLES = np.linspace(0, 2 * np.pi, 61)
_CIRCLE = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])


@dataclass(frozen=True)
class Cloud:
    """Points are rows of (x, y), with the parent at 0, scaled alike on both axes to fit ±1."""

    offspring: np.ndarray
    better: np.ndarray  # whether each beats the parent, judged in all dimensions
    ball: np.ndarray
    segment: np.ndarray  # the parent, its children by crossover, its mate
    members: np.ndarray


class Planes:
    """The two planes for one problem. `direction` counts from 1; 0 picks a clear one."""

    def __init__(self, problem: Problem, direction: int = 0) -> None:
        left, values, right = singular_factors(problem)
        self._problem = problem
        if direction == 0 and problem.rank > 1:
            direction = 2 + int(np.abs(np.log(values[0] / values[1:] / CLEAR_RATIO)).argmin())
        self.direction = min(max(direction, 2), problem.rank)
        pair = [0, self.direction - 1]
        present = np.array([1, problem.rank > 1])  # rank 1 has no second direction
        self._views = right[pair].T * present, problem.matrix.T @ left[:, pair] * present

    def clouds(self, lane: Lane, tick: int) -> tuple[Cloud, Cloud]:
        """Fresh offspring of the lane's lead run, in coefficient space and in output space."""
        record = lane.at(tick)
        parent, members, sigma = record.members[0], record.members, record.lead_sigma
        brood = parent + lane.mutation.steps(
            sigma, BROOD, np.random.default_rng(record.evaluations)
        )
        distances = np.linalg.norm(brood @ self._problem.matrix.T - self._problem.optimum, axis=1)
        if (members != parent).any():
            mate = members[np.linalg.norm((members - parent) @ self._views[1], axis=1).argmax()]
        else:  # a lone parent has no mate, so an outlying mutant stands in
            mate = brood[((brood - parent) @ self._views[1]).min(axis=1).argmax()]
        segment = np.array([parent, *(crossover(parent, mate, share) for share in SHARES), mate])

        def seen(view: np.ndarray) -> Cloud:
            steps = sigma * lane.mutation.directions @ view
            _, axes, turn = np.linalg.svd(np.vstack([steps, [0, 0]]), full_matrices=False)
            reach = max(REACH * axes[0], 1.05 * np.abs((segment - parent) @ view).max()) or 1.0
            return Cloud(
                offspring=(brood - parent) @ view / reach,
                better=(distances < record.lead_distance) & (brood != parent).any(axis=1),
                ball=BALL_RADIUS * _CIRCLE * axes @ turn / reach,
                segment=(segment - parent) @ view / reach,
                members=(members[1:] - parent) @ view / reach,
            )

        return seen(self._views[0]), seen(self._views[1])
