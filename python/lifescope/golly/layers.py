"""The commands for layers."""

import dataclasses

from .._native import Simulator
from .session import Layer, session
from .universe import Settings, Universe

MAX_LAYERS = 10


def _add(universe: Universe, name: str) -> int:
    if len(session.layers) >= MAX_LAYERS:
        raise ValueError(f"there cannot be more than {MAX_LAYERS} layers")
    session.layers.insert(session.index + 1, Layer(universe, name, dataclasses.replace(session.layer.view)))
    session.choose_layer(session.index + 1)
    return session.index


def addlayer() -> int:
    universe = Universe(Simulator(rule=session.universe.rule), Settings(session.universe.settings.algorithm))
    universe.reset_step()
    return _add(universe, "untitled")


def clone() -> int:
    return _add(session.universe, session.layer.name)


def duplicate() -> int:
    return _add(session.universe.duplicate(), session.layer.name)


def dellayer() -> None:
    if len(session.layers) == 1:
        raise ValueError("there is only one layer")
    del session.layers[session.index]
    session.choose_layer(max(session.index - 1, 0))


def movelayer(source: int, target: int) -> None:
    layer = session.layer_at(source)
    session.layer_at(target)
    del session.layers[source]
    session.layers.insert(target, layer)
    session.choose_layer(target)


def setlayer(index: int) -> None:
    session.choose_layer(index)


def getlayer() -> int:
    return session.index


def numlayers() -> int:
    return len(session.layers)


def maxlayers() -> int:
    return MAX_LAYERS


def setname(name: str, index: int | None = None) -> None:
    layer = session.layer if index is None else session.layer_at(index)
    layer.name = name or layer.name


def getname(index: int | None = None) -> str:
    return (session.layer if index is None else session.layer_at(index)).name


COMMANDS = [
    addlayer,
    clone,
    dellayer,
    duplicate,
    getlayer,
    getname,
    maxlayers,
    movelayer,
    numlayers,
    setlayer,
    setname,
]
