"""A fitted model: an input transform, a body and an output transform."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from core.data.dataset import Dataset, as_numbers
from core.data.named_columns import places_of
from core.data.transform import Transform
from core.model.body import Body, Step
from core.model.calibration import Calibration
from core.model.closed_form import ClosedForm
from core.model.derived import DerivedNetwork
from core.model.expression import Sum
from core.model.guard import FAR, GUARD_NOTE, LAW_NOTE, NO_GUARD_NOTE
from core.model.network import NetworkBody
from core.model.tree import Tree
from core.support.refusal import Refusal


@dataclass(frozen=True, eq=False)
class Model:
    """y = y_transform⁻¹(body(x_transform(X))).

    `ranges[column]` is an input's training range in its own units. With `guard`, each of the body's
    steps is clipped to its bounds. A `law` has been seen to hold beyond its data, and is never
    clipped. With a `calibration`, it can give intervals. Each of `categories` lists 0/1 inputs of
    which at most one is 1.

    A closed form bypasses the transforms, which then only give the data's centre and spread.
    """

    x_transform: Transform[np.ndarray]
    body: Body
    y_transform: Transform[float]
    names: tuple[str, ...]
    target: str
    ranges: np.ndarray
    guard: bool = True
    law: bool = False
    calibration: Calibration | None = None
    categories: tuple[tuple[int, ...], ...] = ()

    @classmethod
    def on(cls, data: Dataset, body: Body, guard: bool = True, law: bool = False) -> "Model":
        """With the transforms, names and ranges of `data`."""
        x, y = data.x_transform, data.y_transform
        return cls(x, body, y, data.names, data.target, data.ranges, guard, law)

    @classmethod
    def from_weights(
        cls, tree: Tree, weights: np.ndarray, data: Dataset, guard: bool = True
    ) -> "Model":
        """A network on standardised `data`, whose training rows give the guard's bounds."""
        body = NetworkBody.measured(tree, weights, data.part("train")[0], data.x_transform)
        return cls.on(data, body, guard)

    @classmethod
    def from_expression(
        cls, expression: Sum, data: Dataset, guard: bool = True, law: bool = False
    ) -> "Model":
        return cls.on(data, ClosedForm.measured(expression, data.part("train")[0]), guard, law)

    @property
    def expression(self) -> Sum | None:
        """A closed form's formula, with its `constants` and `jacobian`; None for a network."""
        return self.body.expression if isinstance(self.body, ClosedForm) else None

    def with_constants(self, constants: ArrayLike) -> "Model":
        """A closed form with other values for `expression.constants`, and the same guard."""
        if not isinstance(self.body, ClosedForm):
            raise Refusal("This model is a network, so it has weights and no constants.")
        expression = self.body.expression.with_constants(np.asarray(constants, float).tolist())
        return replace(self, body=replace(self.body, expression=expression))

    @property
    def kind(self) -> str:
        return "law" if self.law else "formula" if self.expression else "polynomial network"

    @property
    def steps(self) -> Sequence[Step]:
        return self.body.steps

    @property
    def n_weights(self) -> int:
        return self.body.n_weights

    @property
    def network(self) -> NetworkBody:
        """The body, for what draws, saves or refines a tree. All else reads `steps`."""
        if isinstance(self.body, DerivedNetwork):
            return self.body.network
        if not isinstance(self.body, NetworkBody):
            raise Refusal("This model is not a network, so it has no tree.")
        return self.body

    @property
    def derived(self) -> tuple[Sum, ...]:
        """The formulas of a network's derived inputs, whose columns follow the table's."""
        inputs = self.body.derived if isinstance(self.body, DerivedNetwork) else ()
        return tuple(each.form.expression for each in inputs)

    @cached_property
    def given_derived(self) -> "Model":
        """The same network with its derived inputs as further columns; any other model as it is."""
        if not isinstance(body := self.body, DerivedNetwork):
            return self
        return replace(
            self,
            x_transform=body.extended(self.x_transform),
            body=body.network,
            names=(*self.names, *("" for _ in body.derived)),
            ranges=np.vstack((self.ranges, *(each.form.bounds[-1] for each in body.derived))),
        )

    @property
    def tree(self) -> Tree:
        return self.network.tree

    @property
    def clips(self) -> bool:
        return self.guard and not self.law

    @property
    def guard_note(self) -> str:
        return GUARD_NOTE if self.clips else LAW_NOTE if self.law else NO_GUARD_NOTE

    def input_ranges(self) -> dict[int, tuple[float, float]]:
        """For each column that the formula uses, its lowest and highest training value."""
        used = sorted({step.column for step in self.steps if step.column is not None})
        return {at: (float(self.ranges[at, 0]), float(self.ranges[at, 1])) for at in used}

    def bounds_in_units(self, step: Step) -> tuple[float, float]:
        """The guard's bounds on an input or on the last step, in the user's units."""
        if step.own_units:
            return step.bounds
        transform = (
            self.y_transform if step.column is None else self.x_transform.column(step.column)
        )
        low, high = transform.invert(np.array(step.bounds)).tolist()
        return low, high

    def mean_rows(self, count: int) -> np.ndarray:
        """Rows × inputs, at the transform's centre or as near to it as the training ranges go."""
        return np.tile(np.clip(self.x_transform.mean, *self.ranges.T), (count, 1))

    def far_outside(self, X: ArrayLike) -> np.ndarray:
        """Rows × inputs: where a used input is over half its range beyond the training data.

        For a law, or without the guard, nowhere.
        """
        inputs = self.inputs_of(X)
        far = np.zeros(inputs.shape, np.bool_)
        if self.clips:
            for column, (low, high) in self.input_ranges().items():
                x, margin = inputs[:, column], FAR * (high - low)
                far[:, column] = (x < low - margin) | (x > high + margin)
        return far

    def predict(self, X: ArrayLike) -> np.ndarray:
        return self.predict_with_flags(X)[0]

    def interval(self, predicted: np.ndarray, level: float) -> tuple[np.ndarray, np.ndarray]:
        """The ends between which a share `level` of new rows' targets should lie."""
        if self.calibration is None:
            raise Refusal(
                "This model has no intervals: it was fitted without held-out rows, or by an "
                "earlier release. Fit it again, with a test share."
            )
        half = self.calibration.half_widths(predicted, level)
        return predicted - half, predicted + half

    def predict_with_flags(self, X: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
        """The predictions, and for each row whether the guard clipped anything."""
        outputs, clipped = self.body.evaluate(self.inputs_of(X), self.x_transform, self.clips)
        return outputs if self.expression else self.y_transform.invert(outputs), clipped

    def faults(self, X: ArrayLike) -> list[tuple[str, np.ndarray]]:
        """Why the model predicts NaN, as in "divides by 0", each with a mask of its rows."""
        if not isinstance(self.body, ClosedForm | DerivedNetwork):
            return []
        return list(self.body.faults(self.inputs_of(X), self.clips))

    def squared_errors(self, X: np.ndarray, y: np.ndarray) -> np.ndarray:
        """On the standardised target, since squares in its own units may underflow."""
        return ((self.predict(X) - y) / self.y_transform.scale) ** 2

    def node_outputs(self, X: np.ndarray) -> np.ndarray:
        """A network's nodes in prefix order × rows, each read as the target. The guard acts."""
        return self.y_transform.invert(self.network.node_values(X, self.x_transform))

    def submodel(self, locus: int) -> "Model":
        """The network below `locus`, whose output is also read as the target."""
        return replace(self, body=self.network.below(locus))

    def inputs_of(self, X: ArrayLike) -> np.ndarray:
        """Rows × inputs. A data frame is matched by name, and needs only the inputs in use."""
        if hasattr(X, "columns"):
            frame: Any = X
            used = list(self.input_ranges())
            if (places := places_of(list(frame.columns), self.names, used)) is not None:
                columns = frame.iloc if hasattr(frame, "iloc") else frame  # pandas, or Polars
                X = self.mean_rows(len(frame))
                X[:, used] = as_numbers(columns[:, places], "X")
        inputs = as_numbers(X, "X")
        if inputs.ndim == 1 and len(self.names) == 1:
            inputs = inputs[:, None]
        if inputs.ndim != 2 or inputs.shape[1] != len(self.names):
            raise Refusal(f"X must be rows × {len(self.names)} inputs, not {inputs.shape}")
        return inputs
