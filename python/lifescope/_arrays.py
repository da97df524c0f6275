"""Steps grids that are NumPy arrays."""

import math
import operator
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._native import Batch, Rule
from ._states import as_bytes, as_grids

Rules = str | Rule | Sequence[str | Rule]
Edges = Literal["wrap", "dead"]
Engine = Literal["auto", "cpu", "gpu", "reference"]


def step(
    grids: ArrayLike,
    generations: int = 1,
    *,
    rule: Rules = "B3/S23",
    edges: Edges = "wrap",
    out: NDArray[Any] | None = None,
    start: int = 0,
    engine: Engine = "auto",
    threads: int | None = None,
) -> NDArray[Any]:
    """Returns the grids so many generations later, in the same shape and type.

    `grids` has the shape [..., H, W], and holds integers or booleans. Each side is at least 3. `rule` is one for all
    grids, or a list with one for each. `out` takes the result, and may be `grids` itself. `start` is the generation
    that the grids are in, which matters only under a rule whose background flashes. By default all cores work.
    """
    array = as_grids(grids)
    batch = _batch_for(array, rule, edges, start, engine, threads)
    return _stepped(batch, array, generations, None, out)


def trajectory(
    grids: ArrayLike,
    generations: int,
    *,
    every: int = 1,
    rule: Rules = "B3/S23",
    edges: Edges = "wrap",
    out: NDArray[Any] | None = None,
    start: int = 0,
    engine: Engine = "auto",
    threads: int | None = None,
) -> NDArray[Any]:
    """Returns the grids as they are, `every` generations later, and so on up to `generations`.

    The result has the shape [generations // every + 1, ..., H, W]. The other arguments are those of `step`.
    """
    array = as_grids(grids)
    batch = _batch_for(array, rule, edges, start, engine, threads)
    return _stepped(batch, array, generations, every, out)


def populations(
    grids: ArrayLike,
    generations: int,
    *,
    every: int = 1,
    rule: Rules = "B3/S23",
    edges: Edges = "wrap",
    start: int = 0,
    engine: Engine = "auto",
    threads: int | None = None,
) -> NDArray[np.int64]:
    """Returns only the number of cells in any state but 0, for each grid that `trajectory` would give."""
    array = as_grids(grids)
    batch = _batch_for(array, rule, edges, start, engine, threads)
    frames = count_frames(generations, every)
    counts = batch.populations(as_bytes(array).ravel(), generations, every)
    return counts.view(np.int64).reshape((frames, *array.shape[:-2]))


def count_frames(generations: int, every: int) -> int:
    if operator.index(generations) < 0:
        raise ValueError(f"generations cannot be negative, as {generations} is")
    if operator.index(every) < 1:
        raise ValueError(f"every must be at least 1, and not {every}")
    return int(generations) // int(every) + 1


def _batch_for(array: NDArray[Any], rule: Rules, edges: str, start: int, engine: str, threads: int | None) -> Batch:
    height, width = array.shape[-2:]
    if isinstance(rule, list | tuple | np.ndarray):
        rules = list(rule)
        count = math.prod(array.shape[:-2])
        if len(rules) != count:
            raise ValueError(f"there are {count} grids and {len(rules)} rules")
    else:
        rules = [rule]
    return Batch((width, height), rules, edges, start, engine, threads)


def _stepped(
    batch: Batch, array: NDArray[Any], generations: int, every: int | None, out: NDArray[Any] | None
) -> NDArray[Any]:
    frames = () if every is None else (count_frames(generations, every),)
    shape = (*frames, *array.shape)
    if out is not None:
        _check_output(out, shape)
    dtype = array.dtype if out is None else out.dtype
    if batch.states - 1 > (1 if dtype == np.bool_ else np.iinfo(dtype).max):
        raise ValueError(f"the rule has {batch.states} states, which {dtype} cannot hold")

    cells = as_bytes(array)
    takes_bytes = dtype.itemsize == 1 and (
        out is None or (out.flags.c_contiguous and not np.may_share_memory(out, cells))
    )
    bytes_per_cell = (dtype.itemsize if out is None else 0) + (0 if takes_bytes else 1)
    bytes_per_grid = math.prod((*frames, *array.shape[-2:], bytes_per_cell))
    batch.check_room(math.prod(array.shape[:-2]), min(bytes_per_grid, 2**64 - 1))
    result = np.empty(shape, dtype) if out is None else out
    states = np.asarray(result).view(np.uint8) if takes_bytes else np.empty(shape, np.uint8)
    batch.step(cells.ravel(), generations, every, states.ravel())
    if not takes_bytes:
        np.copyto(result, states, casting="unsafe")
    return result


def _check_output(out: NDArray[Any], shape: tuple[int, ...]) -> None:
    if not isinstance(out, np.ndarray) or out.dtype.kind not in "biu":
        raise TypeError("out must be a NumPy array of integers or booleans")
    if out.shape != shape:
        raise ValueError(f"out has the shape {out.shape}, and the result {shape}")
    if not out.flags.writeable:
        raise ValueError("out is read-only")
