"""Brings arrays into the one form that the library takes: a byte for each cell, row after row."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

MAX_STATE = 255


def as_grids(cells: ArrayLike) -> NDArray[Any]:
    """Returns the cells as an array of shape [..., H, W] in their own type, which must hold whole numbers."""
    array = np.asarray(cells)
    if array.dtype.kind not in "biu":
        advice = ": convert them with astype" if array.dtype.kind == "f" else ""
        raise TypeError(f"cells must be integers or booleans, and not {array.dtype}{advice}")
    if array.ndim < 2:
        raise ValueError(f"a grid has rows and columns, so its shape cannot be {array.shape}")
    return array


def as_bytes(array: NDArray[Any]) -> NDArray[np.uint8]:
    """Returns the same states in C order. It copies them only if they are not like that already."""
    if array.dtype in (np.uint8, np.bool_):
        return np.ascontiguousarray(array).view(np.uint8)
    # A negative number has high bits set, so one pass finds what is too small or too large.
    if not 0 <= int(np.bitwise_or.reduce(array, axis=None)) <= MAX_STATE:
        index = tuple(int(place) for place in np.argwhere((array < 0) | (array > MAX_STATE))[0])
        raise ValueError(f"the cell at {index} has the state {array[index]}, which no rule has")
    return array.astype(np.uint8, order="C")


def one_grid(cells: ArrayLike) -> NDArray[np.uint8]:
    array = as_grids(cells)
    if array.ndim != 2:
        raise ValueError(f"a pattern is one grid, so its shape cannot be {array.shape}")
    return as_bytes(array)
