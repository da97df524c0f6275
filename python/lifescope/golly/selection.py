"""The commands for the selection and the clipboard, which is the script's own."""

import random
import re
from collections.abc import Sequence

from .._native import Pattern, Simulator
from .cell_lists import Cells, Rectangle, rectangle_of
from .editing import xor
from .session import session


def _selection() -> Rectangle:
    area = session.universe.settings.selection
    if area is None:
        raise ValueError("there is no selection")
    return area


def select(rectangle: Sequence[int]) -> None:
    area = rectangle_of(rectangle) if len(rectangle) else None
    if area:
        session.universe.check_fits(area)
    session.universe.settings.selection = area


def getselrect() -> list[int]:
    return list(session.universe.settings.selection or ())


def shrink(remove_if_empty: bool = False) -> None:
    bounds = session.universe.simulator().pattern(_selection()).bounds
    if bounds or remove_if_empty:
        session.universe.settings.selection = bounds


def clear(where: int) -> None:
    """0 is inside the selection, and anything else outside."""
    area = _selection()
    simulator = session.universe.simulator()
    if where == 0:
        simulator.clear(area)
        return
    inside = simulator.pattern(area)
    simulator.clear()
    simulator.insert(inside)


def randfill(percentage: int) -> None:
    if not 1 <= percentage <= 100:
        raise ValueError(f"the percentage must be from 1 to 100, and not {percentage}")
    left, top, width, height = area = _selection()
    chance = random.SystemRandom()
    soup = Simulator(density=percentage / 100, seed=chance.getrandbits(64), size=(width, height), edges="open")
    simulator = session.universe.simulator()
    simulator.clear(area)
    # A soup is centred on the origin.
    simulator.insert(soup.pattern(), left + width // 2, top + height // 2)
    states = session.universe.rule.states
    if states > 2:
        cells = session.universe.cells_within(area)
        simulator.set_cells(cells.xs, cells.ys, chance.choices(range(1, states), k=len(cells.xs)))


def flip(direction: int) -> None:
    """0 swaps left and right, and anything else top and bottom."""
    left, top, width, height = area = _selection()
    if direction == 0:
        _move_selection(area, 2 * left + width - 1, 0, -1, 0, 0, 1)
    else:
        _move_selection(area, 0, 2 * top + height - 1, 1, 0, 0, -1)


def rotate(direction: int) -> None:
    """0 is clockwise. The selection turns about its middle, and covers what was in its new place."""
    left, top, width, height = _selection()
    overhang = (width - 1) // 2 - (height - 1) // 2
    new_left, new_top = left + overhang, top - overhang
    turned = (new_left, new_top, height, width)
    if direction == 0:
        _move_selection(turned, new_left + top + height - 1, new_top - left, 0, -1, 1, 0)
    else:
        _move_selection(turned, new_left - top, new_top + left + width - 1, 0, 1, -1, 0)


def _move_selection(target: Rectangle, *transformation: int) -> None:
    universe = session.universe
    universe.check_fits(target)
    cells = universe.cells_within(_selection()).transformed(*transformation)
    universe.simulator().clear(_selection())
    universe.simulator().clear(target)
    universe.put(cells)
    universe.settings.selection = target


def advance(where: int, generations: int) -> None:
    """Steps what is inside the selection, or else outside, alone. What crosses its edge dies at once."""
    if generations <= 0:
        return
    area = _selection()
    simulator = session.universe.simulator()
    inside = simulator.pattern(area)
    outside = simulator.pattern() - inside
    for _ in range(generations):
        if where == 0:
            inside = inside.step().crop(area)
        else:
            outside = outside.step()
            outside -= outside.crop(area)
    simulator.clear()
    simulator.insert(inside | outside)


def copy() -> None:
    area = _selection()
    text = session.universe.simulator().pattern(area).rle(area)
    session.clipboard = re.sub(r"\A#CXRLE.*\n", "", text)


def cut() -> None:
    copy()
    clear(0)


def setclipstr(text: str) -> None:
    if not isinstance(text, str):
        raise TypeError(f"the clipboard takes a str, and not {type(text).__name__}")
    session.clipboard = text


def getclipstr() -> str:
    return session.clipboard


def _read_clipboard() -> tuple[Cells, int, int]:
    """Returns the cells from (0, 0) on, with the width and the height of their rectangle."""
    if not session.clipboard.strip():
        raise ValueError("there is no pattern in the clipboard")
    # Neither a position nor a grid matters to a paste.
    text = re.sub(r"(?m)^#CXRLE.*\n|(?<=\S):[PTKCS][-+*,\d]+[ \r]*$", "", session.clipboard)
    header = re.search(r"(?m)^\s*x\s*=\s*(\d+)\s*,\s*y\s*=\s*(\d+)(.*rule)?", text)
    own_rule = session.universe.rule
    pattern = Pattern(text) if own_rule.states == 2 or (header and header[3]) else Pattern(text, own_rule)
    left, top, width, height = pattern.bounds or (0, 0, 0, 0)
    if header is None or min(left, top) < 0 or pattern.rule.grid:
        return Cells.of_pattern(pattern).transformed(-left, -top), width, height
    return Cells.of_pattern(pattern), max(int(header[1]), left + width), max(int(header[2]), top + height)


def getclip() -> list[int]:
    cells, width, height = _read_clipboard()
    return [width, height, *cells.to_list()]


def paste(x: int, y: int, mode: str) -> None:
    mode = mode.lower()
    if mode not in ("and", "copy", "or", "xor"):
        raise ValueError(f"the mode must be and, copy, or or xor, and not {mode!r}")
    universe = session.universe
    cells, width, height = _read_clipboard()
    if width == 0 or height == 0:
        return
    area = (x, y, width, height)
    universe.check_fits(area)
    highest = universe.rule.states - 1
    xs, ys, _ = cells.transformed(x, y)
    states = [min(state, highest) for state in cells.all_states()]
    if mode in ("and", "xor"):
        pairs = zip(map(universe.cell, xs, ys), states, strict=True)
        states = [xor(old, state, highest) if mode == "xor" else old * (old == state) for old, state in pairs]
    if mode in ("and", "copy"):
        universe.simulator().clear(area)
    universe.put(Cells(xs, ys, states))


COMMANDS = [
    advance,
    clear,
    copy,
    cut,
    flip,
    getclip,
    getclipstr,
    getselrect,
    paste,
    randfill,
    rotate,
    select,
    setclipstr,
    shrink,
]
