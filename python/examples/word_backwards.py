"""Runs a word backwards with a SAT solver, and films it emerging. It needs python-sat.

usage: python word_backwards.py WORD FILE.gif
"""

import itertools
import sys

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from pysat.solvers import Cadical153

import lifescope as ls

GENERATIONS = 2
MARGIN = 3


def cells_of(word: str) -> np.ndarray:
    picture = Image.new("1", (12 * len(word), 16))
    ImageDraw.Draw(picture).text((0, 0), word, fill=1, font=ImageFont.load_default())
    return np.pad(ls.Pattern(np.array(picture, np.uint8)).to_array(), MARGIN)


def ancestor_of(goal: np.ndarray) -> np.ndarray:
    """Returns a torus that becomes `goal`. There is a variable for each cell in each generation."""
    variables = 1 + np.arange((GENERATIONS + 1) * goal.size).reshape(-1, *goal.shape)
    solver = Cadical153(bootstrap_with=np.where(goal, variables[-1], -variables[-1]).reshape(-1, 1).tolist())
    shifts = [shift for shift in itertools.product((-1, 0, 1), repeat=2) if any(shift)]
    neighbours = np.stack([np.roll(variables[:-1], shift, (1, 2)) for shift in shifts], -1).reshape(-1, 8).tolist()
    for now, then, around in zip(
        variables[:-1].ravel().tolist(), variables[1:].ravel().tolist(), neighbours, strict=True
    ):
        for four in itertools.combinations(around, 4):
            solver.add_clause([-then, *(-cell for cell in four)])
        for seven in itertools.combinations(around, 7):
            solver.add_clause([-then, *seven])
        for live in (*itertools.combinations(around, 2), *itertools.combinations(around, 3)):
            unless = [-cell if cell in live else cell for cell in around]
            outcomes = [[then]] if len(live) == 3 else [[-now, then], [now, -then]]
            solver.append_formula([unless + outcome for outcome in outcomes])
    if not solver.solve():
        sys.exit("the word has no such ancestor")
    return (np.array(solver.get_model()[: goal.size]) > 0).reshape(goal.shape)


word = cells_of(sys.argv[1])
frames = ls.trajectory(ancestor_of(word), GENERATIONS)
assert np.array_equal(frames[-1], word)
ls.Film(frames, rate=1).save(sys.argv[2])
print(f"{frames[0].sum()} cells become the word in {GENERATIONS} generations")
