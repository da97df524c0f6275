"""Shares a search out among Dask's workers. Dask chooses the workers, and repeats the tasks of one that dies.

A task is given more soups than it may finish, and stops after some seconds. So a card and a slow core both stay busy,
and nobody has to know their speeds. What a task has left is given to a later one.
"""

import threading
import time
from typing import Any

from distributed import Client, as_completed, get_worker

from ._native import Haul, Rule, Search
from ._progress import Display

# The first tasks are short, so that even a short search is saved on the way.
FIRST_TASK_SECONDS = 1.0
TASK_SECONDS = 20.0
FEWEST_SOUPS = 500
MOST_SOUPS = 10**8
# A fast card needs a few threads for the soups that it hands back.
THREADS_BESIDE_A_CARD = 4
SECONDS_BETWEEN_COUNTS = 2.0

# One task in each worker has the card.
_card = threading.Lock()


def search_part(
    root: str, symmetry: str, rule: Rule, soups: tuple[int, int], seconds: float, engine: str
) -> tuple[Haul, list[str]]:
    """Runs on a worker. Returns the result of the first of these soups, and any warnings."""
    part = Search(root, symmetry, rule, None)
    if engine == "cpu" or not _card.acquire(blocking=False):
        messages = part.run(soups, seconds, "cpu", 1)
    else:
        try:
            messages = part.run(soups, seconds, engine, min(get_worker().state.nthreads, THREADS_BESIDE_A_CARD))
        finally:
            _card.release()
    return part.haul, messages


def search_on(client: Client, state: Search, soups: range, engine: str) -> list[str]:
    """Adds the missing soups to `state`, and returns the workers' warnings."""
    # An empty search here finds a wrong rule or engine before any worker does.
    state.run((0, 0), 0, engine if engine != "gpu" else "cpu", 1)
    haul = state.haul
    # The lowest soups are last, and are taken first.
    waiting = state.missing(soups.start, soups.stop)[::-1]
    total = remaining = sum(end - first for first, end in waiting)
    running: dict[Any, tuple[int, int]] = {}
    finished = as_completed(loop=client.loop)
    messages: dict[str, None] = {}
    display = Display("Searching")
    started = time.monotonic()
    next_count = started
    try:
        while waiting or running:
            if time.monotonic() >= next_count:
                threads = client.nthreads()
                # Each worker has a task in reserve.
                wanted = max(1, sum(threads.values()) + len(threads))
                next_count = time.monotonic() + SECONDS_BETWEEN_COUNTS
            while waiting and len(running) < wanted:
                first, end = waiting.pop()
                # Tasks get smaller towards the end, so that all workers finish together.
                split = first + max(FEWEST_SOUPS, min(remaining // (2 * wanted), MOST_SOUPS))
                if split < end:
                    waiting.append((split, end))
                part = (first, min(split, end))
                seconds = min(FIRST_TASK_SECONDS + (time.monotonic() - started) / 2, TASK_SECONDS)
                task = client.submit(
                    search_part, haul.root, haul.symmetry, haul.rule, part, seconds, engine, pure=False
                )
                running[task] = part
                finished.add(task)
            task = next(finished)
            found, warned = task.result()
            state.add(found)
            messages.update(dict.fromkeys(warned))
            remaining -= found.soups
            waiting += state.missing(*running.pop(task))[::-1]
            display.show(1 - remaining / total)
    finally:
        display.close()
        state.save()
        for task in running:
            task.release()
    return list(messages)
