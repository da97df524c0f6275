"""The command line of `python -m lifescope.golly`."""

import argparse
import errno
import os
import runpy
import sys
import tempfile
import traceback
from pathlib import Path

from .._native import data_folder, golly_folders
from . import files, selection
from .dialogue import ScriptEnded, ScriptStuck, status_line
from .module import make_module
from .session import session

NO_GLIFE = """the script needs glife, which comes with Golly, and no Golly with Scripts/Python/glife was found: \
name its folder with --golly"""


def read_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m lifescope.golly", description="Runs a Python script for Golly, without a window."
    )
    parser.add_argument("script", type=Path)
    parser.add_argument("--open", metavar="FILE", help="the pattern that the script begins with")
    parser.add_argument("-o", "--output", metavar="FILE", type=Path, help="saves the current layer at the end")
    parser.add_argument(
        "--select", metavar="all|X,Y,W,H", type=read_selection, help="the selection; write --select=-1,... if X < 0"
    )
    parser.add_argument("--clipboard", metavar="FILE", type=Path, help="the text that the clipboard begins with")
    parser.add_argument("--answer", action="append", default=[], metavar="TEXT", help="answers the next question")
    parser.add_argument(
        "--event", action="append", default=[], metavar="TEXT", help="ends the next wait, as 'key return none' does"
    )
    parser.add_argument("--golly", metavar="FOLDER", type=Path, help="your Golly, for its glife and its patterns")
    return parser.parse_args()


def read_selection(text: str) -> str | list[int]:
    try:
        return text if text == "all" else [int(number) for number in text.split(",")]
    except ValueError:
        raise argparse.ArgumentTypeError(f"expected 'all' or X,Y,W,H, and not {text!r}") from None


def find_golly(named: Path | None) -> Path | None:
    if named is not None:
        require(named)
        return named.absolute()
    folders = golly_folders()
    return next((folder for folder in folders if (folder / "Scripts/Python/glife").is_dir()), next(iter(folders), None))


def require(path: Path) -> None:
    if not path.exists():
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), str(path))


def prepare(arguments: argparse.Namespace, temporary: Path) -> None:
    require(arguments.script)
    if arguments.script.suffix.lower() == ".lua":
        raise ValueError(f"{arguments.script} is a Lua script, and only Python can be run")
    # Golly's own data is left alone.
    data = (data_folder() or temporary) / "golly"
    app = find_golly(arguments.golly) or data
    session.folders = {
        "app": app,
        "data": data,
        "rules": data / "Rules",
        "download": data / "Downloads",
        "temp": temporary,
        "files": Path.cwd(),
    }
    session.answers = arguments.answer
    session.events = arguments.event
    if arguments.clipboard:
        session.clipboard = arguments.clipboard.read_text(encoding="utf-8-sig")
    if arguments.open:
        files.open_pattern(arguments.open)
    if arguments.select == "all":
        selection.select(session.universe.simulator().bounds or ())
    elif arguments.select:
        selection.select(arguments.select)
    if arguments.output:
        require(arguments.output.absolute().parent)
        session.universe.simulator().check_save(arguments.output)


def run_script(script: Path) -> None:
    """As in Golly, it runs in its own folder, and can import from there and from Golly's scripts."""
    sys.modules["golly"] = make_module()
    sys.path[:1] = [str(script.parent), str(session.folders["app"] / "Scripts/Python")]
    sys.argv = [str(script)]
    os.chdir(script.parent)
    try:
        runpy.run_path(str(script), {"golly": sys.modules["golly"]}, "__main__")
    except ScriptEnded:
        pass
    except SystemExit as ending:
        if ending.code not in (None, 0):
            raise
    except ModuleNotFoundError as error:
        if error.name == "glife":
            raise ScriptStuck(NO_GLIFE) from None
        raise
    finally:
        status_line.close()


def print_traceback(error: Exception, script: Path) -> None:
    """It begins at the script's own lines."""
    frames = error.__traceback__
    while frames is not None and frames.tb_frame.f_code.co_filename != str(script):
        frames = frames.tb_next
    traceback.print_exception(type(error), error, frames)


def main() -> int | str:
    arguments = read_arguments()
    script = arguments.script.absolute()
    output = arguments.output and arguments.output.absolute()
    with tempfile.TemporaryDirectory() as temporary:
        try:
            prepare(arguments, Path(temporary))
            first_clipboard = session.clipboard
            try:
                run_script(script)
            except Exception as error:
                print_traceback(error, script)
                return 1
            # The clipboard is the whole result of many scripts.
            if session.clipboard != first_clipboard:
                print(session.clipboard.rstrip("\n"))
            if output:
                session.universe.simulator().save(output)
        except (ScriptStuck, ValueError, OSError, MemoryError) as error:
            return f"error: {error}"
        except KeyboardInterrupt:
            return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
