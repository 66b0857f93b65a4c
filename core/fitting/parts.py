"""Short ways to write the parts of a formula."""

from core.model.expression import Power, Product, Sum


def fitted(weight: float, *powers: Power | Sum | int) -> Product:
    return Product(float(weight), tuple(p if isinstance(p, Power) else Power(p) for p in powers))


def fixed(weight: float, *powers: Power | Sum | int) -> Product:
    return Product(float(weight), fitted(weight, *powers).powers, free=False)


def total(*terms: Product) -> Sum:
    return Sum(terms)


def call(function: str, *terms: Product) -> Sum:
    return Sum(terms, function)


ONE = fixed(1)
