"""A model as a C99 function. Only powers and functions need a library."""

import re

from core.model.formula.code import Code, c_call
from core.model.formula.notation import shown_names
from core.model.model import Model

_FILE = """\
/* A {kind} from PNN Workbench.
 * {guard}
 *
 * predict(x) gives "{target}". Of the fitted table's {count} inputs it reads{inputs}
 */
{include}{clip}
double predict(const double x[{count}])
{{
{body}
    return {result};
}}

/* 1 if every input lies within the range of the training data, else 0. */
int in_range(const double x[{count}])
{{
    return {in_range};
}}
"""
_CLIP = """
static double clip(double value, double low, double high)
{
    return value < low ? low : value > high ? high : value;
}
"""


def source(model: Model) -> str:
    names, target = shown_names(model)
    code = Code(model, "x[{}]".format, "clip({}, {}, {})", "pow({}, {})", c_call)
    body = [f"    const double {step.name} = {code.step(step)};" for step in model.steps]
    if model.steps[0].column is None:
        body.insert(0, "    (void)x;")
    ranges = model.input_ranges()
    tests = [f"{low!r} <= x[{at}] && x[{at}] <= {high!r}" for at, (low, high) in ranges.items()]
    return _FILE.format(
        kind=model.kind,
        guard=model.guard_note,
        target=_commented(target),
        inputs="".join(f'\n *   x[{at}]  "{_commented(names[at])}"' for at in ranges) or " none.",
        in_range="\n        && ".join(tests) or "(void)x, 1",
        include="#include <math.h>\n" if model.expression or model.derived else "",
        clip=_CLIP if model.clips else "",
        count=len(names),
        body="\n".join(body),
        result=code.result(),
    )


def _commented(name: str) -> str:
    """Spaces break up whatever would end the comment, open another, or be a trigraph."""
    return re.sub(r"(?<=\*)(?=/)|(?<=/)(?=\*)|(?<=\?)(?=\?)", " ", name)
