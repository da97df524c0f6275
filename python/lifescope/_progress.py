"""Shows how far long work has got."""

import sys
from collections.abc import Callable

Listener = Callable[[str, float], object]

SECONDS_BEFORE_A_BAR = 1.0

_setting: bool | Listener | None = None


def set_progress(progress: bool | Listener | None) -> None:
    """Chooses how long work shows its progress.

    With None, which is the default, there is a bar in a terminal or a notebook after a second. True always gives the
    bar, and False never does. A function is called with a label and the share done, about twenty times a second.
    Whatever it raises ends the work.
    """
    global _setting
    if not (progress is None or isinstance(progress, bool) or callable(progress)):
        raise TypeError(f"progress must be None, True, False or a function, and not {progress!r}")
    _setting = progress


class Display:
    """The progress of one piece of work."""

    def __init__(self, label: str) -> None:
        self._label = label
        self._listener = _setting if callable(_setting) else None
        self._bar = None
        is_watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
        if _setting is True or (_setting is None and is_watched):
            from tqdm import tqdm

            layout = "{desc} {percentage:3.0f}%|{bar}| {elapsed}<{remaining}"
            self._bar = tqdm(
                desc=label, total=1.0, bar_format=layout, delay=SECONDS_BEFORE_A_BAR, miniters=0, leave=False
            )

    def show(self, share: float) -> None:
        if self._listener is not None:
            self._listener(self._label, share)
        if self._bar is not None:
            self._bar.update(min(share, 1.0) - self._bar.n)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
