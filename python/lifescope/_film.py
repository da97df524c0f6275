"""Pictures and animations of cells, which need no graphics adapter."""

import base64
import colorsys
import io
import os
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import count_frames
from ._native import Simulator, write_file
from ._states import as_bytes, as_grids

DEAD = (10, 20, 32)
LIVE = (94, 234, 212)
# Cells are enlarged until a picture has this side, or a cell has that.
SIDE = 512
LARGEST_CELL = 12
MARGIN = 2
MAX_FRAMES = 2000


class Film:
    """Frames of cells. A notebook shows one frame as a picture, and plays several.

    `frames` is an array of states with the shape [T, H, W], as `trajectory` gives for one grid, or [H, W].
    `rate` is in frames a second.
    """

    def __init__(self, frames: ArrayLike, rate: float = 20) -> None:
        array = as_grids(frames)
        if array.ndim > 3 or array.size == 0:
            raise ValueError(f"a film has the shape [T, H, W] and some cells, and not {array.shape}")
        if not 0 < rate <= 50:
            raise ValueError(f"a film can have up to 50 frames a second, and not {rate}")
        self.frames: NDArray[np.uint8] = as_bytes(array).reshape((-1, *array.shape[-2:])).copy()
        self.rate = rate
        self._palette = state_colours()

    def __len__(self) -> int:
        return len(self.frames)

    def to_bytes(self, ending: str = "gif") -> bytes:
        """Returns the contents of a "gif" or "png" file. Either is animated if there are several frames."""
        from PIL import Image

        if ending not in ("gif", "png"):
            raise ValueError(f"a film is written as gif or png, and not as {ending!r}")
        scale = max(1, min(LARGEST_CELL, SIDE // max(self.frames.shape[1:])))
        pictures = [Image.fromarray(frame.repeat(scale, 0).repeat(scale, 1)) for frame in self.frames]
        for picture in pictures:
            picture.putpalette([part for colour in self._palette for part in colour])
        file = io.BytesIO()
        is_animated = len(pictures) > 1
        pictures[0].save(
            file, ending, save_all=is_animated, append_images=pictures[1:], duration=1000 / self.rate, loop=0
        )
        return file.getvalue()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a .gif or .png file, completely or not at all."""
        write_file(path, self.to_bytes(Path(path).suffix.lower().removeprefix(".")))

    def _repr_html_(self) -> str:
        ending = "gif" if len(self) > 1 else "png"
        contents = base64.b64encode(self.to_bytes(ending)).decode()
        return f'<img alt="Life cells" src="data:image/{ending};base64,{contents}">'


def film_of(simulator: Simulator, generations: int, every: int) -> Film:
    """Runs copies twice: first to find the area that all frames need, and then to draw it."""
    count = count_frames(generations, every)
    if count > MAX_FRAMES:
        raise ValueError(f"a film has at most {MAX_FRAMES} frames, and not {count}: make `every` larger")

    def moments() -> Iterator[Simulator]:
        yield simulator
        if count > 1:
            copy = simulator.copy()
            for _ in range(count - 1):
                copy.step(every)
                yield copy

    area = simulator.rule.grid
    # A grid may be endless along one axis.
    if area is None or max(area[2:]) > 2**32:
        boxes = [box for moment in moments() if (box := moment.bounds)] or [(0, 0, 1, 1)]
        left, top = (min(box[axis] for box in boxes) - MARGIN for axis in (0, 1))
        right, bottom = (max(box[axis] + box[axis + 2] for box in boxes) + MARGIN for axis in (0, 1))
        area = (left, top, right - left, bottom - top)
    pictures = [moment.picture(area, SIDE) for moment in moments()]
    frames = np.stack([pixels for pixels, _ in pictures])
    if pictures[0][1] == 1:
        # State 1 is 255, state 2 is 254, and so on.
        return Film(np.negative(frames))
    film = Film(frames)
    film._palette = density_colours()
    return film


def state_colours() -> list[tuple[int, ...]]:
    """Neighbouring states get hues that are far apart."""
    others = (colorsys.hsv_to_rgb(0.62 + 0.382 * state, 0.65, 0.8) for state in range(254))
    return [DEAD, LIVE, *(tuple(round(255 * part) for part in colour) for colour in others)]


def density_colours() -> list[tuple[int, ...]]:
    """Even a pixel with a single cell stands out from the background."""
    shares = [0.0, *(0.35 + 0.65 * (density / 255) ** 0.5 for density in range(1, 256))]
    return [
        tuple(round(dead + share * (live - dead)) for dead, live in zip(DEAD, LIVE, strict=True)) for share in shares
    ]
