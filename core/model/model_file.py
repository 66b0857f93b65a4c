"""A fitted model, with the recipe for its inputs, as one versioned JSON file."""

import json
import os
from collections.abc import Sequence
from dataclasses import asdict, replace
from itertools import count
from typing import Any

import numpy as np

from core.data.dataset import MAX_INPUTS
from core.data.named_columns import default_names, folded
from core.data.preparing.recipe import Input, Recipe
from core.data.transform import Transform
from core.model.calibration import MOST_KNOTS, MOST_SCORES, Calibration
from core.model.closed_form import ClosedForm, steps_of
from core.model.derived import DerivedInput, DerivedNetwork
from core.model.expression import FUNCTIONS, Power, Product, Sum
from core.model.guard import narrowed
from core.model.model import Model
from core.model.network import NetworkBody
from core.model.polynomials import POWERS
from core.model.tree import Tree
from core.support.refusal import Refusal

KIND = "pnn-workbench model"
FORMAT = 3  # Only a network with derived inputs needs it; any other model is written as 2.
MOST_BYTES = 20 * 10**6
MOST_DERIVED = 200
MOST_DEPTH, MOST_PARTS = 8, 1_000  # of a formula: its nested sums; its terms and factors


def to_json(model: Model, recipe: Recipe | None = None) -> str:
    """Only the inputs that the formula uses are saved, with their places among all.

    Without a `recipe`, the inputs are the columns that have the model's names.
    """
    recipe = recipe or Recipe.plain(model.names, model.target)
    x, y = model.x_transform, model.y_transform
    if (recipe.names, recipe.target) != (tuple(model.names), model.target):
        raise Refusal("The recipe is not for this model's inputs and target.")
    if not (ranges := model.input_ranges()):  # The mean alone still has a leaf.
        ranges, recipe = {0: (0.0, 0.0)}, _padded(recipe.only([]), [], len(model.names))
        x = Transform(np.zeros(1), np.ones(1))
    used = list(ranges)
    content = {
        "kind": KIND,
        "format": FORMAT if model.derived else 2,
        **_saved_body(model, used),
        "guard": bool(model.guard),
        "law": bool(model.law),
        "ranges": list(ranges.values()),
        "x_mean": x.mean[used].tolist(),
        "x_scale": x.scale[used].tolist(),
        "y_mean": float(y.mean),
        "y_scale": float(y.scale),
        "positions": used,
        "width": len(model.names),
        "recipe": recipe.only(used).to_dict(),
    }
    if model.calibration:
        content["calibration"] = {k: v.tolist() for k, v in vars(model.calibration).items()}
    lines = (f'  "{name}": {json.dumps(value, allow_nan=False)}' for name, value in content.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def _saved_body(model: Model, used: list[int]) -> dict[str, Any]:
    if isinstance(model.body, ClosedForm):
        return _saved_form(model.body, used)
    genes, bounds = np.array(model.tree.genes), model.network.bounds.copy()
    derived = model.body.derived if isinstance(model.body, DerivedNetwork) else ()
    known = used + [len(model.names) + at for at in range(len(derived))]
    # A leaf that pruning has cut off becomes a copy of one that is saved anyway.
    cut = (genes < 0) & ~np.isin(-1 - genes, known)
    first = next((column for column in known if -1 - column in genes), used[0])
    genes[cut], bounds[cut] = -1 - first, bounds[np.argmax(genes == -1 - first)]
    genes[genes < 0] = -1 - np.searchsorted(known, -1 - genes[genes < 0])
    weights = model.network.weights[list(model.tree.nodes)]
    saved = {
        "tree": str(Tree(genes.tolist())),
        "weights": weights.tolist(),
        "bounds": bounds.tolist(),
    }
    entries = [_saved_form(each.form, used) | asdict(each.transform) for each in derived]
    return saved | ({"derived": entries} if entries else {})


def _saved_form(form: ClosedForm, used: list[int]) -> dict[str, Any]:
    return {"formula": _saved_sum(form.expression, used), "bounds": form.bounds.tolist()}


def _saved_sum(expression: Sum, used: list[int]) -> dict[str, Any]:
    def saved(power: Power) -> dict[str, Any]:
        at = power.base
        base = _saved_sum(at, used) if isinstance(at, Sum) else used.index(at)
        return {"base": base, "exponent": power.exponent, "fitted": power.free}

    terms = [
        {"weight": term.weight, "fitted": term.free, "factors": [saved(p) for p in term.powers]}
        for term in expression.terms
    ]
    return {"function": expression.function, "terms": terms}


def load(path: str | os.PathLike[str]) -> tuple[Model, Recipe]:
    with open(path, "rb") as file:
        return from_json(file.read(MOST_BYTES + 1))


def from_json(content: str | bytes) -> tuple[Model, Recipe]:
    """The inverse of `to_json`. A ValueError says why a file cannot be used."""
    try:
        saved = json.loads(content) if len(content) <= MOST_BYTES else None
    except (ValueError, RecursionError):
        saved = None
    if not isinstance(saved, dict) or saved.get("kind") != KIND:
        raise Refusal("The model file is cut off, or was not written by `fit --save`.")
    version = saved.get("format")
    if type(version) is int and version > FORMAT:
        raise Refusal(
            f"The model file has format {version}, and this release reads up to {FORMAT}; "
            "open it with a newer pnn-workbench."
        )
    recipe = Recipe.from_dict(saved.get("recipe"))
    try:
        model = replace(_model(saved, recipe), calibration=_calibration(saved.get("calibration")))
        if version != 1:
            model, recipe = _in_place(saved, model, recipe)
        return replace(model, categories=_categories(recipe)), recipe
    except ValueError as error:
        raise Refusal(f"The model file is damaged: {error}.") from None


def _model(saved: dict[str, Any], recipe: Recipe) -> Model:
    # The kernels test no bounds, so every shape and index is checked here.
    if saved.get("format") not in range(1, FORMAT + 1):
        raise Refusal("it has no format number")
    if not isinstance(saved.get("guard"), bool):
        raise Refusal("guard must be true or false")
    inputs, is_closed = len(recipe.inputs), saved["format"] > 1 and "formula" in saved
    leaves = inputs + len(_derived(saved, range(inputs)))
    body = _closed_form(saved, range(inputs)) if is_closed else _network(saved, leaves)
    x = Transform(_numbers(saved, "x_mean", inputs), _numbers(saved, "x_scale", inputs))
    y = Transform(float(_numbers(saved, "y_mean")), float(_numbers(saved, "y_scale")))
    if np.any(np.diff(body.bounds) < 0) or min(x.scale.min(), y.scale) <= 0:
        raise Refusal("a scale is not positive, or a range ends before it begins")
    if isinstance(body, NetworkBody) and saved["format"] == 1:
        ranges = _ranges(body, x)
    else:
        ranges = _numbers(saved, "ranges", inputs, 2)
    return Model(x, body, y, recipe.names, recipe.target, ranges, saved["guard"])


def _network(saved: dict[str, Any], inputs: int) -> NetworkBody:
    tree = Tree.parse(str(saved.get("tree")))
    if -min(tree.genes) > inputs:
        raise Refusal(f"the tree uses input {-min(tree.genes)} of {inputs}")
    weights = np.zeros((tree.size, len(POWERS)))
    if tree.nodes:
        weights[list(tree.nodes)] = _numbers(saved, "weights", len(tree.nodes), len(POWERS))
    return NetworkBody(tree, weights, _numbers(saved, "bounds", tree.size, 2))


def _closed_form(saved: dict[str, Any], columns: Sequence[int]) -> ClosedForm:
    """The recipe's inputs become `columns`."""
    parts = count(1)

    def field(entry: Any, name: str, kind: type) -> Any:
        if not isinstance(entry, dict) or type(entry.get(name)) is not kind:
            raise Refusal(f"a part of the formula has no valid {name}")
        return entry[name]

    def constant(entry: Any, name: str) -> tuple[float, bool]:
        if next(parts) > MOST_PARTS:
            raise Refusal(f"the formula has over {MOST_PARTS:,} terms and factors")
        free = field(entry, "fitted", bool)
        return float(_numbers(entry, name)), free

    def power(entry: Any, depth: int) -> Power:
        exponent, base = constant(entry, "exponent"), entry.get("base")
        if isinstance(base, dict):
            return Power(total(base, depth + 1), *exponent)
        if not 0 <= field(entry, "base", int) < len(columns):
            raise Refusal(f"the formula uses an input beyond its {len(columns)}")
        return Power(columns[base], *exponent)

    def total(entry: Any, depth: int) -> Sum:
        if field(entry, "function", str) not in FUNCTIONS:
            raise Refusal("the formula has an unknown function")
        if depth > MOST_DEPTH or not field(entry, "terms", list):
            raise Refusal(f"the formula has an empty sum, or over {MOST_DEPTH} within each other")
        terms = []
        for term in entry["terms"]:
            weight, free = constant(term, "weight")
            powers = tuple(power(factor, depth) for factor in field(term, "factors", list))
            terms.append(Product(weight, powers, free))
        return Sum(tuple(terms), entry["function"])

    expression = total(saved["formula"], 1)
    return ClosedForm(expression, _numbers(saved, "bounds", len(steps_of(expression)), 2))


def _derived(saved: dict[str, Any], columns: Sequence[int]) -> tuple[DerivedInput, ...]:
    if saved["format"] < 3:
        return ()
    entries, found = saved.get("derived"), []
    if not (isinstance(entries, list) and 1 <= len(entries) <= MOST_DERIVED) or "formula" in saved:
        raise Refusal(f"format 3 must hold a network with from 1 to {MOST_DERIVED} derived inputs")
    for entry in entries:
        if not (isinstance(entry, dict) and "formula" in entry):
            raise Refusal("a derived input has no formula")
        form = _closed_form(entry, columns)
        transform = Transform(float(_numbers(entry, "mean")), float(_numbers(entry, "scale")))
        if np.any(np.diff(form.bounds) < 0) or transform.scale <= 0:
            raise Refusal("a scale is not positive, or a range ends before it begins")
        found.append(DerivedInput(form, transform))
    return tuple(found)


def _categories(recipe: Recipe) -> tuple[tuple[int, ...], ...]:
    found: dict[tuple[str, int], list[int]] = {}
    for at, source in enumerate(recipe.inputs):
        if source.level is not None:
            found.setdefault((source.column, source.lag), []).append(at)
    return tuple(map(tuple, found.values()))


def _ranges(body: NetworkBody, transform: Transform[np.ndarray]) -> np.ndarray:
    """Format 1 holds the inputs' training ranges only as the bounds of the leaves."""
    ranges = np.zeros((len(transform.mean), 2))
    for gene, bounds in zip(body.tree.genes, body.bounds, strict=True):
        if gene < 0:
            ends = narrowed(transform.column(-1 - gene).invert(bounds))
            if not np.isfinite(ends).all():
                raise Refusal("an input's range overflows")
            digits = 13 - int(np.log10(np.abs(ends).max() or 1))  # the rest is rounding error
            ranges[-1 - gene] = [round(end, digits) + 0.0 for end in ends.tolist()]
    return ranges


def _in_place(saved: dict[str, Any], model: Model, recipe: Recipe) -> tuple[Model, Recipe]:
    """With what later formats add, and each input at its position in the fitted table."""
    width, used = saved.get("width"), len(recipe.inputs)
    if type(width) is not int or not used <= width <= MAX_INPUTS:
        raise Refusal(f"width must be a whole number from {used} to {MAX_INPUTS}")
    if not np.isin(numbers := _numbers(saved, "positions", used), np.arange(width)).all():
        raise Refusal("positions must be whole numbers below the width")
    if not isinstance(saved.get("law"), bool):
        raise Refusal("law must be true or false")
    positions = numbers.astype(int)
    means, scales, ranges = np.zeros(width), np.ones(width), np.zeros((width, 2))
    means[positions], scales[positions] = model.x_transform.mean, model.x_transform.scale
    ranges[positions] = model.ranges
    if np.any(np.diff(positions) <= 0) or np.any(np.diff(ranges) < 0):
        raise Refusal("positions do not rise, or a range ends before it begins")
    recipe = _padded(recipe, positions.tolist(), width)
    body: ClosedForm | NetworkBody | DerivedNetwork
    if model.expression:
        body = _closed_form(saved, positions.tolist())
    else:
        derived = _derived(saved, positions.tolist())
        columns = [*positions.tolist(), *range(width, width + len(derived))]
        genes = (gene if gene > 0 else -1 - columns[-1 - gene] for gene in model.tree.genes)
        network = replace(model.network, tree=Tree(tuple(genes)))
        body = DerivedNetwork(network, width, derived) if derived else network
    model = replace(model, x_transform=Transform(means, scales), body=body, names=recipe.names)
    return replace(model, ranges=ranges, law=saved["law"]), recipe


def _padded(recipe: Recipe, positions: list[int], width: int) -> Recipe:
    """With the inputs at `positions`, and a stand-in for each of the others."""
    taken, known = set(map(folded, recipe.names)), dict(zip(positions, recipe.inputs, strict=True))
    names = (f"unused {name}" if name in taken else name for name in default_names(width))
    inputs = (known.get(at, Input(name, name)) for at, name in enumerate(names))
    return replace(recipe, inputs=tuple(inputs))


def _calibration(saved: Any) -> Calibration | None:
    if saved is None:
        return None
    lists: dict[str, np.ndarray] = {}
    for name, most in (("scores", MOST_SCORES), ("knots", MOST_KNOTS), ("spreads", MOST_KNOTS)):
        values = saved.get(name) if isinstance(saved, dict) else None
        if not (isinstance(values, list) and 1 <= len(values) <= most):
            raise Refusal(f"the calibration must have from 1 to {most} {name}")
        lists[name] = _numbers(saved, name, len(lists.get("knots", values)))
    scores, knots, spreads = lists.values()
    if np.any(np.diff(scores, prepend=0) < 0) or np.any(np.diff(knots) <= 0) or spreads.min() <= 0:
        raise Refusal("the calibration's scores or knots do not rise, or a spread is not positive")
    return Calibration(scores, knots, spreads)


def _numbers(saved: dict[str, Any], name: str, *shape: int) -> np.ndarray:
    try:
        values = np.array(saved.get(name), np.float64)
        if values.shape == shape and np.isfinite(values).all():
            return values
    except (TypeError, ValueError, OverflowError):
        pass
    wanted = f"{' × '.join(map(str, shape))} finite numbers" if shape else "a finite number"
    raise Refusal(f"{name} must be {wanted}")
