import numpy as np
import pytest

import lifescope as ls


def soup(*shape, seed=0):
    return np.random.default_rng(seed).integers(2, size=shape, dtype=np.uint8)


def by_numpy(grids, generations, edges="wrap", born=(3,), survives=(2, 3)):
    height, width = grids.shape[-2:]
    for _ in range(generations):
        margins = [(0, 0)] * (grids.ndim - 2) + [(1, 1)] * 2
        padded = np.pad(grids, margins, "wrap" if edges == "wrap" else "constant")
        around = sum(padded[..., y : y + height, x : x + width] for y in range(3) for x in range(3)) - grids
        grids = np.where(grids, np.isin(around, survives), np.isin(around, born)).astype(np.uint8)
    return grids


@pytest.mark.parametrize("edges", ["wrap", "dead"])
@pytest.mark.parametrize("shape", [(3, 3), (2, 3, 25, 31), (40, 64, 64), (130, 1021), (2, 600, 510), (0, 5, 5)])
@pytest.mark.parametrize("generations", [0, 2, 9])
def test_grids_step_as_numpy_steps_them(shape, edges, generations):
    grids = soup(*shape)
    assert np.array_equal(ls.step(grids, generations, edges=edges), by_numpy(grids, generations, edges))


@pytest.mark.parametrize("engine", ["cpu", "gpu", "reference"])
def test_each_engine_takes_a_rule_for_each_grid(engine):
    grids = soup(2, 20, 20)
    stepped = ls.step(grids, 7, rule=["HighLife", ls.Rule("B2/S")], engine=engine)
    assert np.array_equal(stepped[0], by_numpy(grids[0], 7, born=(3, 6)))
    assert np.array_equal(stepped[1], by_numpy(grids[1], 7, born=(2,), survives=()))


@pytest.mark.parametrize("rule", ["345/2/4", "LifeHistory", "B013/S25"])
def test_a_large_grid_has_the_reference_cells_under_other_rules(rule):
    grid = np.random.default_rng(1).integers(ls.Rule(rule).states, size=(20, 700), dtype=np.uint8)
    for edges in ("wrap", "dead"):
        options = {"rule": rule, "edges": edges, "start": 1}
        assert np.array_equal(ls.step(grid, 3, **options), ls.step(grid, 3, engine="reference", **options))


@pytest.mark.parametrize("dtype", [bool, np.int8, np.uint16, ">i4", np.int64, np.uint64])
def test_any_type_and_layout_comes_back_in_its_type(dtype):
    grids = soup(4, 30, 20).astype(dtype)
    for view in (
        grids,
        np.asfortranarray(grids),
        grids[::-1, ::2, ::-1],
        grids.T,
        np.broadcast_to(grids[0], (2, 30, 20)),
    ):
        stepped = ls.step(view, 3)
        assert stepped.dtype == view.dtype
        assert np.array_equal(stepped, by_numpy(view.astype(np.uint8), 3))
    assert ls.step([[0, 0, 0], [1, 1, 1], [0, 0, 0]], edges="dead").tolist() == [[0, 1, 0]] * 3


def test_out_may_be_strided_or_the_input_itself():
    grids = soup(3, 9, 9)
    expected = by_numpy(grids, 2)
    wide = np.full((3, 9, 18), 7, np.int32)
    ls.step(grids, 2, out=wide[..., ::2])
    assert np.array_equal(wide[..., ::2], expected) and (wide[..., 1::2] == 7).all()
    assert ls.step(grids, 2, out=grids) is grids
    assert np.array_equal(grids, expected)


def test_a_trajectory_begins_with_its_input():
    grids = soup(2, 5, 16, 16)
    film = ls.trajectory(grids, 256, every=4)
    assert film.shape == (65, 2, 5, 16, 16)
    assert np.array_equal(film[0], grids) and np.array_equal(film[3], by_numpy(grids, 12))
    assert np.array_equal(ls.populations(grids, 256, every=4), film.sum(axis=(-2, -1)))


GRID = soup(5, 5)


@pytest.mark.parametrize(
    ("call", "kind", "cause"),
    [
        (lambda: ls.step(GRID[0]), ValueError, r"shape cannot be \(5,\)"),
        (lambda: ls.step(GRID[:2]), ValueError, "at least 3"),
        (lambda: ls.step(GRID / 1), TypeError, "float64"),
        (lambda: ls.step(GRID * 2), ValueError, "state 2 in row 0"),
        (lambda: ls.step(GRID.astype(int) * 256), ValueError, "state 256"),
        (lambda: ls.step(-GRID.astype(np.int8), rule="/2/100"), ValueError, "state -1"),
        (lambda: ls.step(GRID > 0, rule="/2/3"), ValueError, "bool cannot hold"),
        (lambda: ls.step(GRID, -1), ValueError, "-1"),
        (lambda: ls.step(GRID, 1.5), TypeError, "float"),
        (lambda: ls.step(GRID, rule="B9"), ValueError, "B9"),
        (lambda: ls.step(GRID, rule=3), TypeError, "rule must be"),
        (lambda: ls.step(GRID, rule="B3/S23:T5,5"), ValueError, "names a grid"),
        (lambda: ls.step(GRID, rule=["Life"] * 2), ValueError, "1 grids and 2 rules"),
        (lambda: ls.step(GRID, edges="round"), ValueError, "'wrap'"),
        (lambda: ls.step(GRID, engine="hashlife"), ValueError, "open plane"),
        (lambda: ls.step(GRID, threads=0), ValueError, "threads"),
        (lambda: ls.step(GRID, out=np.zeros((5, 6), int)), ValueError, r"\(5, 6\)"),
        (lambda: ls.step(GRID, out=np.zeros((5, 5))), TypeError, "out must be"),
        (lambda: ls.trajectory(GRID, 5, every=0), ValueError, "every"),
        (lambda: ls.trajectory(GRID, 10**14), MemoryError, "room for 0 of its 1 grids"),
        (lambda: ls.populations(GRID, 2**64 - 1), MemoryError, "room for 0"),
    ],
)
def test_bad_input_raises_with_the_cause(call, kind, cause):
    with pytest.raises(kind, match=cause):
        call()
