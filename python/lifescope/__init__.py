"""A fast Game of Life engine, exact to the cell.

`step`, `trajectory` and `populations` work on arrays. A `Pattern` is a value, and a `Simulator` changes in place and
holds patterns of any size. `search` takes the census of random soups, on one machine or on many.
"""

from ._arrays import populations, step, trajectory
from ._film import Film
from ._native import VERSION, Haul, LifescopeWarning, Pattern, Rule, Simulator, Verdict, adapters, name_of
from ._progress import set_progress
from ._search import search

__version__ = VERSION

__all__ = [
    "Film",
    "Haul",
    "LifescopeWarning",
    "Pattern",
    "Rule",
    "Simulator",
    "Verdict",
    "adapters",
    "name_of",
    "populations",
    "search",
    "set_progress",
    "step",
    "trajectory",
]
