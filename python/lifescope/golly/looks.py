"""The commands for how things look and sound. They change nothing, but what is set can be read back."""

import platform
from collections.abc import Sequence

from .._film import state_colours
from .cell_lists import Rectangle, encloses, rectangle_of
from .control import number_in, with_separator
from .session import session
from .universe import ALGORITHMS

MAX_MAGNIFICATION = 5
CURSORS = ("Draw", "Pick", "Select", "Move", "Zoom In", "Zoom Out")
OPTIONS_OFF = """autofit fullscreen hyperspeed showallstates showexact showfiles showhashinfo showicons showlayerbar
showoverlay showtimeline smartscale stacklayers swapcolors syncviews tilelayers showpatterns showscripts hashing"""
OPTIONS_ON = """drawingstate restoreview savexrle showboldlines showbuttons showcellborders showeditbar showgrid
showpopulation showprogress showscrollbars showstatusbar showtoolbar switchlayers synccursors"""

_options = dict.fromkeys(OPTIONS_OFF.split(), 0) | dict.fromkeys(OPTIONS_ON.split(), 1)
_options |= {"boldspacing": 10, "maxdelay": 2000, "mindelay": 250, "opacity": 80}
_colours = dict.fromkeys(["border", "paste", "select", *ALGORITHMS], (128, 128, 128))
_view_size = [1000, 800]


def _known(subject: str, name: str, names: Sequence[str]) -> str:
    if name not in names:
        raise ValueError(f"there is no {subject} called {name!r}")
    return name


def getoption(name: str) -> int:
    return _options[_known("option", name, list(_options))]


def setoption(name: str, value: int) -> int:
    old = getoption(name)
    _options[name] = int(value)
    return old


def getcolor(name: str) -> tuple[int, int, int]:
    return _colours[_known("colour", name, list(_colours))]


def setcolor(name: str, red: int, green: int, blue: int) -> tuple[int, int, int]:
    old = getcolor(name)
    _colours[name] = (red, green, blue)
    return old


def getcolors(state: int = -1) -> list[int]:
    states = range(session.universe.rule.states)
    if state != -1 and state not in states:
        raise ValueError(f"the rule has no state {state}")
    defaults = state_colours()
    listed = states if state == -1 else [state]
    return [number for each in listed for number in (each, *session.layer.colours.get(each, defaults[each]))]


def setcolors(numbers: list[int]) -> None:
    """Takes nothing for the defaults, six numbers for a gradient, or four for each state. State -1 is all live ones."""
    colours = session.layer.colours
    live_states = range(1, session.universe.rule.states)
    if len(numbers) == 0:
        colours.clear()
    elif len(numbers) == 6:
        for state in live_states:
            share = (state - 1) / max(len(live_states) - 1, 1)
            colours[state] = [round(numbers[part] + share * (numbers[part + 3] - numbers[part])) for part in range(3)]
    elif len(numbers) % 4 == 0:
        for index in range(0, len(numbers), 4):
            state, *colour = numbers[index : index + 4]
            getcolors(state)
            colours.update(dict.fromkeys(live_states if state == -1 else [state], colour))
    else:
        raise ValueError("the list must have 0 or 6 numbers, or 4 for each state")


def setcursor(name: str) -> str:
    old = getcursor()
    session.layer.view.cursor = _known("cursor", name, CURSORS)
    return old


def getcursor() -> str:
    return session.layer.view.cursor


def setpos(x: str, y: str) -> None:
    session.layer.view.x, session.layer.view.y = number_in(x), number_in(y)


def getpos(separator: str | bytes = "") -> tuple[str, str]:
    return with_separator(session.layer.view.x, separator), with_separator(session.layer.view.y, separator)


def setmag(magnification: int) -> None:
    session.layer.view.magnification = min(magnification, MAX_MAGNIFICATION)


def getmag() -> int:
    return session.layer.view.magnification


def setview(width: int, height: int) -> None:
    _view_size[:] = max(width, 1), max(height, 1)


def getview(index: int = -1) -> tuple[int, int]:
    return _view_size[0], _view_size[1]


def visrect(rectangle: Sequence[int]) -> bool:
    view = session.layer.view
    width, height = (side << MAX_MAGNIFICATION - view.magnification >> MAX_MAGNIFICATION for side in _view_size)
    return encloses((view.x - width // 2, view.y - height // 2, width, height), rectangle_of(rectangle))


def _fit_to(area: Rectangle) -> None:
    view = session.layer.view
    view.x, view.y = area[0] + area[2] // 2, area[1] + area[3] // 2
    view.magnification = MAX_MAGNIFICATION
    while not visrect(area):
        view.magnification -= 1


def fit() -> None:
    _fit_to(session.universe.simulator().bounds or (0, 0, 1, 1))


def fitsel() -> None:
    area = session.universe.settings.selection
    if area is None:
        raise ValueError("there is no selection")
    _fit_to(area)


def update() -> None:
    """There is no window to draw."""


def autoupdate(is_on: bool) -> None:
    """There is no window to draw."""


def check(is_on: bool) -> None:
    """There are no events to look for."""


def sound(*arguments: object) -> int | None:
    """Without arguments it asks whether there is sound, and 0 says no."""
    return None if arguments else 0


def os() -> str:
    return {"Darwin": "Mac", "Windows": "Windows"}.get(platform.system(), "Linux")


COMMANDS = [
    autoupdate,
    check,
    fit,
    fitsel,
    getcolor,
    getcolors,
    getcursor,
    getmag,
    getoption,
    getpos,
    getview,
    os,
    setcolor,
    setcolors,
    setcursor,
    setmag,
    setoption,
    setpos,
    setview,
    sound,
    update,
    visrect,
]
