import json
import pickle
import subprocess
import sys
import time
from pathlib import Path

import pytest
from distributed import Client

import lifescope as ls

SOUPS = 40_000


def essentials(text):
    """Leaves out what differs from run to run."""
    result = json.loads(text)
    return {key: result[key] for key in ("root", "rule", "ranges", "objects", "unsettled", "longest_lived")}


def test_python_and_the_command_line_continue_each_other(program):
    options = ["--root", "both_", "--symmetry", "D2_+1", "--rule", "B38/S23", "--engine", "cpu"]
    program("search", *options, "--soups", 100, "-o", "haul.json")
    haul = ls.search("both_", 200, symmetry="D2_+1", rule="B38/S23", path="haul.json")
    assert haul.soups == 200 and haul.objects == ls.Haul.open("haul.json").objects
    program("search", *options, "--soups", 300, "-o", "haul.json")
    assert essentials(Path("haul.json").read_text()) == essentials(
        program("search", *options, "--soups", 300, "--json")
    )

    before = Path("haul.json").read_bytes()
    with pytest.raises(ValueError, match="both_"):
        ls.search("other_", 10, path="haul.json")
    assert Path("haul.json").read_bytes() == before


def test_a_haul_leads_back_to_its_soups():
    haul = ls.search("back_", 50).merge(ls.search("back_", 50, first=50))
    assert pickle.loads(pickle.dumps(haul)).to_json() == haul.to_json() and haul.ranges == [(0, 100)]
    rarest = list(haul.objects)[-1]
    assert rarest in haul.soup(haul.first_soups[rarest][0]).step(30_000).objects()
    for call in (lambda: haul.merge(haul), lambda: ls.search("a", None), lambda: ls.search("a", 9, rule="/2/3")):
        with pytest.raises(ValueError):
            call()


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def soups_saved():
    return ls.Haul.open("lab.json").soups if Path("lab.json").exists() else 0


@pytest.fixture
def start():
    processes = []

    def start(*arguments):
        processes.append(subprocess.Popen([sys.executable, *arguments]))
        return processes[-1]

    yield start
    for process in processes:
        process.kill()
        process.wait()


def test_a_cluster_gives_one_machines_result_though_a_worker_and_the_client_are_killed(start):
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0", "--scheduler-file", "lab"]
    start("-m", "distributed.cli.dask_scheduler", "--port", "0", *local)
    workers = [start("-m", "distributed.cli.dask_worker", "--nthreads", "1", "--no-nanny", *local) for _ in range(2)]
    with Client(scheduler_file="lab", timeout=100) as client:
        client.wait_for_workers(2)
        search = f"ls.search('lab_', {SOUPS}, path='lab.json', client=Client(scheduler_file='lab'), engine='cpu')"
        first_client = start("-c", f"import lifescope as ls; from distributed import Client; {search}")
        wait_until(soups_saved)
        workers[0].kill()
        saved = soups_saved()
        wait_until(lambda: soups_saved() > saved)
        first_client.kill()
        first_client.wait()
        assert soups_saved() < SOUPS

        haul = ls.search("lab_", SOUPS, path="lab.json", client=client)
        with pytest.raises(ValueError, match="two states"):
            ls.search("lab_", SOUPS, rule="/2/3", client=client)
    alone = ls.search("lab_", SOUPS, engine="cpu")
    assert essentials(haul.to_json()) == essentials(Path("lab.json").read_text()) == essentials(alone.to_json())
