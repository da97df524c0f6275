"""Puts the commands together as the module `golly`."""

import functools
import types
from collections.abc import Callable
from typing import Any

from . import cell_lists, control, dialogue, editing, events, files, layers, looks, selection
from .dialogue import ScriptEnded
from .session import session

Command = Callable[..., Any]

# After one of these, a script is at work and not waiting.
WORK = ("run", "step", "evolve", "new", "open", "putcells", "setcell", "paste", "randfill", "advance", "transform")


def make_module() -> types.ModuleType:
    module = types.ModuleType("golly", "Golly's commands, on Lifescope's engines.")
    for part in (cell_lists, control, dialogue, editing, events, files, layers, looks, selection):
        for command in part.COMMANDS:
            setattr(module, command.__name__, _as_in_golly(command))
    return module


def _as_in_golly(command: Command) -> Command:
    """In Golly a command fails with a RuntimeError, and none works after `exit`, even if the script has caught that."""
    changes = int(command.__name__ in WORK)

    @functools.wraps(command)
    def call(*arguments: object) -> object:
        if session.has_exited:
            raise ScriptEnded
        session.changes += changes
        try:
            return command(*arguments)
        except (ValueError, OverflowError, OSError, MemoryError) as error:
            raise RuntimeError(f"{command.__name__} error: {error}") from None

    return call
