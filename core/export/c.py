"""A model as a C99 function that needs no library."""

import re

from core.export.steps import expression, guard_note, in_target_units, shown_names, steps
from core.model import Model

_FILE = """\
/* A polynomial network from PNN Workbench.
 * {guard}
 *
 * predict(x) gives "{target}" from
{inputs}
 */
{clip}
double predict(const double x[{count}])
{{
{body}
    return {result};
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
    return _FILE.format(
        guard=guard_note(model),
        target=_commented(target),
        inputs="\n".join(f' *   x[{at}]  "{_commented(name)}"' for at, name in enumerate(names)),
        clip=_CLIP if model.guard else "",
        count=len(names),
        body="\n".join(body),
        result=in_target_units(model, program[-1].name),
    )


def _commented(name: str) -> str:
    """Spaces break up whatever would end the comment, open another, or be a trigraph."""
    return re.sub(r"(?<=\*)(?=/)|(?<=/)(?=\*)|(?<=\?)(?=\?)", " ", name)
