"""Two things that C has and numba lacks."""

from typing import Any

import numba
from numba.core import cgutils
from numba.extending import intrinsic

from core.kernels.records import SYSTEM


@intrinsic
def copy(typing: Any, out: Any, first: Any, source: Any, start: Any, count: Any) -> Any:
    """copy(out, first, source, start, count) is memmove, with places counted through all rows.

    On a few genes it is quicker than a loop, and much quicker to compile.
    """

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        addresses = (
            builder.gep(context.make_array(kind)(context, builder, array).data, [place])
            for kind, array, place in ((out, *values[:2]), (source, *values[2:4]))
        )
        size = context.get_abi_sizeof(context.get_data_type(out.dtype))
        cgutils.raw_memmove(builder, *addresses, values[4], size)
        return context.get_dummy_value()

    if out.dtype == source.dtype and out.layout == source.layout == "C":
        return numba.void(out, numba.intp, source, numba.intp, numba.intp), generate
    return None


@intrinsic
def local_system(typing: Any) -> Any:
    """A `records.SYSTEM` as a local variable, which the compiler can hold in registers."""
    record = numba.from_dtype(SYSTEM)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return cgutils.alloca_once(builder, context.get_data_type(record))

    return record(), generate
