"""Pruning by the optimal brain surgeon (Hassibi & Stork, 1993), on terms and on whole leaves."""

import numpy as np

from core.fitting.network import AA, AB, BB, NODE, SIDE_TERMS, Network, tidied
from core.fitting.refine import Refined


def cheapest_cut(refined: Refined) -> tuple[float, Network] | None:
    """The cut that adds least loss for each weight saved: that loss, and the network after it.

    Setting the weights q to 0 adds w_qᵀ([H⁻¹]_qq)⁻¹w_q, once the others have made up for it.
    """
    cuts = _cuts(refined)
    if not cuts:
        return None
    # A shorter cut is padded with spare weights, which are 0 and stand alone.
    count = len(refined.places)
    inverse = np.eye(count + 2)
    inverse[:count, :count] = refined.whitener.T @ refined.whitener
    weights = np.append(refined.free_weights, [0, 0])
    groups = np.array([[*group, count, count + 1][:3] for group, _ in cuts])
    blocks = inverse[groups[:, :, None], groups[:, None, :]] * (1 + 1e-12 * np.eye(3))
    forces = np.linalg.solve(blocks, weights[groups][:, :, None])[:, :, 0]
    losses = (forces * weights[groups]).sum(axis=1) / [saved for _, saved in cuts]
    best = int(losses.argmin())

    cut = weights.copy()
    cut[groups[best]] = 0
    made_up = weights - inverse[:, groups[best]] @ forces[best]
    made_up[groups[best]] = 0
    # Far from where the linear view holds, making up does more harm than good.
    trials = [refined.moved((new - weights)[:count]) for new in (made_up, cut)]
    return float(losses[best]), tidied(min(trials, key=lambda trial: trial.loss).network)


def _cuts(refined: Refined) -> list[tuple[list[int], int]]:
    """Groups of free weights that can go together, and how many weights each saves."""
    network = refined.network
    index = {place: at for at, place in enumerate(refined.places.tolist())}
    weights, inputs = network.weights.tolist(), network.inputs.tolist()
    cuts = []
    for locus in network.nodes.tolist():
        own, first = weights[locus], 6 * locus
        cuts += [([index[first + term]], 1) for term in (AB, AA, BB) if first + term in index]
        for side, child in enumerate((locus + 1, network.rights[locus])):
            group = [first + term for term in SIDE_TERMS[side] if own[term]]
            if inputs[child] != NODE and group and all(place in index for place in group):
                node_goes_too = not own[BB - side]
                cuts.append(([index[place] for place in group], len(group) + 2 * node_goes_too))
    return cuts
