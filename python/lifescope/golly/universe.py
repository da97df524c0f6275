"""What the clones of a layer share: the cells, the rule, the step and the selection."""

import dataclasses
import re

from .._native import Rule, Simulator
from .cell_lists import Cells, Rectangle, encloses

PLANE: Rectangle = (-(2**60), -(2**60), 2**61, 2**61)
# Single cells are read in squares of this many bits each way.
SQUARE_BITS = 5
SQUARE_MASK = (1 << SQUARE_BITS) - 1
MOST_CELLS_HELD_BACK = 1 << 18
MOST_SQUARES_KEPT = 1 << 16

# Golly's algorithms in its order, each with its default rule and the rules that it runs. Here they only set the step.
ALGORITHMS = {
    "QuickLife": ("B3/S23", r"(B[^/]*/S[^/]*(?<!History)(?<!Super)|MAP[^/]*|W\d+)"),
    "HashLife": ("B3/S23", r"(B[^/]*/S[^/]*(?<!History)(?<!Super)|MAP[^/]*)"),
    "Generations": ("12/34/3", r".*/\d+[HV]?"),
    "Larger than Life": ("R1,C0,M0,S2..3,B3..3,NM", r"R\d+,.*"),
    "JvN": ("JvN29", r"JvN29|Nobili32|Hutton32"),
    "Super": ("LifeSuper", r"(Life|.*/.*|MAP.*)(History|Super)"),
    "RuleLoader": ("B3/S23", r"B3/S23|[^/,]*"),
}


def can_run(algorithm: str, rule: Rule) -> bool:
    name = str(rule).partition(":")[0]
    # The text of a MAP rule may have slashes in it.
    if name.startswith("MAP") and rule.states == 2:
        name = "MAP"
    return re.fullmatch(ALGORITHMS[algorithm][1], name) is not None


def default_base(algorithm: str) -> int:
    return 10 if algorithm in ("QuickLife", "Larger than Life") else 8


@dataclasses.dataclass
class Settings:
    algorithm: str = "QuickLife"
    base: int = 10
    exponent: int = 0
    selection: Rectangle | None = None
    path: str = ""


class Universe:
    """Scripts set and get cells one at a time, so those are held back and read ahead."""

    def __init__(self, simulator: Simulator, settings: Settings) -> None:
        self.settings = settings
        self.replace(simulator)

    def replace(self, simulator: Simulator) -> None:
        """Takes another pattern, which is the start that `reset` goes back to."""
        self._simulator = simulator
        self._held_back: dict[tuple[int, int], int] = {}
        self._squares: dict[tuple[int, int], bytes] = {}
        self._start: tuple[Simulator, Settings] | None = None
        self._start_generation = simulator.generation
        self._note_rule()

    def simulator(self) -> Simulator:
        """Returns the simulator with every cell that has been set. The caller may change it."""
        if self._held_back:
            cells, self._held_back = self._held_back, {}
            self._simulator.set_cells([x for x, _ in cells], [y for _, y in cells], list(cells.values()))
        self._squares.clear()
        return self._simulator

    def duplicate(self) -> "Universe":
        other = Universe(self.simulator().copy(), dataclasses.replace(self.settings))
        other._start_generation = self._start_generation
        other._start = self._start and (self._start[0].copy(), dataclasses.replace(self._start[1]))
        return other

    def set_cell(self, x: int, y: int, state: int) -> None:
        if not (self._left <= x < self._right and self._top <= y < self._bottom):
            raise self._outside(x, y)
        if not 0 <= state < self._states:
            raise ValueError(f"the rule {self.rule} has no state {state}")
        # The bit operation refuses floats now, and not when the cells are passed on.
        self._held_back[x | 0, y | 0] = state | 0
        if len(self._held_back) > MOST_CELLS_HELD_BACK:
            self.simulator()

    def cell(self, x: int, y: int) -> int:
        if not (self._left <= x < self._right and self._top <= y < self._bottom):
            raise self._outside(x, y)
        state = self._held_back.get((x, y))
        if state is not None:
            return state
        key = (x >> SQUARE_BITS, y >> SQUARE_BITS)
        square = self._squares.get(key) or self._read_square(key)
        return square[(y & SQUARE_MASK) << SQUARE_BITS | x & SQUARE_MASK]

    def cells_within(self, area: Rectangle) -> Cells:
        return Cells.of_pattern(self.simulator().pattern(area))

    def put(self, cells: Cells) -> None:
        self.simulator().set_cells(*cells)

    def check_fits(self, area: Rectangle) -> None:
        if not encloses(self.extent, area):
            raise ValueError(f"the rectangle {list(area)} sticks out of the grid")

    def advance(self, generations: int) -> None:
        """As in Golly, an empty universe keeps its generation."""
        simulator = self.simulator()
        if generations <= 0 or simulator.population == 0:
            return
        if simulator.generation == self._start_generation:
            self._start = (simulator.copy(), dataclasses.replace(self.settings))
        simulator.step(generations)

    def reset(self) -> None:
        if self._start is not None and self._simulator.generation != self._start_generation:
            simulator, self.settings = self._start
            self.replace(simulator)

    def set_generation(self, generation: int) -> None:
        simulator = self.simulator()
        is_new_start = simulator.generation == self._start_generation or generation <= self._start_generation
        simulator.generation = generation
        if is_new_start:
            self.replace(simulator)

    def set_rule(self, rule: Rule) -> None:
        """As in Golly, a state that the new rule lacks becomes its highest, and cells outside a new grid go."""
        simulator = self.simulator()
        if rule.grid and (bounds := simulator.bounds) and not encloses(rule.grid, bounds):
            inside = simulator.pattern(rule.grid)
            simulator.clear()
            simulator.insert(inside)
        if rule.states < self._states:
            cells = Cells.of_pattern(simulator.pattern())
            simulator.set_cells(cells.xs, cells.ys, [min(state, rule.states - 1) for state in cells.all_states()])
        simulator.rule = rule
        self._note_rule()

    def set_algorithm(self, algorithm: str) -> None:
        if algorithm != self.settings.algorithm:
            self.settings.algorithm = algorithm
            self.reset_step()

    def reset_step(self) -> None:
        self.settings.base = default_base(self.settings.algorithm)
        self.settings.exponent = 0

    def _note_rule(self) -> None:
        self.rule = self._simulator.rule
        self._states = self.rule.states
        self.extent = self.rule.grid or PLANE
        self._left, self._top, width, height = self.extent
        self._right, self._bottom = self._left + width, self._top + height
        if self.settings.selection and not encloses(self.extent, self.settings.selection):
            self.settings.selection = None
        if not can_run(self.settings.algorithm, self.rule):
            self.set_algorithm(next((name for name in ALGORITHMS if can_run(name, self.rule)), "RuleLoader"))

    def _read_square(self, key: tuple[int, int]) -> bytes:
        if len(self._squares) >= MOST_SQUARES_KEPT:
            self._squares.clear()
        side = 1 << SQUARE_BITS
        square = self._simulator.to_array((key[0] * side, key[1] * side, side, side)).tobytes()
        self._squares[key] = square
        return square

    def _outside(self, x: int, y: int) -> ValueError:
        return ValueError(f"the cell ({x}, {y}) lies outside the grid")
