"""Runs searches in worker processes: in parallel, in order, and each within its limits."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, Self, TypeVar

from lemmacheck.derivation import workers
from lemmacheck.derivation.workers import Stopped, Worker
from lemmacheck.search.outcome import Options, Outcome
from lemmacheck.terms.errors import InputError
from lemmacheck.terms.problem import Problem

__all__ = ["Runner", "Stopped"]

# A search stops itself at its limit. This much later its worker is killed.
GRACE_SECONDS = 0.75
# How far each worker may run ahead of a slow step. It bounds the memory of a long run.
_LOOKAHEAD = 100
_KEPT_WARM = 2

_Item = TypeVar("_Item")
_Value = TypeVar("_Value")


def all_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Runner:
    """At most `jobs` workers run at once, however the methods are nested or interleaved.

    Use it in a `with` block, so that an exception or Ctrl-C stops the steps under way.
    """

    def __init__(self, options: Options | None = None, jobs: int | None = None) -> None:
        self.options = options or Options()
        self.jobs = all_cores() if jobs is None else jobs
        if not self.options.timeout > 0:
            raise InputError(f"the timeout must be positive, not {self.options.timeout}")
        if not hasattr(self.options.seed, "__index__"):
            raise InputError(f"the seed must be an integer, not {self.options.seed}")
        if self.jobs < 1:
            raise InputError(f"the number of jobs must be at least 1, not {jobs}")
        self._slots = threading.Semaphore(self.jobs)
        self._lock = threading.Lock()
        self._busy: set[Worker] = set()
        self._closed = False

    def decide(
        self, problems: Iterable[Problem], options: Options | None = None
    ) -> Iterator[Outcome]:
        return self.map(lambda problem: self.decide_one(problem, options), problems)

    def decide_one(self, problem: Problem, options: Options | None = None) -> Outcome:
        """A step that is stopped is `unknown`. Raises UnsoundError."""
        options = options or self.options
        outcome: Outcome | Stopped = self.call_one(
            "lemmacheck.search.decide:decide", (problem, options), options.timeout
        )
        if isinstance(outcome, Stopped):
            return Outcome(None, outcome.reason, outcome.seconds)
        return outcome

    def call(
        self, target: str, argument_tuples: Iterable[tuple[Any, ...]], timeout: float
    ) -> Iterator[Any]:
        return self.map(lambda given: self.call_one(target, given, timeout), argument_tuples)

    def call_one(self, target: str, arguments: tuple[Any, ...], timeout: float) -> Any:
        """The value of `module:function` in a worker, or Stopped.

        InputError and UnsoundError pass through. Any other exception is a crash.
        """
        with self._slots:
            with self._lock:
                if self._closed:
                    return Stopped("the run was interrupted")
                worker = workers.borrow()
                self._busy.add(worker)
            try:
                return worker.call(target, arguments, timeout + GRACE_SECONDS)
            finally:
                with self._lock:
                    self._busy.discard(worker)
                    workers.give_back(worker)

    def map(self, function: Callable[[_Item], _Value], items: Iterable[_Item]) -> Iterator[_Value]:
        """Apply a function that waits on `decide_one` or `call_one`, lazily and in order."""
        pending: deque[Future[_Value]] = deque()
        threads = ThreadPoolExecutor(self.jobs)
        try:
            for item in items:
                pending.append(threads.submit(function, item))
                while pending and (pending[0].done() or len(pending) > _LOOKAHEAD * self.jobs):
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        except KeyboardInterrupt:
            self.close()
            raise
        finally:
            threads.shutdown(wait=False, cancel_futures=True)

    def close(self) -> None:
        """Kill the steps under way. A few idle workers stay warm for the next Runner."""
        with self._lock:
            self._closed = True
            for worker in self._busy:
                worker.kill()
        workers.dismiss(keep=_KEPT_WARM)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
