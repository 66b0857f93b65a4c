"""A fitted model, with the recipe for its inputs, as one versioned JSON file."""

import json
import os
from typing import Any

import numpy as np

from core.data.recipe import Recipe
from core.dataset import Scaling
from core.model import Model
from core.polynomials import POWERS
from core.tree import Tree

KIND = "pnn-workbench model"
FORMAT = 1
MOST_BYTES = 20 * 10**6


def to_json(model: Model, recipe: Recipe | None = None) -> str:
    """Without a `recipe`, the inputs are the columns that have the model's names."""
    recipe, scaling = recipe or Recipe.plain(model.names, model.target), model.scaling
    if (recipe.names, recipe.target) != (tuple(model.names), model.target):
        raise ValueError("The recipe is not for this model's inputs and target.")
    content = {
        "kind": KIND,
        "format": FORMAT,
        "tree": str(model.tree),
        "guard": bool(model.guard),
        "weights": model.weights[list(model.tree.nodes)].tolist(),
        "bounds": model.bounds.tolist(),
        "x_mean": scaling.x_mean.tolist(),
        "x_scale": scaling.x_scale.tolist(),
        "y_mean": float(scaling.y_mean),
        "y_scale": float(scaling.y_scale),
        "recipe": recipe.to_dict(),
    }
    lines = (f'  "{name}": {json.dumps(value, allow_nan=False)}' for name, value in content.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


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
        raise ValueError("The model file is cut off, or was not written by `fit --save`.")
    version = saved.get("format")
    if type(version) is int and version > FORMAT:
        raise ValueError(
            f"The model file has format {version}, and this release reads up to {FORMAT}; "
            "open it with a newer pnn-workbench."
        )
    recipe = Recipe.from_dict(saved.get("recipe"))
    try:
        return _model(saved, recipe), recipe
    except ValueError as error:
        raise ValueError(f"The model file is damaged: {error}.") from None


def _model(saved: dict[str, Any], recipe: Recipe) -> Model:
    # The kernels test no bounds, so every shape and index is checked here.
    if saved.get("format") != FORMAT:
        raise ValueError("it has no format number")
    if not isinstance(saved.get("guard"), bool):
        raise ValueError("guard must be true or false")
    tree, inputs = Tree.parse(str(saved.get("tree"))), len(recipe.inputs)
    if -min(tree.genes) > inputs:
        raise ValueError(f"the tree uses input {-min(tree.genes)} of {inputs}")
    weights = np.zeros((tree.size, len(POWERS)))
    if tree.nodes:
        weights[list(tree.nodes)] = _numbers(saved, "weights", len(tree.nodes), len(POWERS))
    bounds = _numbers(saved, "bounds", tree.size, 2)
    scaling = Scaling(
        _numbers(saved, "x_mean", inputs), _numbers(saved, "x_scale", inputs),
        float(_numbers(saved, "y_mean")), float(_numbers(saved, "y_scale")),
    )  # fmt: skip
    if np.any(np.diff(bounds) < 0) or min(scaling.x_scale.min(), scaling.y_scale) <= 0:
        raise ValueError("a scale is not positive, or a range ends before it begins")
    return Model(tree, weights, bounds, scaling, recipe.names, recipe.target, saved["guard"])


def _numbers(saved: dict[str, Any], name: str, *shape: int) -> np.ndarray:
    try:
        values = np.array(saved.get(name), np.float64)
        if values.shape == shape and np.isfinite(values).all():
            return values
    except (TypeError, ValueError, OverflowError):
        pass
    wanted = f"{' × '.join(map(str, shape))} finite numbers" if shape else "a finite number"
    raise ValueError(f"{name} must be {wanted}")
