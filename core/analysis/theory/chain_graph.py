"""A drawing of a Markov chain of populations."""

from dataclasses import dataclass

import numpy as np

from core.analysis.theory.markov import Chain

MOST_ARROWS = 240


@dataclass(frozen=True)
class ChainGraph:
    """`positions` by state, within ±1; `arrows` are the likeliest (from, to) between states."""

    positions: np.ndarray
    arrows: np.ndarray

    @classmethod
    def of(cls, chain: Chain) -> "ChainGraph":
        """Populations that differ in one member pull each other close."""
        import networkx as nx

        differing = np.array([np.abs(chain.counts - row).sum(axis=1) for row in chain.counts]) // 2
        layout = nx.spring_layout(nx.from_numpy_array(differing == 1), seed=0, iterations=100)
        moves = chain.matrix * (differing > 0)
        each = int(np.clip(MOST_ARROWS // len(moves), 1, 3))
        likeliest = np.argsort(-moves, axis=1, kind="stable")[:, :each]
        arrows = np.c_[np.repeat(np.arange(len(moves)), likeliest.shape[1]), likeliest.ravel()]
        return cls(np.array(list(layout.values())), arrows[moves[tuple(arrows.T)] > 0])
