"""Searches random soups, here or on a cluster."""

import math
import operator
import os
import warnings
from typing import TYPE_CHECKING, Literal

from ._native import Haul, LifescopeWarning, Rule, Search

if TYPE_CHECKING:
    from distributed import Client

END_OF_SOUPS = 2**64 - 1


def search(
    root: str,
    soups: int | None,
    *,
    first: int = 0,
    symmetry: str = "C1",
    rule: str | Rule = "B3/S23",
    path: str | os.PathLike[str] | None = None,
    client: "Client | None" = None,
    engine: Literal["auto", "cpu", "gpu"] = "auto",
    threads: int | None = None,
) -> Haul:
    """Runs so many of Catagolue's soups, from number `first` on, and takes the census of them all.

    With `soups=None` it runs until it is interrupted. With a `path`, the result is written there as the search goes,
    and a search that finds such a file goes on from it. It is the file of `lifescope search -o`.

    With a Dask `client`, its workers do the searching. The result is the same as that of one machine.
    """
    if soups is None and path is None:
        raise ValueError("a search without an end needs a path, or its result would be lost")
    end = END_OF_SOUPS if soups is None else operator.index(first) + operator.index(soups)
    if not 0 <= first <= end <= END_OF_SOUPS:
        raise ValueError(f"soups are numbered from 0 to 2**64 - 2, so there are no {soups} from {first} on")
    # Another thread may change the working folder while the search runs.
    state = Search(root, symmetry, rule, path and os.path.abspath(path))
    if client is None:
        messages = state.run((first, end), math.inf, engine, threads)
    elif threads is not None:
        raise ValueError("with a client, each worker uses the threads that it was started with")
    else:
        from ._cluster import search_on

        messages = search_on(client, state, range(first, end), engine)
    for message in messages:
        warnings.warn(message, LifescopeWarning, stacklevel=2)
    return state.haul
