"""The operators that a run can use, built-in and plug-in alike: one entry for each."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from core.kernels import records


@dataclass(frozen=True)
class Operator:
    name: str  # in settings, links and saved runs
    label: str
    help: str
    code: int  # what the kernels branch on
    function: Callable[..., Any] | None = None  # a plug-in's; the kernels leave its work to this


class Registry(Mapping[str, str]):
    """The `entries` of one kind. As a mapping it is name → label, like any setting's choices."""

    def __init__(self, *operators: Operator) -> None:
        self.entries = {operator.name: operator for operator in operators}

    def __getitem__(self, name: str) -> str:
        return self.entries[name].label

    def __iter__(self) -> Iterator[str]:
        return iter(self.entries)

    def __len__(self) -> int:
        return len(self.entries)

    def __or__(self, labels: Mapping[str, str]) -> dict[str, str]:
        return {**self, **labels}


MUTATIONS = Registry(
    Operator(
        "context", "Context-preserving", "One insert, delete or substitution.", records.CONTEXT
    ),
    Operator("uniform", "Uniform replacement", "Draws every allele again.", records.UNIFORM),
    Operator("replacement", "Replacement", "Changes each allele at a rate.", records.REPLACEMENT),
    Operator(
        "hierarchical",
        "Hierarchical variable-length",
        "Adds or drops whole subtrees.",
        records.HIERARCHICAL,
    ),
)
SELECTIONS = Registry(
    Operator("tournament", "Tournament", "The best of a few random trees.", records.TOURNAMENT),
    Operator("rank", "Rank", "The chance falls linearly with the rank.", records.RANK),
    Operator("truncation", "Truncation", "Any of the best share, equally.", records.TRUNCATION),
    Operator(
        "proportionate",
        "Fitness-proportionate",
        "The chance follows the margin over the worst fitness.",
        records.PROPORTIONATE,
    ),
)
CREATIONS = Registry(
    Operator("ramped", "Ramped Grow/Full", "Grow and Full in turn, at each depth.", records.RAMPED),
    Operator("grow", "Grow", "A node or a leaf, with equal chances.", records.GROW),
    Operator("full", "Full", "Every leaf at the same depth.", records.FULL),
    Operator(
        "modified_grow",
        "Modified Grow",
        "Grow, with the chance of a node set for a mean size.",
        records.MODIFIED_GROW,
    ),
    Operator("prototype", "Prototype tree", "Grow, with a chosen threshold.", records.PROTOTYPE),
    Operator(
        "bijection",
        "Bijection",
        "Each shape of a size equally often, from a shuffled word.",
        records.BIJECTION,
    ),
    Operator(
        "grammar",
        "Uniform from the grammar",
        "Each shape of a size equally often, by counting derivations.",
        records.GRAMMAR,
    ),
)
FITNESSES = Registry(
    Operator("gcv", "GCV", "MSE/(1 − W/N)², for W weights and N rows.", records.GCV),
    Operator("mse", "MSE", "The fit alone.", records.MSE),
    Operator("regularised", "Regularised error", "(Σe² + λΣw²)/N.", records.REGULARISED),
    Operator("mdl", "MDL", "½N·ln MSE + ½W·ln N, for W weights and N rows.", records.MDL),
    Operator("unbiased", "Σe²/(N − W − 1)", "The error of section 2.1.2.", records.UNBIASED),
)
