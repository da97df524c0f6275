import io
import pickle
import random
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import lifescope as ls

GLIDER = ls.Pattern("bo$2bo$3o!")
BLOCK = ls.Pattern("xs4_33")
SWAP = "@RULE Swap\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,2\n2,0,0,0,0,1\n"


def cells(pattern):
    return set(map(tuple, pattern.coordinates().tolist()))


def scattered(seed, count=60, side=14):
    chance = random.Random(seed)
    return ls.Pattern.from_coordinates(*([chance.randrange(-side, side) for _ in range(count)] for _ in "xy"))


def test_all_kinds_of_source_give_the_same_glider():
    Path("glider.cells").write_text(".O\n..O\nOOO\n")
    sources = ["x = 3, y = 3, rule = B3/S23\r\nbo$2bo$3o!\r\n", b"bo$2bo$3o!", [[0, 1, 0], [0, 0, 1], [1, 1, 1]]]
    assert {ls.Pattern(source) for source in [*sources, Path("glider.cells"), GLIDER]} == {GLIDER}
    assert ls.Pattern(GLIDER, "HighLife") != GLIDER
    assert not ls.Pattern() and ls.Pattern().bounds is None and ls.Pattern().to_array().shape == (0, 0)


def test_a_pattern_is_a_value():
    assert GLIDER.step(4) == GLIDER.shift(1, 1) != GLIDER
    assert GLIDER.step(2**40).bounds == (2**38, 2**38, 3, 3)
    assert GLIDER.step(4).identify() == GLIDER.identify()
    assert GLIDER.to_array().tolist() == [[0, 1, 0], [0, 0, 1], [1, 1, 1]] and GLIDER[2, 1] == 1
    assert eval(repr(GLIDER.shift(-5, 3)), {"Pattern": ls.Pattern}) == GLIDER.shift(-5, 3)


@pytest.mark.parametrize("seed", range(5))
def test_operations_agree_with_sets_and_arrays(seed):
    a, b = scattered(seed), scattered(seed + 100)
    for operation in ("__or__", "__and__", "__xor__", "__sub__"):
        assert cells(getattr(a, operation)(b)) == getattr(cells(a), operation)(cells(b))
    assert a & b <= a and not a <= b and a | b >= b
    assert cells(a.crop((-3, 0, 9, 5))) == {(x, y) for x, y in cells(a) if -3 <= x < 6 and 0 <= y < 5}
    tiles = {(x + 9 * i, y - 70 * j) for x, y in cells(a) for i in range(5) for j in range(3)}
    assert cells(a.tile(5, 3, 9, -70)) == tiles
    rows = a.to_array()
    assert np.array_equal(a.tile(3, 2).to_array(), np.tile(rows, (2, 3)))
    turns = {"clockwise": np.rot90(rows, -1), "half": np.rot90(rows, 2), "up-down": rows[::-1], "diagonal": rows.T}
    for how, expected in (turns | {"antidiagonal": np.rot90(rows, 2).T}).items():
        assert a.turn(how) == ls.Pattern(expected).shift(*a.bounds[:2])


def test_parts_are_found():
    row = ls.Pattern("3o$3o!").shift(20, 0)
    field = BLOCK | BLOCK.shift(3, 0) | GLIDER.shift(-70, 90) | row
    assert field.find(BLOCK) == [(0, 0), (3, 0)]
    assert field.find(BLOCK, margin=0) == [(0, 0), (3, 0), (20, 0), (21, 0)]
    assert field.find(BLOCK, margin=2) == [] and field.find(GLIDER.shift(1, 0)) == [(-71, 90)]
    assert field.components() == [BLOCK, BLOCK.shift(3, 0), row, GLIDER.shift(-70, 90)]
    assert [part.population for part in field.components(2)] == [8, 6, 5]


