"""Runs searches in worker processes: in parallel, in order, and each within its limits."""

import os
import pickle
import threading
from collections import OrderedDict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Self, TypeVar

from lemmacheck.search.outcome import Options, Outcome
from lemmacheck.store.cache import Cache, cache_folder
from lemmacheck.store.records import Store
from lemmacheck.terms.errors import InputError
from lemmacheck.terms.problem import Problem
from lemmacheck.workers import processes
from lemmacheck.workers.inside import DECIDE_STORED, Answer, Request
from lemmacheck.workers.processes import Worker

__all__ = ["Answer", "Runner"]

# How far each worker may run ahead of a slow step. It bounds the memory of a long run.
_LOOKAHEAD = 100
_KEPT_WARM = 2

# What the workers of this process have answered, so that watching a file repeats nothing.
_recent: OrderedDict[Request, Answer] = OrderedDict()
_recent_lock = threading.Lock()
_MOST_RECENT = 1500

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
        if self.options.timeout is not None and not self.options.timeout > 0:
            raise InputError(f"the timeout must be positive, not {self.options.timeout}")
        if not hasattr(self.options.seed, "__index__"):
            raise InputError(f"the seed must be an integer, not {self.options.seed}")
        if self.jobs < 1:
            raise InputError(f"the number of jobs must be at least 1, not {jobs}")
        self._cache = Cache(cache_folder())
        self._slots = threading.Semaphore(self.jobs)
        self._queue = threading.Lock()
        self._lock = threading.Lock()
        self._busy: set[Worker] = set()
        self._closed = False
        # Whether a clock or a crash has stopped a task, so that a silence may show nothing.
        self.was_cut_short = False

    @property
    def store(self) -> Store:
        return Store(self._cache, self.options.fresh)

    def prepare(self) -> None:
        """Have the search load while the caller reads its input."""
        processes.nursery()

    def decide(
        self, problems: Iterable[Problem], options: Options | None = None
    ) -> Iterator[Outcome]:
        return self.map(lambda problem: self.decide_one(problem, options), problems)

    def decide_one(self, problem: Problem, options: Options | None = None) -> Outcome:
        """A step that is stopped is `unknown`. Raises UnsoundError."""
        options = options or self.options
        answer = self._ask("lemmacheck.search.decide:decide", (problem, options), options, False)
        outcome: Outcome = answer.value or Outcome(
            None, answer.reason, answer.seconds, work=answer.work, timed_out=answer.timed_out
        )
        if outcome.timed_out:
            self.was_cut_short = True
        return outcome

    def decide_stored(
        self, choices: Sequence[Sequence[tuple[Problem, Options]]]
    ) -> list[Outcome | None]:
        """Of each choice, the first problem that is proved, or else the last; None for a search.

        One worker takes them all, since the steps of a proof have much in common.
        """
        # A time limit is for each step, and could not be kept for many at once.
        if choices and not (self.options.fresh or self.options.timeout):
            answer = self._ask(DECIDE_STORED, (choices,), self.options, False)
            if not answer.timed_out:
                return list(answer.value)
        return [None] * len(choices)

    def run(self, target: str, *arguments: object, share: float = 1) -> Answer:
        """Call `module:function` in a worker, under a share of the limits of a step.

        To keep what it has found, the function ends before `work_left()` does. InputError and
        UnsoundError pass through. Any other exception is a crash.
        """
        return self._ask(target, arguments, self.options.share(share), True)

    def _ask(
        self, target: str, arguments: tuple[object, ...], options: Options, limited: bool
    ) -> Answer:
        request = Request(target, pickle.dumps(arguments), options, self._cache, limited)
        if options.fresh or not target.startswith("lemmacheck."):
            return self._ask_a_worker(request)
        with _recent_lock:
            answer = _recent.get(request)
        answer = answer or self._ask_a_worker(request)
        if not answer.timed_out:
            with _recent_lock:
                _recent[request] = answer
                _recent.move_to_end(request)
                if len(_recent) > _MOST_RECENT:
                    _recent.popitem(last=False)
        return answer

    @contextmanager
    def _slot(self) -> Iterator[None]:
        # Or a thread that has just had its turn would take the next, ahead of one that waits.
        with self._queue:
            self._slots.acquire()
        try:
            yield
        finally:
            self._slots.release()

    def _ask_a_worker(self, request: Request) -> Answer:
        with self._slot():
            with self._lock:
                if self._closed:
                    return Answer(reason="the run was interrupted", timed_out=True)
                worker = processes.borrow()
                self._busy.add(worker)
            try:
                return worker.ask(request)
            finally:
                with self._lock:
                    self._busy.discard(worker)
                    processes.give_back(worker)

    def map(
        self,
        function: Callable[[_Item], _Value],
        items: Iterable[_Item],
        waits: Callable[[_Item], object] = lambda _: True,
    ) -> Iterator[_Value]:
        """Apply a function that waits on `decide_one` or `run`, lazily and in order.

        An item on which it never `waits` is spared the way to another thread.
        """
        pending: deque[Future[_Value]] = deque()
        threads = ThreadPoolExecutor(self.jobs)
        try:
            for item in items:
                if waits(item):
                    pending.append(threads.submit(function, item))
                else:
                    pending.append(Future())
                    pending[-1].set_result(function(item))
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
        processes.dismiss(keep=_KEPT_WARM)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
