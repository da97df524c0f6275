"""The commands for stepping and for the rule."""

import re

from .._native import Rule
from .session import session
from .universe import ALGORITHMS, can_run

MAX_BASE = 2_000_000_000


def number_in(text: str) -> int:
    """Reads a number that may have separators in it."""
    if re.search("[A-Za-z]", text):
        raise ValueError(f"{text!r} is no number")
    number = int(re.sub("[^0-9]", "", text) or 0)
    return -number if text.startswith("-") else number


def with_separator(number: int, separator: str | bytes) -> str:
    text = separator.decode() if isinstance(separator, bytes) else separator
    return f"{number:,}".replace(",", text.strip("\0"))


def run(generations: int) -> None:
    session.universe.advance(generations)


def step() -> None:
    settings = session.universe.settings
    # A step past 2^64 is refused, so a huge exponent need not be worked out.
    run(settings.base ** min(max(settings.exponent, 0), 64))


def setstep(exponent: int) -> None:
    session.universe.settings.exponent = exponent


def getstep() -> int:
    return session.universe.settings.exponent


def setbase(base: int) -> None:
    session.universe.settings.base = min(max(base, 2), MAX_BASE)


def getbase() -> int:
    return session.universe.settings.base


def reset() -> None:
    session.universe.reset()


def setgen(text: str) -> None:
    """With a sign, the number counts from the present generation."""
    origin = session.universe.simulator().generation if text.startswith(("+", "-")) else 0
    session.universe.set_generation(max(origin + number_in(text), 0))


def getgen(separator: str | bytes = "") -> str:
    return with_separator(session.universe.simulator().generation, separator)


def getpop(separator: str | bytes = "") -> str:
    return with_separator(session.universe.simulator().population, separator)


def empty() -> bool:
    return session.universe.simulator().population == 0


def numstates() -> int:
    return session.universe.rule.states


def numalgos() -> int:
    return len(ALGORITHMS)


def setalgo(name: str) -> None:
    """An algorithm that cannot run the present rule brings its own."""
    known = {algorithm.lower(): algorithm for algorithm in ALGORITHMS}
    algorithm = (known | {"ruletable": "RuleLoader", "ruletree": "RuleLoader"}).get(name.lower())
    if algorithm is None:
        raise ValueError(f"the algorithms are {', '.join(ALGORITHMS)}, and not {name!r}")
    if not can_run(algorithm, session.universe.rule):
        setrule(ALGORITHMS[algorithm][0])
    session.universe.set_algorithm(algorithm)


def getalgo(index: int | None = None) -> str:
    if index is None:
        return session.universe.settings.algorithm
    if not 0 <= index < len(ALGORITHMS):
        raise ValueError(f"there is no algorithm {index}")
    return list(ALGORITHMS)[index]


def setrule(text: str) -> None:
    text = text or ALGORITHMS[getalgo()][0]
    # A rule without a grid means the open plane, which is written as a bare colon.
    session.universe.set_rule(Rule(text if ":" in text else f"{text}:", session.folders["rules"]))
    session.layer.colours.clear()


def getrule() -> str:
    return str(session.universe.rule)


def getwidth() -> int:
    return _side(session.universe.extent[2])


def getheight() -> int:
    return _side(session.universe.extent[3])


def _side(length: int) -> int:
    """An endless side is 0."""
    return length if length < 2**32 else 0


COMMANDS = [
    empty,
    getalgo,
    getbase,
    getgen,
    getheight,
    getpop,
    getrule,
    getstep,
    getwidth,
    numalgos,
    numstates,
    reset,
    run,
    setalgo,
    setbase,
    setgen,
    setrule,
    setstep,
    step,
]
