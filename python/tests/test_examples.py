import re
from pathlib import Path

import numpy as np
from PIL import Image

import lifescope as ls

EXAMPLES = Path(__file__).parents[1] / "examples"


def test_training_pairs(python):
    assert python(EXAMPLES / "training_pairs.py", "pairs.npz", 200).returncode == 0
    pairs = np.load("pairs.npz")
    assert len(pairs["before"]) > 100
    assert np.array_equal(ls.step(pairs["before"], 3, engine="reference"), pairs["after"])


def test_collisions(python):
    result = python(EXAMPLES / "collisions.py")
    lanes = [int(lane) for lane in re.findall(r"lane +(-?\d+)", result.stdout)]
    assert len(lanes) > 10 and lanes == list(range(lanes[0], lanes[-1] + 1)), result.stderr
    assert ": nothing," in result.stdout and ": 1 block," in result.stdout


def test_a_word_backwards(python):
    result = python(EXAMPLES / "word_backwards.py", "HI", "word.gif")
    assert result.returncode == 0, result.stderr
    assert Image.open("word.gif").n_frames == 3
