"""Numbers too large to write out."""

import math

RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def power(log10: float) -> str:
    """The number with this logarithm, as 1,610 or 4.1×10⁷."""
    if log10 < 6:
        return f"{10**log10:,.0f}"
    exponent = math.floor(log10 - math.log10(0.995))  # 9.96 would round to 10.0
    return f"{10 ** (log10 - exponent):.1f}×10{str(exponent).translate(RAISED)}"
