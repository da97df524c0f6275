"""The commands for files and folders."""

import os
import re
import runpy
import shutil
from pathlib import Path

from .._native import Pattern, Simulator, write_file
from .cell_lists import Cells
from .control import setrule
from .looks import getoption
from .session import session

FORMATS = ("rle", "rle.gz", "mc", "mc.gz")


def read_file(filename: str) -> Simulator:
    return Simulator(filename, rule_folder=session.folders["rules"])


def open_pattern(filename: str) -> None:
    """This never runs a script, whatever the file is."""
    start_with(read_file(filename), Path(filename).name, os.path.abspath(filename))


def start_with(simulator: Simulator, name: str, path: str) -> None:
    universe = session.universe
    universe.settings.selection = None
    universe.settings.path = path
    universe.replace(simulator)
    universe.reset_step()
    session.layer.name = name or session.layer.name
    session.layer.colours.clear()


def new(title: str) -> None:
    start_with(Simulator(rule=session.universe.rule), title, "")
    session.layer.view.x = session.layer.view.y = 0


def open(filename: str, remember: bool = False) -> None:
    """A script may run another by name, as in Golly."""
    path = Path(filename)
    ending = path.suffix.lower()
    if ending == ".py":
        runpy.run_path(filename, run_name="__main__")
    elif ending == ".lua":
        raise ValueError(f"{filename} is a Lua script, which cannot be run")
    elif ending in (".htm", ".html"):
        print(f"Golly would show {path.absolute()}")
    elif ending == ".rule":
        if path.resolve().parent != session.folders["rules"].resolve():
            shutil.copy(path, getdir("rules"))
        setrule(path.stem)
    else:
        open_pattern(filename)


def save(filename: str, format: str, remember: bool = False) -> None:
    if format.lower() not in FORMATS:
        raise ValueError(f"the format must be one of {', '.join(FORMATS)}, and not {format!r}")
    _write(session.universe.simulator(), Path(filename), format.lower())
    session.universe.settings.path = os.path.abspath(filename)
    session.layer.name = Path(filename).name


def load(filename: str) -> list[int]:
    pattern = read_file(filename).pattern()
    left, top, _, _ = pattern.bounds or (0, 0, 0, 0)
    return Cells.of_pattern(pattern).transformed(-left, -top).to_list()


def store(cell_list: list[int], filename: str, description: str | None = None) -> None:
    pattern = Pattern.from_coordinates(*Cells.of_list(cell_list), rule=session.universe.rule)
    _write(Simulator(pattern), Path(filename), "rle")


def _write(simulator: Simulator, path: Path, ending: str) -> None:
    """The script chooses the format, whatever the name ends in."""
    if ending == "rle" and not getoption("savexrle"):
        write_file(path, re.sub(rb"\A#CXRLE.*\n", b"", simulator.to_bytes(ending)))
    elif path.name.lower().endswith(f".{ending}"):
        simulator.save(path)
    else:
        write_file(path, simulator.to_bytes(ending))


def getdir(name: str) -> str:
    if name not in session.folders:
        raise ValueError(f"there is no folder called {name!r}")
    if name in ("data", "rules", "download"):
        session.folders[name].mkdir(parents=True, exist_ok=True)
    return os.path.join(session.folders[name], "")


def setdir(name: str, path: str) -> None:
    if name not in ("rules", "files", "download"):
        raise ValueError(f"the folder {name!r} cannot be changed")
    if not os.path.isdir(path):
        raise ValueError(f"{path} is no folder")
    session.folders[name] = Path(path).absolute()


def appdir() -> str:
    return getdir("app")


def datadir() -> str:
    return getdir("data")


def getpath() -> str:
    return session.universe.settings.path


def getinfo() -> str:
    simulator = session.universe.simulator()
    lines = [("N", simulator.name), ("O", simulator.author), *(("C", line) for line in simulator.comments)]
    return "".join(f"#{tag} {text}\n" for tag, text in lines if text is not None)


COMMANDS = [appdir, datadir, getdir, getinfo, getpath, load, new, open, save, setdir, store]
