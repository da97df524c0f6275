"""The commands for keys and the mouse. There are none, so a script that waits for one must not wait for ever."""

import sys
import time
from types import FrameType
from typing import NoReturn

from .dialogue import ScriptStuck
from .session import session

# A script is waiting once it has asked so often in a row, and nothing has changed in between.
IDLE_POLLS = 50
# With more processor time than this between two polls, it is at work.
IDLE_SECONDS = 0.0005
# A wait that ends by itself within so many seconds was only a pause.
LONGEST_PAUSE = 3.0


class WaitDetector:
    """Tells a script that waits for an event from one that only looks for a key now and then while it works."""

    def __init__(self) -> None:
        self._polls = 0
        self._idle_since = 0.0
        self._changes = -1
        self._last_time = 0.0
        self._variables: list[object] = []

    def is_waiting(self) -> bool:
        is_idle = self._changes == session.changes and time.process_time() - self._last_time < IDLE_SECONDS
        variables = _variables_of_the_script() if is_idle else []
        is_idle = is_idle and list(map(id, variables)) == list(map(id, self._variables))
        if not is_idle:
            self.start_again()
        self._polls += 1
        # Holding the values keeps their ids from being used again.
        self._variables = variables
        self._changes = session.changes
        self._last_time = time.process_time()
        return self._polls > IDLE_POLLS

    def is_only_a_pause(self) -> bool:
        return time.monotonic() - self._idle_since < LONGEST_PAUSE

    def start_again(self) -> None:
        self._polls = 0
        self._idle_since = time.monotonic()


def _variables_of_the_script() -> list[object]:
    """Floats are left out, since a script that waits may well look at the clock."""
    values: list[object] = []
    frame: FrameType | None = sys._getframe()
    while frame is not None:
        if frame.f_globals.get("__package__") != __package__:
            values += (value for value in frame.f_locals.values() if not isinstance(value, float))
        frame = frame.f_back
    return values


_detector = WaitDetector()


def getevent(wants_events: bool = True) -> str:
    if not wants_events or not _detector.is_waiting():
        return ""
    if session.events:
        _detector.start_again()
        return session.events.pop(0)
    if _detector.is_only_a_pause():
        return ""
    raise ScriptStuck("the script waits for a key or the mouse, and there is no window: give one with --event")


def getkey() -> str:
    """This is the older form, which gives only a character."""
    kind, _, rest = getevent().partition(" ")
    name = rest.partition(" ")[0] if kind == "key" else ""
    return {"space": " ", "return": "\r", "tab": "\t"}.get(name, name)


def doevent(event: str) -> None:
    """There is no window to pass it to."""


def dokey(key: str) -> None:
    """There is no window to pass it to."""


def getxy() -> NoReturn:
    raise ScriptStuck("the script needs the mouse, and there is no window")


COMMANDS = [doevent, dokey, getevent, getkey, getxy]
