"""The commands with which a script talks to its user: messages and questions."""

import os
import shutil
import sys
from typing import NoReturn

from .session import session

ERASE_LINE = "\r\x1b[K"


class ScriptEnded(BaseException):
    """The script has called `exit`. As in Golly, `except Exception` does not catch this."""


class ScriptStuck(BaseException):
    """The script needs something that cannot be had without a window or a user."""


class StatusLine:
    """In a terminal each message replaces the one before, as in Golly's status bar. Elsewhere each gets a line."""

    def __init__(self) -> None:
        self._last = ""
        self._is_open = False

    def show(self, message: str) -> None:
        if not message.strip() or message == self._last:
            return
        self._last = message
        if sys.stdout.isatty():
            start = " ".join(message.split())[: shutil.get_terminal_size().columns - 1]
            print(ERASE_LINE + start, end="", flush=True)
            self._is_open = True
        else:
            print(message)

    def close(self) -> None:
        """Leaves the last message standing, in full."""
        if self._is_open:
            print(ERASE_LINE + self._last)
            self._is_open = False


status_line = StatusLine()


def show(message: str) -> None:
    status_line.show(message)


def note(message: str, can_cancel: bool = True) -> None:
    status_line.close()
    print(message)


def help(page: str) -> None:
    note(f"Golly would show {page}")


def warn(message: str, can_cancel: bool = True) -> None:
    status_line.close()
    sys.stdout.flush()
    print(message, file=sys.stderr)


def error(message: str) -> None:
    warn(message)


def stderr(text: str) -> None:
    sys.stderr.write(text)


def exit(message: str = "") -> NoReturn:
    if message:
        warn(message)
    session.has_exited = True
    raise ScriptEnded


def _ask(question: str, suggestion: str) -> str:
    """Takes the next answer from the arguments, or else a line of input. An empty line accepts the suggestion."""
    if session.answers:
        return session.answers.pop(0)
    status_line.close()
    print(question, f"[{suggestion}] " if suggestion else "", end="", file=sys.stderr, flush=True)
    line = sys.stdin.readline()
    if not line:
        print(file=sys.stderr)
        raise ScriptStuck("the script has asked a question, and there is no answer: give one with --answer")
    return line.rstrip("\r\n") or suggestion


def getstring(prompt: str, initial: str = "", title: str = "") -> str:
    return _ask(prompt, initial)


def query(question: str, message: str, yes: str = "Yes", no: str = "No", cancel: str = "Cancel") -> str:
    labels = [label for label in (yes, no, cancel) if label]
    answer = _ask(f"{question} {message} ({'/'.join(labels)})", yes)
    for label in labels:
        if label.lower() == answer.lower():
            return label
    raise ScriptStuck(f"the answer must be one of {', '.join(labels)}, and not {answer!r}")


def _ask_for_path(title: str, suggestion: str) -> str:
    """A name counts from where the user has started the script. An empty one means Cancel."""
    name = _ask(title, suggestion)
    return str(session.folders["files"] / os.path.expanduser(name)) if name else ""


def opendialog(
    title: str = "Choose a file", types: str = "", folder: str = "", name: str = "", must_exist: bool = True
) -> str:
    path = _ask_for_path(title, name and os.path.join(folder, name))
    if path and must_exist and not os.path.exists(path):
        raise ScriptStuck(f"there is no {path}")
    return os.path.join(path, "") if path and types == "dir" else path


def savedialog(
    title: str = "Choose a file to save", types: str = "", folder: str = "", name: str = "", overwrites: bool = False
) -> str:
    is_named_outright = bool(session.answers)
    path = _ask_for_path(title, name and os.path.join(folder, name))
    must_ask = os.path.exists(path) and not overwrites and not is_named_outright
    return "" if must_ask and query(f"{path} exists.", "Replace it?", "No", "Yes", "") == "No" else path


COMMANDS = [error, exit, getstring, help, note, opendialog, query, savedialog, show, stderr, warn]
