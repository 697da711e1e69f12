"""Share array work among the cores."""

from collections.abc import Callable, Iterable, Sequence
from multiprocessing.pool import ThreadPool
from typing import Any

from threadpoolctl import threadpool_limits

from atwork.cores import n_cores


def in_threads[T](work: Callable[..., T], tasks: Iterable[Sequence[Any]]) -> list[T]:
    """A core to a task. Sparse products cannot share one, and on a busy machine LAPACK's own
    threads take ten times as long."""
    with threadpool_limits(1, user_api="blas"), ThreadPool(n_cores()) as threads:
        return threads.starmap(work, tasks, chunksize=1)
