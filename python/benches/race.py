"""Times the package beside NumPy, and beside JAX and python-lifelib where they are installed.

usage: python python/benches/race.py [arrays] [patterns] [golly] [cluster]

It needs a release build, such as `pip install .` makes. The two sides of a race take turns on one thread, the best time
of each counts, and their results must be equal.
"""

import functools
import importlib.util
import itertools
import json
import os
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np

import lifescope as ls

Work = Callable[[], Any]

GLIDER = "bo$2bo$3o!"
BLOCK = "2o$2o!"


def race(name: str, ours: Work, theirs: Work, rounds: int = 5, calls: int = 1) -> None:
    best = [float("inf")] * 2
    results = [None] * 2
    for _ in range(rounds):
        for side, work in enumerate((ours, theirs)):
            started = time.perf_counter()
            for _ in range(calls):
                results[side] = work()
            best[side] = min(best[side], (time.perf_counter() - started) / calls)
    if not np.array_equal(*results):
        sys.exit(f"{name}: the results differ")
    print(f"{best[1] / best[0]:8.1f}x  {name}  ({best[0] * 1e6:,.1f} µs; {best[1] * 1e6:,.1f} µs)", flush=True)


def roll_once(numpy: Any, grids: Any) -> Any:  # noqa: ANN401
    """The usual way: add up the eight neighbours."""
    shifts = [(dy, dx) for dy in (-1, 0, 1) for dx in (-1, 0, 1) if dy or dx]
    neighbours = sum(numpy.roll(grids, shift, (-2, -1)) for shift in shifts)
    return ((neighbours == 3) | ((neighbours == 2) & (grids == 1))).astype(grids.dtype)


def by_numpy(grids: np.ndarray, generations: int) -> np.ndarray:
    for _ in range(generations):
        grids = roll_once(np, grids)
    return grids


def arrays() -> None:
    rivals = {"NumPy": by_numpy}
    if importlib.util.find_spec("jax"):
        import jax

        compiled = jax.jit(lambda grids, n: jax.lax.fori_loop(0, n, lambda _, now: roll_once(jax.numpy, now), grids))
        rivals["JAX"] = lambda grids, generations: np.asarray(compiled(grids, generations))
    for shape in ((1024, 64, 64), (4096, 4096)):
        grids = np.random.default_rng(1).integers(2, size=shape, dtype=np.uint8)
        for generations, rounds in ((1, 20), (256, 2)):
            ours = functools.partial(ls.step, grids, generations, engine="cpu", threads=1)
            for rival, step in rivals.items():
                race(f"{shape} to {generations} / {rival}", ours, functools.partial(step, grids, generations), rounds)


def patterns() -> None:
    import lifelib

    for rule in ("b3s23", "b36s23"):
        race_patterns(rule, ls.Rule(rule), lifelib.load_rules(rule).lifetree(n_layers=1))


def race_patterns(name: str, rule: ls.Rule, tree: Any) -> None:  # noqa: ANN401
    glider, block = ls.Pattern(GLIDER, rule), ls.Pattern(BLOCK, rule).shift(9, 7)
    their_glider, their_block = tree.pattern(GLIDER), tree.pattern(BLOCK).shift(9, 7)
    both, their_both = glider | block, their_glider + their_block
    places, their_places = (itertools.product(range(40), repeat=2) for _ in range(2))
    sides: dict[str, tuple[Work, Work]] = {
        "read": (lambda: ls.Pattern(GLIDER, rule).population, lambda: tree.pattern(GLIDER).population),
        "step once": (lambda: glider.step().population, lambda: their_glider[1].population),
        # lifelib remembers a pattern's future, so each collision is another.
        "collide": (
            lambda: (glider | block.shift(*next(places))).step(256).population,
            lambda: (their_glider + their_block.shift(*next(their_places)))[256].population,
        ),
        "shift": (lambda: glider.shift(5, 3).bounds, lambda: their_glider.shift(5, 3).bounding_box),
        "turn": (lambda: glider.turn().population, lambda: their_glider("rcw").population),
        "unite": (lambda: (glider | block).population, lambda: (their_glider + their_block).population),
        "intersect": (lambda: (both & block).population, lambda: (their_both & their_block).population),
        "crop": (lambda: both.crop((0, 0, 5, 5)).population, lambda: their_both[0:5, 0:5].population),
        "compare": (lambda: both == glider, lambda: their_both == their_glider),
        "find": (lambda: len(both.find(block)), lambda: their_both.match(their_block, halo="3o$3o$3o!").population),
        "components": (lambda: len(both.components()), lambda: len(their_both.components())),
        "coordinates": (lambda: len(both.coordinates()), lambda: len(their_both.coords())),
        "RLE": (lambda: "!" in both.rle(), lambda: "!" in their_both.rle_string()),
        # lifelib keeps a pattern's code, so each side is given a new pattern.
        "apgcode": (lambda: glider.shift(1, 0).apgcode(), lambda: their_glider.shift(1, 0).apgcode),
        "period": (lambda: glider.shift(1, 0).identify().period, lambda: their_glider.shift(1, 0).period),
    }
    for call, (ours, theirs) in sides.items():
        race(f"{name}: {call} / lifelib", ours, theirs, calls=200)


def golly() -> None:
    from lifescope.golly.module import make_module

    g = make_module()
    cells = [(x, y) for y in range(1000) for x in range(1000)]
    started = time.perf_counter()
    for x, y in cells:
        g.setcell(x, y, x * y & 1)
    population = int(g.getpop())
    between = time.perf_counter()
    if sum(g.getcell(x, y) for x, y in cells) != population:
        sys.exit("getcell and getpop differ")
    print(f"setcell {between - started:.2f} µs, getcell {time.perf_counter() - between:.2f} µs")


def cluster() -> None:
    from distributed import Client

    with Client(n_workers=1, threads_per_worker=1, dashboard_address=None) as client:
        rates = []
        for workers in (1, 2):
            client.cluster.scale(workers)
            client.wait_for_workers(workers)
            ls.search("warm_", 5000, client=client, engine="cpu")
            haul = ls.search("race_", 200_000 * workers, client=client, engine="cpu")
            rates.append(haul.soups / haul.seconds)
    print(f"{rates[1] / rates[0]:8.2f}x  two workers / one  ({rates[1]:,.0f} and {rates[0]:,.0f} soups a second)")
    # A card's task has tens of millions of soups, and so far more kinds than these. Made-up codes stand for them.
    result = json.loads(haul.to_json())
    result["objects"] += [result["objects"][-1] | {"apgcode": f"xs20_{kind}"} for kind in range(5000)]
    parts = [json.dumps(result | {"ranges": [{"first": first, "soups": 1}]}) for first in range(50)]
    search = ls._native.Search("race_", "C1", "B3/S23", None)
    started = time.perf_counter()
    for text in parts:
        search.add(ls.Haul.from_json(text))
    milliseconds = 1000 * (time.perf_counter() - started) / len(parts)
    print(f"reading and merging a part with 5,000 kinds in {len(parts[0]):,} bytes takes {milliseconds:.1f} ms")


if __name__ == "__main__":
    cores = os.sched_getaffinity(0)
    for part in (arrays, patterns, golly, cluster):
        if part.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            # JAX has no setting for one thread.
            os.sched_setaffinity(0, cores if part is cluster else {min(cores)})
            part()
