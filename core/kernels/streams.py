"""Random streams keyed by (seed, generation, purpose, slot), from the SplitMix64 mixer.

No state outlives a stream, so there is none to save and looking at a run cannot change it.
"""

from typing import Any

import numpy as np

from core.kernels.jit import inner

_PURPOSES: Any = np.arange(5, dtype=np.int64)  # not literals, like prefix.START
CREATING, SELECTING, CROSSING, MUTATING, REPLACING = _PURPOSES
GOLDEN = np.uint64(0x9E3779B97F4A7C15)


def new_stream() -> np.ndarray:
    return np.zeros(1, np.uint64)


@inner
def mix(word: Any) -> Any:
    word = (word ^ (word >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    word = (word ^ (word >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return word ^ (word >> np.uint64(31))


@inner
def open_stream(stream: np.ndarray, seed: int, generation: int, purpose: int, slot: int) -> None:
    word = mix(np.uint64(seed) + GOLDEN)
    word = mix(word + np.uint64(generation) * GOLDEN)
    stream[0] = mix(word + np.uint64(slot * 8 + purpose) * GOLDEN)


@inner
def uniform(stream: np.ndarray) -> float:
    stream[0] += GOLDEN
    return (mix(stream[0]) >> np.uint64(11)) * 2.0**-53


@inner
def below(stream: np.ndarray, count: int) -> int:
    return int(uniform(stream) * count)
