"""The records and codes that kernels share with Python.

A tree is a prefix array of genes: k for polynomial p_k, −j for input x_j, then zeros.
Saved runs hold these codes and field names: append to them, never renumber.
"""

import numpy as np

GENE = np.int16

GCV, MSE, REGULARISED, MDL, UNBIASED = range(5)
TOURNAMENT, RANK, TRUNCATION, PROPORTIONATE, CUSTOM_SELECTION = range(5)
CONTEXT, UNIFORM, REPLACEMENT, HIERARCHICAL, CUSTOM_MUTATION = range(5)
RAMPED, GROW, FULL, MODIFIED_GROW, PROTOTYPE, BIJECTION, GRAMMAR = range(7)

OPERATORS = ("crossover", "mutation", "injection")
CROSSOVER, MUTATION, INJECTION = range(3)
EDITS = (
    "none",
    "insert",
    "delete",
    "substitute",
    "swap",
    "graft",
    "piece",
    "splice",
    "redraw",
    "replace",
    "custom",
)
NO_EDIT, INSERT, DELETE, SUBSTITUTE, SWAP, GRAFT, PIECE, SPLICE, REDRAW, REPLACE, CUSTOM = range(11)
OUTCOMES = ("new", "copy", "rejected")
NEW, COPY, REJECTED = range(3)


def _record(**fields: object) -> np.dtype:
    return np.dtype(list(fields.items()), align=True)


RULES = _record(
    seed="u8",
    mu="f8",
    kappa="f8",
    ridge="f8",
    truncation="f8",
    replacement_rate="f8",
    branch_probability="f8",
    max_size="i8",
    max_depth="i8",
    initial_depth="i8",
    initial_size="i8",
    tournament="i8",
    fitness="i8",
    selection="i8",
    mutation="i8",
    creation="i8",
    n_inputs="i8",
    n_polynomials="i8",
    polynomials=("i2", (16,)),
    kappa_cuts="?",
    replace_after_crossover="?",
)

# A NaN fitness asks for evaluation. `born` and `slot` name the birth that last changed the tree.
MEMBER = _record(fitness="f8", mse="f8", size="i4", n_weights="i4", born="i4", slot="i4")

BIRTH = _record(
    probability="f8",
    draw="f8",
    mate_probability="f8",
    mate_draw="f8",
    parent="i4",
    mate="i4",
    locus="i2",
    mate_locus="i2",
    operator="i1",
    edit="i1",
    outcome="i1",
)

SUMMARY = _record(
    best_fitness="f8",
    median_fitness="f8",
    best_mse="f8",
    mean_size="f8",
    evaluations="i8",
    best_size="i4",
    mutations="i4",
    mutated="i4",
    crossovers="i4",
    kept_whole="i4",
    new="i4",
    rejected="i4",
)

# One fitted subtree. `sums` are Σz, Σz², Σz³, Σz⁴, Σzy and Σz²y of its output z, once `summed`.
NODE = _record(
    key="i8",
    column="u4",
    n_weights="i4",
    pins="u1",
    used="?",
    column_used="?",
    summed="?",
    sse="f8",
    weight_squares="f8",
    weights=("f8", (6,)),
    sums=("f8", (6,)),
)

# An output that waits to be written: its node, its column, and the columns of its children.
WRITE = _record(node="u4", column="u4", left="u4", right="u4", with_sums="?")

# A cache's sizes, clock hands and counts.
CACHE = _record(
    rows="i8",
    block="i8",
    first_free="i8",
    node_hand="i8",
    column_hand="i8",
    fits="i8",
    outputs="i8",
)

# Room for one node's [HᵀH | Hᵀy] and its solution.
SYSTEM = _record(matrix=("f8", (6, 7)), weights=("f8", (6,)))

# How far the loop has come. Once `bred`, the next generation is scored up to the place `scored`.
PROGRESS = _record(finished="i8", evaluations="i8", scored="i8", bred="?")

# Table 2.1: which of 1, a, b, ab, a², b² each polynomial has. Row 0 is unused.
TERMS = np.array(
    [
        [int(flag) for flag in row]
        for row in (
            "000000",
            "111100",
            "111000",
            "110100",
            "110110",
            "110001",
            "111010",
            "110011",
            "100011",
            "111111",
            "111110",
            "110111",
            "100111",
            "110101",
            "111011",
            "100100",
            "100110",
        )
    ],
    dtype=np.bool_,
)
