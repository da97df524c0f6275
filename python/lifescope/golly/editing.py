"""The commands that read and write cells."""

from collections.abc import Sequence

from .._native import Pattern
from .cell_lists import Cells, encloses, rectangle_of
from .session import session

# Golly gives no rectangle that reaches beyond this.
LIMITS = (-(10**9), -(10**9), 2 * 10**9 + 1, 2 * 10**9 + 1)


def setcell(x: int, y: int, state: int) -> None:
    session.universe.set_cell(x, y, state)


def getcell(x: int, y: int) -> int:
    return session.universe.cell(x, y)


def getrect() -> list[int]:
    bounds = session.universe.simulator().bounds
    if bounds and not encloses(LIMITS, bounds):
        raise ValueError("the pattern reaches more than 10^9 cells from the origin")
    return list(bounds or ())


def getcells(rectangle: Sequence[int]) -> list[int]:
    return _cells_within(rectangle).to_list() if len(rectangle) else []


def hash(rectangle: Sequence[int]) -> int:
    """Scripts store these numbers, so they are Golly's to the bit."""
    cells = _cells_within(rectangle)
    left, top = rectangle[:2]
    factor, mask = 1_000_003, 2**32 - 1
    number = 31_415_962
    for index, (x, y) in enumerate(zip(cells.xs, cells.ys, strict=True)):
        number = ((number * factor ^ y - top) * factor ^ x - left) & mask
        if cells.states:
            number = (number * factor ^ cells.states[index]) & mask
    return number - 2**32 if number >= 2**31 else number


def _cells_within(rectangle: Sequence[int]) -> Cells:
    area = rectangle_of(rectangle)
    session.universe.check_fits(area)
    return session.universe.cells_within(area)


def putcells(
    cell_list: list[int],
    x0: int = 0,
    y0: int = 0,
    axx: int = 1,
    axy: int = 0,
    ayx: int = 0,
    ayy: int = 1,
    mode: str = "or",
) -> None:
    """Every mode touches only the cells that are listed."""
    universe = session.universe
    cells = Cells.of_list(cell_list).transformed(x0, y0, axx, axy, ayx, ayy)
    mode = mode.lower()
    if mode not in ("or", "copy", "not", "and", "xor"):
        raise ValueError(f"the mode must be and, copy, not, or or xor, and not {mode!r}")
    if mode == "copy" or (mode == "or" and all(cells.states or ())):
        universe.put(cells)
        return
    highest = universe.rule.states - 1
    for x, y, state in zip(cells.xs, cells.ys, cells.all_states(), strict=True):
        old = universe.cell(x, y)
        if mode == "or":
            new = state or old
        elif mode == "not":
            new = highest - state if cells.states else 0
        elif mode == "and":
            new = old if old == state else 0
        else:
            new = xor(old, state, highest)
        universe.set_cell(x, y, new)


def xor(old: int, state: int, highest: int) -> int:
    """A cell stays as it is if the rule lacks the resulting state."""
    return old ^ state if old ^ state <= highest else old


def evolve(cell_list: list[int], generations: int) -> list[int]:
    pattern = Pattern.from_coordinates(*Cells.of_list(cell_list), rule=session.universe.rule)
    return Cells.of_pattern(pattern.step(generations)).to_list()


COMMANDS = [evolve, getcell, getcells, getrect, hash, putcells, setcell]
