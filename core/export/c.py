"""A model as a C99 function that needs no library."""

import re

from core.model.model import Model
from core.model.steps import expression, guard_note, in_target_units, shown_names, steps

_FILE = """\
/* A polynomial network from PNN Workbench.
 * {guard}
 *
 * predict(x) gives "{target}". Of the fitted table's {count} inputs it reads{inputs}
 */
{clip}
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
    program = steps(model)
    body = [
        f"    const double {step.name} = "
        f"{expression(model, step, 'x[{}]'.format, 'clip({}, {}, {})')};"
        for step in program
    ]
    if program[0].column is None:
        body.insert(0, "    (void)x;")
    ranges = model.input_ranges()
    tests = [f"{low!r} <= x[{at}] && x[{at}] <= {high!r}" for at, (low, high) in ranges.items()]
    return _FILE.format(
        guard=guard_note(model),
        target=_commented(target),
        inputs="".join(f'\n *   x[{at}]  "{_commented(names[at])}"' for at in ranges) or " none.",
        in_range="\n        && ".join(tests) or "(void)x, 1",
        clip=_CLIP if model.clips else "",
        count=len(names),
        body="\n".join(body),
        result=in_target_units(model, program[-1].name),
    )


def _commented(name: str) -> str:
    """Spaces break up whatever would end the comment, open another, or be a trigraph."""
    return re.sub(r"(?<=\*)(?=/)|(?<=/)(?=\*)|(?<=\?)(?=\?)", " ", name)
