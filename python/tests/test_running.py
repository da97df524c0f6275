"""Long work beside other threads, signals and forks."""

import os
import signal
import threading

import numpy as np
import pytest

import lifescope as ls

GRIDS = np.random.default_rng(0).integers(2, size=(64, 64, 64), dtype=np.uint8)
ENDLESS_WORK = {
    "arrays": lambda: ls.step(GRIDS, 10**15, engine="cpu"),
    "simulator": lambda: ls.Simulator(density=0.5, rule="B1357/S02468", size=(99, 97), engine="cpu").step(10**15),
    "search": lambda: ls.search("endless_", 10**15, engine="cpu"),
}


@pytest.fixture(autouse=True)
def default_progress():
    yield
    ls.set_progress(None)


@pytest.mark.parametrize("name", ENDLESS_WORK)
def test_another_thread_runs_meanwhile_and_ctrl_c_ends_the_work(name):
    # A shell starts a job in the background with this signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    has_begun = threading.Event()
    ls.set_progress(lambda label, share: has_begun.set())
    threading.Thread(target=lambda: has_begun.wait(60) and os.kill(os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        ENDLESS_WORK[name]()
    assert ls.Pattern("3o!").step().bounds == (1, -1, 1, 3)


def test_a_listener_hears_the_progress_and_can_end_the_work():
    heard = []

    def listen(label, share):
        heard.append((label, share))
        if len(heard) == 3:
            raise TimeoutError

    ls.set_progress(listen)
    grids = GRIDS.copy()
    with pytest.raises(TimeoutError):
        ls.step(grids, 10**12, out=grids, engine="cpu")
    assert heard[0][0] == "Stepping" and 0 < heard[0][1] < heard[2][1] < 1
    assert np.array_equal(grids, GRIDS)


def test_a_bar_is_drawn(python):
    script = (
        "import signal, lifescope as ls; ls.set_progress(True); signal.alarm(3); ls.search('bar_', 10**9, engine='cpu')"
    )
    assert "Searching   0%|" in python("-c", script).stderr


FORKING = """
import multiprocessing, warnings
import numpy as np
import lifescope as ls

grids = np.random.default_rng(0).integers(2, size=(64, 64, 64), dtype=np.uint8)
simulators = [ls.Simulator(density=0.4, size=(1100, 1100), engine=engine, threads=2) for engine in ("cpu", "gpu")]
simulators.append(ls.Simulator(density=0.4, size=(300, 300), edges="open", engine="hashlife", threads=2))

def work(_):
    warnings.simplefilter("ignore")
    for simulator in simulators:
        simulator.step(48)
    objects = ls.Pattern("xs4_33").tile(30, 30, 70, 70).objects()
    return [simulator.population for simulator in simulators], int(ls.step(grids, 9, threads=2).sum()), objects

def use_the_gpu(_):
    try:
        ls.step(grids, engine="gpu")
    except RuntimeError as error:
        return str(error)

work(0)
with multiprocessing.get_context("fork").Pool(1) as pool:
    assert pool.map(work, [0]) == [work(0)]
    print(pool.map(use_the_gpu, [0]))
"""


def test_a_forked_worker_goes_on_without_the_parents_threads(python):
    result = python("-c", FORKING)
    assert "forked after the GPU was opened" in result.stdout, result.stderr
