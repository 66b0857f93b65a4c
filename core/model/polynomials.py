"""The 16 activation polynomials of Table 2.1."""

from core.kernels.records import TERMS

__all__ = ["POLYNOMIALS", "POWERS", "TERMS", "describe"]

POLYNOMIALS = tuple(range(1, 17))
# The powers of the left and right child in each of a node's six terms.
POWERS = ((0, 0), (1, 0), (0, 1), (1, 1), (2, 0), (0, 2))


def describe(polynomial: int) -> str:
    """For example `w₀ + w₁·a + w₂·a·b` for p3."""
    names = "", "·a", "·b", "·a·b", "·a²", "·b²"
    terms = [name for name, has in zip(names, TERMS[polynomial], strict=True) if has]
    return " + ".join(f"w{'₀₁₂₃₄₅'[index]}{term}" for index, term in enumerate(terms))