def test_objects_are_counted_and_identified():
    verdict = GLIDER.identify()
    assert (verdict.kind, verdict.period, verdict.displacement, verdict.speed) == ("spaceship", 4, (1, 1), "c/4")
    pentomino = ls.Pattern("b2o$2o$bo!")
    assert pentomino.identify().since == 1103
    objects = pentomino.step(1103).objects()
    assert (objects["xs4_33"], objects["xq4_153"], ls.name_of("xs4_33")) == (8, 6, "block")
    with pytest.warns(ls.LifescopeWarning, match="in no object"):
        pentomino.objects()


@pytest.mark.parametrize(
    ("pattern", "code"),
    [
        (GLIDER.turn().step(), "xq4_153"),
        (BLOCK | BLOCK.shift(3, 0), "xs8_rr"),
        (ls.Pattern("2bo4bo$2ob4ob2o$2bo4bo!"), "xp15_4r4z4r4"),
        (ls.Pattern("3A!", "LifeHistory"), "xp2_7"),
        (ls.Pattern("2A$2B!", "/2/3"), "xq1_03_3"),
        (ls.Pattern("A.B!", SWAP), "xp2_1_4"),
    ],
)
def test_an_apgcode_is_canonical_and_reads_back(pattern, code):
    assert pattern.apgcode() == pattern.step(3).turn("half").apgcode() == code
    assert ls.Pattern(code, pattern.rule).apgcode() == code


@pytest.mark.parametrize("rule", ["B3/S23", "345/2/4", "B013/S25", "B3/S23:T40,30", "R2,C0,M1,S5..9,B6..8,NM", SWAP])
def test_pickling_and_rle_keep_a_pattern_in_any_rule(rule):
    pattern = ls.Pattern(scattered(1, 300), rule).step(3)
    assert pattern
    for copy in (pickle.loads(pickle.dumps(pattern)), ls.Pattern(pattern.rle())):
        assert copy == pattern and hash(copy) == hash(pattern) and copy.step() == pattern.step()
    assert pickle.loads(pickle.dumps(pattern.rule)) == pattern.rule == str(pattern.rule)
    on_the_reference = ls.Simulator(pattern, engine="reference")
    on_the_reference.step(5)
    assert on_the_reference.pattern() == pattern.step(5)


def test_a_notebook_gets_a_picture_and_an_animation():
    picture = np.array(Image.open(io.BytesIO(GLIDER._repr_png_())))
    assert np.array_equal(picture[::12, ::12], np.pad(GLIDER.to_array(), 2))
    film = GLIDER.film(8, every=2)
    assert film._repr_html_().startswith('<img alt="Life cells" src="data:image/gif;base64,')
    film.save("film.gif")
    assert Image.open("film.gif").n_frames == len(film) == 5
    far_apart = ls.Simulator(BLOCK | BLOCK.shift(10**9, 10**9))
    assert np.count_nonzero(far_apart.film(0).frames) == 2


def test_a_simulator_changes_in_place_and_saves():
    simulator = ls.Simulator(GLIDER, size=(8, 8))
    simulator.step(32)
    assert (simulator.generation, simulator.rule) == (32, "B3/S23:T8,8")
    assert cells(simulator.pattern()) == cells(GLIDER)
    simulator.set_cells([1, -4, -4], [0, -4, -4], [0, 0, 1])
    simulator[-3, -4] = 1
    assert simulator.to_array()[0].tolist() == [1, 1, 0, 0, 0, 0, 0, 0] and simulator[1, 0] == 0
    with pytest.raises(ValueError, match="do not fit"):
        simulator.set_cells([0, 9], [0, 0], [1, 0])
    assert simulator.population == 6
    simulator.rule = "HighLife"
    simulator.save("later.mc.gz")
    assert ls.Pattern.open("later.mc.gz") == simulator.pattern() and simulator.rule == "B36/S23:T8,8"

    gun = ls.Simulator(ls.Pattern.preset("gosper-glider-gun"))
    gun.step(30 * 2**40)
    assert gun.population == 36 + 5 * 2**40


def test_a_grid_that_is_too_small_is_refused():
    simulator = ls.Simulator(GLIDER.shift(100, 100))
    with pytest.raises(ValueError, match=r"begins at \(-5, -5\)"):
        simulator.rule = "HighLife:T10,10"
    assert simulator.pattern() == GLIDER.shift(100, 100)


