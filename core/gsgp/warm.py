"""Pay the one-off costs before anyone waits for them."""

from core.gsgp import Problem, Search, crossover, sphere_rate


def warm_up() -> None:
    """Compile the kernels, and import the parts of SciPy that a race needs."""
    search = Search(Problem.builtin(), "surrogate")
    search.step()
    crossover(search.coefficients, search.coefficients)
    sphere_rate(search.problem.rank)
