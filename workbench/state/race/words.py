"""Numbers as the page's sentences spell them."""

from math import inf

_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def amount(value: float) -> str:
    """Two digits, or the whole part if that is longer: 0.34, 4,626, 4.2·10⁻⁵, 10⁶."""
    if value == inf:
        return "∞"
    if value == 0 or 1e-3 <= value < 1e5:
        return f"{value:.2g}" if value < 10 else f"{value:,.0f}"
    digits, _, power = f"{value:.1e}".partition("e")
    factor = "" if digits == "1.0" else f"{digits.removesuffix('.0')}·"
    return f"{factor}10{str(int(power)).translate(_RAISED)}"
