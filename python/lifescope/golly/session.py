"""What Golly would remember while a script runs."""

import dataclasses
from pathlib import Path

from .._native import Simulator
from .universe import Settings, Universe


@dataclasses.dataclass
class View:
    """Nothing is shown, but scripts read back what they have set."""

    x: int = 0
    y: int = 0
    magnification: int = 5
    cursor: str = "Draw"


@dataclasses.dataclass
class Layer:
    universe: Universe
    name: str = "untitled"
    view: View = dataclasses.field(default_factory=View)
    colours: dict[int, list[int]] = dataclasses.field(default_factory=dict)


class Session:
    def __init__(self) -> None:
        self.layers = [Layer(Universe(Simulator(), Settings()))]
        self.choose_layer(0)
        self.folders: dict[str, Path] = {}
        self.clipboard = ""
        # These are for the script's questions, and for when it waits for an event.
        self.answers: list[str] = []
        self.events: list[str] = []
        # This counts the commands that may have changed cells.
        self.changes = 0
        self.has_exited = False

    def choose_layer(self, index: int) -> None:
        self.layer = self.layer_at(index)
        self.index = index
        self.universe = self.layer.universe

    def layer_at(self, index: int) -> Layer:
        if not 0 <= index < len(self.layers):
            raise ValueError(f"there is no layer {index}")
        return self.layers[index]


# A process runs one script, as Golly does.
session = Session()
