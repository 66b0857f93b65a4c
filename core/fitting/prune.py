"""Pruning by the optimal brain surgeon (Hassibi & Stork, 1993), on terms and on whole leaves."""

import numpy as np

from core.fitting.network import AA, AB, BB, NODE, SIDE_TERMS, Network, tidied
from core.fitting.refine import Refined, refine


def pruned(refined: Refined, noise: float, most: float = np.inf, cuts: int = 1) -> Refined | None:
    """The network after its cheapest cuts, if they add under `most` to Σe² for each weight saved.

    The linearised network only finds up to `cuts` of them: they are made, and their real cost is
    measured. If several fail together, the first is tried alone.
    """
    network, made = _cheapest_cuts(refined, most, cuts)
    if not made:
        return None
    trial = refine(network, refined.rows, 1, noise)
    saved = refined.network.n_weights - trial.network.n_weights
    added = (trial.mse - refined.mse) * len(refined.rows)
    if saved > 0 and added < most * saved:
        return trial
    return pruned(refined, noise, most) if made > 1 else None


def _cheapest_cuts(refined: Refined, most: float, most_cuts: int) -> tuple[Network, int]:
    """Setting the weights q to 0 adds w_qᵀ([H⁻¹]_qq)⁻¹w_q, once the others have adjusted."""
    cuts = _cuts(refined)
    if not cuts:
        return refined.network, 0
    # A shorter cut is padded with spare weights, which are 0 and stand alone.
    count = len(refined.places)
    inverse = np.eye(count + 2)
    inverse[:count, :count] = refined.whitener.T @ refined.whitener
    weights = np.append(refined.free_weights, [0, 0])
    groups = np.array([[*group, count, count + 1][:3] for group, _ in cuts])
    savings = np.array([saved for _, saved in cuts])
    adjusted, gone, made = weights.copy(), np.zeros(count + 2, bool), 0
    while made < most_cuts and len(groups):
        blocks = inverse[groups[:, :, None], groups[:, None, :]] * (1 + 1e-12 * np.eye(3))
        multipliers = np.linalg.solve(blocks, adjusted[groups][:, :, None])[:, :, 0]
        losses = (multipliers * adjusted[groups]).sum(axis=1) / savings
        at = losses.argmin()
        if not losses[at] < most:
            break
        group = groups[at][groups[at] < count]
        columns, made = inverse[:, group], made + 1
        adjusted -= columns @ multipliers[at, : len(group)]
        gone[group] = True
        if made < most_cuts:
            inverse -= columns @ np.linalg.solve(blocks[at, : len(group), : len(group)], columns.T)
            left = ~gone[groups].any(axis=1) & (inverse.diagonal()[groups] > 0).all(axis=1)
            groups, savings = groups[left], savings[left]
    if not made:
        return refined.network, 0
    # Far from where the linearisation holds, adjusting the others does more harm than good.
    trials = [refined.moved((new * ~gone - weights)[:count]) for new in (adjusted, weights)]
    return tidied(min(trials, key=lambda trial: trial.loss).network), made


def _cuts(refined: Refined) -> list[tuple[list[int], int]]:
    """Groups of free weights that can go together, and how many weights each saves."""
    network = refined.network
    index = {place: at for at, place in enumerate(refined.places.tolist())}
    weights, inputs = network.weights.tolist(), network.inputs.tolist()
    cuts = []
    for locus in network.nodes.tolist():
        own, first = weights[locus], 6 * locus
        cuts += [([index[first + term]], 1) for term in (AB, AA, BB) if first + term in index]
        for side, child in enumerate((locus + 1, network.ends[locus + 1])):
            if inputs[child] == NODE:
                continue
            group = [index.get(first + term, -1) for term in SIDE_TERMS[side] if own[term]]
            if group and min(group) >= 0:
                node_goes_too = not own[BB - side]
                cuts.append((group, len(group) + 2 * node_goes_too))
    return cuts
