"""Spread work over the cores, when there is enough of it to pay for starting them."""

import gc
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, TypeVar

from skilllint.run.scheduling import Lot

T = TypeVar("T")
R = TypeVar("R")

_BATCHES_PER_PROCESS = 32
_tasks: list[Callable[[], Any]] = []  # in a worker: one for each item


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def spread(
    work: Callable[[T], R],
    items: Sequence[T],
    lots: Sequence[Lot],
    processes: int,
    lost: Callable[[T], R],
    advance: Callable[[int], None],
) -> list[R]:
    """`work` of each item, in order. `lost` stands in for an item whose process died."""
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, as_completed

    results: dict[int, R] = {}
    # A worker gets these once, so what `work` and the items learn, such as a catalogue's entries, outlasts a batch.
    tasks = [partial(work, item) for item in items]

    def attempt(batches: Sequence[list[int]], size: int) -> None:
        pool = ProcessPoolExecutor(size, initializer=_start_worker, initargs=(gc.get_threshold()[0], tasks))
        try:
            futures = {pool.submit(_each, batch): batch for batch in batches}
            for future in as_completed(futures):
                results.update(zip(futures[future], future.result(), strict=True))
                advance(len(futures[future]))
        except BrokenExecutor:
            pass
        except BaseException:
            _stop_workers()
            raise
        finally:
            pool.shutdown(cancel_futures=True)

    # Windows can wait on 61 processes at most.
    attempt([*_batches(lots, processes)], min(processes, len(lots), 61))
    # A process that dies takes the pool with it. Worked alone and in order, the first item left over is the cause.
    while left := [index for index in range(len(items)) if index not in results]:
        attempt([[index] for index in left], 1)
        if (culprit := next((index for index in left if index not in results), None)) is not None:
            results[culprit] = lost(items[culprit])
    return [results[index] for index in range(len(items))]


def _batches(lots: Sequence[Lot], processes: int) -> Iterator[list[int]]:
    """The heaviest first, so that no process is left alone with a big one at the end, and light ones together."""
    share = sum(lot.weight for lot in lots) / (processes * _BATCHES_PER_PROCESS)
    batch: list[int] = []
    load = 0
    for lot in sorted(lots, key=lambda lot: -lot.weight):
        batch += lot.members
        load += lot.weight
        if load >= share:
            yield batch
            batch, load = [], 0
    if batch:
        yield batch


def _each(batch: Sequence[int]) -> list[Any]:
    return [_tasks[index]() for index in batch]


def _start_worker(gc_threshold: int, tasks: Sequence[Callable[[], Any]]) -> None:
    """Leave Ctrl-C to the parent, and don't outlive it."""
    from multiprocessing import parent_process

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(gc_threshold)
    gc.freeze()  # or a search for cycles would touch, and so copy, every page that is shared with the parent
    _tasks[:] = tasks

    def follow_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=follow_parent, daemon=True).start()


def _stop_workers() -> None:
    from multiprocessing import active_children

    for worker in active_children():
        worker.terminate()
