"""Makes pairs of boards, a few generations apart, on which to train a network.

usage: python training_pairs.py FILE.npz [PAIRS]
"""

import sys

import numpy as np

import lifescope as ls

SIDE = 25
GENERATIONS = 3

pairs = int(sys.argv[2]) if len(sys.argv) > 2 else 100_000
random = np.random.default_rng(0)
densities = random.uniform(0.1, 0.9, (pairs, 1, 1))
soups = random.random((pairs, SIDE, SIDE), np.float32) < densities

# After a few generations a soup looks like Life, and no longer like noise.
before = ls.step(soups, 5)
after = ls.step(before, GENERATIONS)
is_alive = after.any(axis=(1, 2))
np.savez_compressed(sys.argv[1], before=before[is_alive], after=after[is_alive])
print(f"{is_alive.sum()} pairs of {SIDE}x{SIDE} boards")
