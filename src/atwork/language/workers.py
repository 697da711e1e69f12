"""Do slow work one participant at a time, here or on a Dask cluster, and keep each result."""

import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from threadpoolctl import threadpool_limits
from tqdm import tqdm

from atwork.errors import AtworkError
from atwork.language.session import Session
from atwork.terminal import say

CONNECT_SECONDS = 30
NEEDS_DASK = 'scheduler_address needs Dask: in the checkout, run pip install ".[cluster]".'


@dataclass(frozen=True)
class Job:
    participant: str
    key: bytes  # all that the result depends on
    cost: int
    work: Callable[[Any, Session], Any]  # its result must suit JSON
    data: Any


def run_jobs(
    jobs: Sequence[Job],
    session: Session,
    label: str,
    announce: Callable[[list[Job]], None] | None = None,
) -> list[Any]:
    """Each job's result. `announce` is told of the jobs that the cache does not answer."""
    known = {job.key: _own(job, session).cache.get(job.key) for job in jobs}
    todo = list({job.key: job for job in jobs if known[job.key] is None}.values())
    unit = "attempts" if len({job.participant for job in jobs}) < len(jobs) else "participants"
    if jobs:
        say(f"{label}: {len(todo)} of {len(jobs)} {unit} are new or changed.")
    if todo:
        if announce:
            announce(todo)
        known |= do_jobs(todo, session, label)
    return [known[job.key] for job in jobs]


def do_jobs(jobs: list[Job], session: Session, label: str) -> dict[bytes, Any]:
    """Each job's result by its key, which replaces any that the cache holds."""
    run = _on_cluster if session.settings["scheduler_address"] else _here
    results, done = {}, 0
    with tqdm(
        desc=label,
        total=sum(job.cost for job in jobs),
        bar_format="{desc} {percentage:3.0f}%|{bar}| {elapsed} so far, {remaining} left",
        mininterval=0.5 if sys.stderr.isatty() else 30,
        smoothing=0.02,
    ) as bar:
        for job, result in run(jobs, session, bar):
            results[job.key] = _own(job, session).cache.put(job.key, result)
            done += job.cost
            bar.update(done - bar.n)
    return results


def _own(job: Job, session: Session) -> Session:
    return replace(session, participant=job.participant)


def _do(job: Job, session: Session) -> Any:
    # With more threads the last digits would depend on their number.
    with threadpool_limits(1, user_api="blas"):
        return job.work(job.data, _own(job, session))


def _do_on_worker(job: Job, session: Session) -> Any:
    # For good: the limit is process-wide, and a job that ends would lift it for those that run.
    threadpool_limits(1, user_api="blas")
    return _do(job, replace(session, threads=1))


def _here(jobs: list[Job], session: Session, bar: tqdm) -> Iterator[tuple[Job, Any]]:
    for job in jobs:

        def advance(words: int, end: int = bar.n + job.cost) -> None:
            bar.update(min(words, end - bar.n))

        yield job, _do(job, replace(session, advance=advance))


def _on_cluster(jobs: list[Job], session: Session, bar: tqdm) -> Iterator[tuple[Job, Any]]:
    address = session.settings["scheduler_address"]
    try:
        from distributed import Client, as_completed
    except ImportError:
        raise AtworkError(NEEDS_DASK) from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise AtworkError(
            f"No Dask scheduler answers at {address}. Start one, or clear scheduler_address."
        ) from error
    with client:
        if not client.nthreads():
            say(f"Waiting for a worker to join {address}.")
        futures = {
            client.submit(_do_on_worker, job, session, priority=job.cost, pure=False): job
            for job in jobs
        }
        for future in as_completed(futures, loop=client.loop):
            yield futures[future], future.result()
            future.release()