def test_an_array_fills_a_grid_of_its_size():
    soup = ls.Simulator(density=0.5, size=[11, 10], rule="BriansBrain")
    soup.step(2)
    array = soup.to_array()
    assert ls.Pattern(array, soup.rule) == soup.pattern() == ls.Simulator(array, rule=soup.rule).pattern()
    assert np.array_equal(ls.Simulator(array, rule="BriansBrain", size=(11, 10)).to_array(), array)
    assert ls.Pattern.from_coordinates([0, 1], [0, 0], np.array([True, False])) == ls.Pattern("o!")


def test_a_history_pattern_keeps_its_odd_states_under_life():
    history = ls.Pattern("x = 3, y = 1, rule = LifeHistory\nABC!")
    assert ls.Pattern(history, "Life") == ls.Simulator(history, rule="Life").pattern() == ls.Pattern("obo!")


def test_verdicts_and_simulators_can_go_to_another_process():
    verdict = pickle.loads(pickle.dumps(GLIDER.identify()))
    assert verdict == GLIDER.identify() and verdict.speed == "c/4"
    simulator = ls.Simulator(GLIDER, size=(8, 8))
    simulator.step(5)
    copy = pickle.loads(pickle.dumps(simulator))
    assert (copy.generation, copy.pattern()) == (5, simulator.pattern())


@pytest.mark.parametrize(
    ("call", "kind", "cause"),
    [
        (lambda: ls.Simulator("missing.rle"), FileNotFoundError, "missing.rle"),
        (lambda: GLIDER.save("no/folder.rle"), FileNotFoundError, "folder.rle"),
        (lambda: ls.Pattern([[2]]), ValueError, "state"),
        (lambda: ls.Pattern(np.zeros((2, 2, 2), int)), ValueError, "one grid"),
        (lambda: ls.Pattern("xs4_3?"), ValueError, "apgcode"),
        (lambda: GLIDER | ls.Pattern(BLOCK, "HighLife"), ValueError, "different rules"),
        (lambda: (flashing := ls.Pattern("3o!", "B0/S2")) | flashing.step(), ValueError, "lit in only one"),
        (lambda: GLIDER.shift(2**64, 0), ValueError, "2\\*\\*60"),
        (lambda: GLIDER.film(1).save("no/film.gif"), FileNotFoundError, "film.gif"),
        (lambda: GLIDER | 3, TypeError, "unsupported"),
        (lambda: GLIDER.shift(2**60, 0), ValueError, "2\\^60"),
        (lambda: ls.Pattern(GLIDER, "Life:T9,9").shift(9, 0), ValueError, "do not fit"),
        (lambda: GLIDER.crop((0, 0, -1, 2**63 - 1)), ValueError, "sides"),
        (lambda: GLIDER.tile(10**6, 10**6), MemoryError, "2 GiB"),
        (lambda: GLIDER.tile(2**64 - 1, 1), ValueError, "2\\^60"),
        (lambda: GLIDER.to_array((0, 0, 10**6, 10**6)), MemoryError, "2\\^32"),
        (lambda: GLIDER.find(ls.Pattern()), ValueError, "no cells"),
        (lambda: GLIDER.components(10**9), ValueError, "at most 64"),
        (lambda: ls.Pattern("b2o$2o$bo!").apgcode(), ValueError, "none of them"),
        (lambda: GLIDER.film(10**6), ValueError, "every"),
        (lambda: ls.Simulator(density=0.5, size=(9999, 9999), max_memory=2**20), MemoryError, "MiB"),
    ],
)
def test_bad_input_raises_with_the_cause(call, kind, cause):
    with pytest.raises(kind, match=cause):
        call()


def test_doubtful_input_gives_a_warning():
    with pytest.warns(ls.LifescopeWarning):
        assert ls.Pattern("x = 3, y = 3\nbo$2bo$3o") == GLIDER
