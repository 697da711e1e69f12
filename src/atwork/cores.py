"""Use the machine's other cores, for Python work that threads cannot share."""

import atexit
import gc
import importlib
import os
import signal
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from multiprocessing.pool import ThreadPool
from queue import SimpleQueue
from threading import Event
from typing import Any

MOST_HELPERS = 3
IDLE_SECONDS = 60  # after which a helper ends, even if its parent was killed


_imports_while_waiting: list[str] = []
# Set by a program that someone types into, which must answer while `in_threads` works.
leave_a_core_free = Event()


def n_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_threads[T](work: Callable[..., T], tasks: Iterable[Sequence[Any]]) -> list[T]:
    """For array work, which threads can share. A task is the arguments of one call."""
    with ThreadPool(max(n_cores() - leave_a_core_free.is_set(), 1)) as threads:
        return threads.starmap(work, tasks, chunksize=1)


def collect_garbage_rarely() -> None:
    """Imports and dbt make many objects that last, which Python would search again and again."""
    gc.set_threshold(200_000, 50, 100)


def end_at_ctrl_c() -> None:
    """dbt would wait for the running model, which may take hours. A build is safe to kill."""
    importlib.import_module("polars")  # first, as it takes over the signal when it is imported
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@cache
def _helpers() -> list[Any]:
    # Unlike multiprocessing, loky does not run the calling program again in each process.
    from loky import ProcessPoolExecutor

    # After Ctrl-C, the process that clears up the helpers' locks would list them.
    os.environ.setdefault("PYTHONWARNINGS", "ignore:resource_tracker")
    return [
        ProcessPoolExecutor(1, timeout=IDLE_SECONDS, initializer=_start_helper)
        for _ in range(min(n_cores() - 1, MOST_HELPERS))
    ]


@atexit.register
def dismiss_helpers() -> None:
    for helper in _helpers() if _helpers.cache_info().currsize else []:
        helper.shutdown()
    _helpers.cache_clear()


def import_ahead(*modules: str, here_too: Sequence[str] = ()) -> None:
    """Let the first helper do slow imports while this process does something else.

    This process imports `here_too` when it would otherwise only wait for that helper.
    """
    _imports_while_waiting[:] = here_too
    for helper in _helpers()[:1]:
        helper.submit(_import, modules)


def where_imported[T](work: Callable[..., T], *arguments: Any) -> T:
    """Do the work in the helper that imported ahead, or else here."""
    if _helpers.cache_info().currsize and _helpers():
        answer = _helpers()[0].submit(work, *arguments)
        for module in _imports_while_waiting:
            importlib.import_module(module)
        return answer.result()
    return work(*arguments)


def spread[T](tasks: Sequence[Callable[[], T]], is_worthwhile: bool = True) -> Iterator[T]:
    """Each task's result, in order. This process and its helpers take the next one when free.

    A helper takes a while to start, which little work does not repay.
    """
    if not is_worthwhile or len(tasks) < 2:
        yield from (task() for task in tasks)
        return
    places = [None, *_helpers()]
    free: SimpleQueue[Any] = SimpleQueue()
    for place in places:
        free.put(place)

    def run(task: Callable[[], T]) -> T:
        helper = free.get()
        try:
            return helper.submit(task).result() if helper else task()
        finally:
            free.put(helper)

    # An executor's threads would work through every task after Ctrl-C, and these do not.
    with ThreadPool(len(places)) as threads:
        yield from threads.imap(run, tasks)


def _start_helper() -> None:
    collect_garbage_rarely()
    end_at_ctrl_c()


def _import(modules: Sequence[str]) -> None:
    for module in modules:
        importlib.import_module(module)
    gc.freeze()  # or leaving would take a second, spent on collecting them
