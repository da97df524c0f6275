"""Golly's cell lists and rectangles, and the commands that only compute with them.

A cell list is flat. With an even length it has x and y for each cell. With an odd length it has x, y and the state,
and a 0 at the end if the length needs that.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .._native import Pattern

Rectangle = tuple[int, int, int, int]


class Cells(NamedTuple):
    xs: list[int]
    ys: list[int]
    # A list with two numbers for each cell has no states.
    states: list[int] | None

    @staticmethod
    def of_list(cell_list: list[int]) -> "Cells":
        if not isinstance(cell_list, list):
            raise TypeError(f"a cell list must be a list, and not {type(cell_list).__name__}")
        # A pattern of glife is a list whose indexing steps it.
        numbers = list.copy(cell_list)
        if len(numbers) % 2 == 0:
            return Cells(numbers[0::2], numbers[1::2], None)
        end = len(numbers) // 3 * 3
        return Cells(numbers[0:end:3], numbers[1:end:3], numbers[2:end:3])

    def to_list(self) -> list[int]:
        columns = [self.xs, self.ys] if self.states is None else [self.xs, self.ys, self.states]
        numbers = [0] * (len(columns) * len(self.xs))
        for index, column in enumerate(columns):
            numbers[index :: len(columns)] = column
        if self.states and len(numbers) % 2 == 0:
            numbers.append(0)
        return numbers

    @staticmethod
    def of_pattern(pattern: Pattern) -> "Cells":
        xs, ys = np.transpose(pattern.coordinates()).tolist()
        return Cells(xs, ys, pattern.states().tolist() if pattern.rule.states > 2 else None)

    def all_states(self) -> list[int]:
        return [1] * len(self.xs) if self.states is None else self.states

    def transformed(self, x0: int, y0: int, axx: int = 1, axy: int = 0, ayx: int = 0, ayy: int = 1) -> "Cells":
        xs = [x0 + x * axx + y * axy for x, y in zip(self.xs, self.ys, strict=True)]
        ys = [y0 + x * ayx + y * ayy for x, y in zip(self.xs, self.ys, strict=True)]
        return Cells(xs, ys, self.states)


def rectangle_of(numbers: Sequence[int]) -> Rectangle:
    if len(numbers) != 4:
        raise ValueError("a rectangle must be [x, y, width, height]")
    x, y, width, height = numbers
    if width <= 0 or height <= 0:
        raise ValueError(f"a rectangle's sides must be at least 1, and not {width}x{height}")
    return x, y, width, height


def encloses(outer: Rectangle, inner: Rectangle) -> bool:
    return all(outer[axis] <= inner[axis] <= outer[axis] + outer[axis + 2] - inner[axis + 2] for axis in (0, 1))


def transform(
    cell_list: list[int], x0: int, y0: int, axx: int = 1, axy: int = 0, ayx: int = 0, ayy: int = 1
) -> list[int]:
    return Cells.of_list(cell_list).transformed(x0, y0, axx, axy, ayx, ayy).to_list()


def join(first_list: list[int], second_list: list[int]) -> list[int]:
    first, second = Cells.of_list(first_list), Cells.of_list(second_list)
    has_states = first.states is not None or second.states is not None
    states = first.all_states() + second.all_states() if has_states else None
    return Cells(first.xs + second.xs, first.ys + second.ys, states).to_list()


def parse(text: str, x0: int = 0, y0: int = 0, axx: int = 1, axy: int = 0, ayx: int = 0, ayy: int = 1) -> list[int]:
    """Scripts count on Golly passing over whatever it does not know, so the library's strict reader will not do."""
    cells = _parse_picture(text) if "*" in text else _parse_runs(text)
    return cells.transformed(x0, y0, axx, axy, ayx, ayy).to_list()


def _parse_picture(text: str) -> Cells:
    rows = [row for line in text.split("\n") if (row := re.sub(r"[^.*]", "", line))]
    live = [(x, y) for y, row in enumerate(rows) for x, symbol in enumerate(row) if symbol == "*"]
    return Cells([x for x, _ in live], [y for _, y in live], None)


def _parse_runs(text: str) -> Cells:
    xs: list[int] = []
    ys: list[int] = []
    states: list[int] = []
    x = y = 0
    for digits, symbol in re.findall(r"([0-9]*)([p-y][A-X]|[^0-9])", text.partition("!")[0]):
        count = int(digits or 0) or 1
        if symbol == "$":
            x, y = 0, y + count
        elif symbol in ("b", "."):
            x += count
        elif state := _state_of(symbol):
            xs += range(x, x + count)
            ys += [y] * count
            states += [state] * count
            x += count
    return Cells(xs, ys, states if re.search(r"[.p-yA-X]", text) else None)


def _state_of(symbol: str) -> int:
    """Returns 0 for a symbol that stands for no live cell."""
    letters = 24
    if "A" <= symbol[-1] <= "X":
        prefix = ord(symbol[0]) - ord("o") if len(symbol) == 2 else 0
        return letters * prefix + ord(symbol[-1]) - ord("A") + 1
    return int("o" <= symbol <= "y")


COMMANDS = [join, parse, transform]
