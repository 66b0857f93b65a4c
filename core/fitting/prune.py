"""Pruning by the optimal brain surgeon (Hassibi & Stork, 1993), on terms and on whole leaves."""

import numpy as np

from core.fitting.network import AA, AB, BB, NODE, SIDE_TERMS, Network, tidied
from core.fitting.refine import Refined, refine


def pruned(refined: Refined, noise: float, most: float = np.inf) -> Refined | None:
    """The network after its cheapest cut, if that adds under `most` to Σe² for each weight saved.

    The linearised network only finds the cut: it is made, and its real cost is measured.
    """
    if (network := _cheapest_cut(refined, most)) is None:
        return None
    trial = refine(network, refined.rows, 1, noise)
    saved = refined.network.n_weights - trial.network.n_weights
    added = (trial.mse - refined.mse) * len(refined.rows)
    return trial if saved > 0 and added < most * saved else None


def _cheapest_cut(refined: Refined, most: float) -> Network | None:
    """Setting the weights q to 0 adds w_qᵀ([H⁻¹]_qq)⁻¹w_q, once the others have adjusted."""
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
    multipliers = np.linalg.solve(blocks, weights[groups][:, :, None])[:, :, 0]
    losses = (multipliers * weights[groups]).sum(axis=1) / [saved for _, saved in cuts]

    at = losses.argmin()
    if not losses[at] < most:
        return None
    zeroed, adjusted = weights.copy(), weights - inverse[:, groups[at]] @ multipliers[at]
    zeroed[groups[at]] = adjusted[groups[at]] = 0
    # Far from where the linearisation holds, adjusting the others does more harm than good.
    trials = [refined.moved((new - weights)[:count]) for new in (adjusted, zeroed)]
    return tidied(min(trials, key=lambda trial: trial.loss).network)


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
