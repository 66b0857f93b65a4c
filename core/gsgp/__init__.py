"""Geometric semantic GP for basis function regression (Moraglio and Mambrini, 2013)."""

from core.gsgp.operators import crossover
from core.gsgp.problem import Problem
from core.gsgp.search import Search
from core.gsgp.sphere import sphere_bound, sphere_rate

__all__ = ["Problem", "Search", "crossover", "sphere_bound", "sphere_rate"]
