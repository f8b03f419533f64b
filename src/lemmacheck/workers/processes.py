"""Worker processes, seen from the parent: start one, ask it something, kill it, keep it warm."""

import atexit
import os
import pickle
import signal
import threading
import time
from contextlib import suppress
from multiprocessing.connection import Pipe

from lemmacheck.workers.inside import (
    AT_THE_TIME_LIMIT,
    MEMORY_LIMIT,
    OUT_OF_MEMORY_STATUS,
    Answer,
    Reply,
    Request,
)
from lemmacheck.workers.nursery import Nursery

# A search stops itself at its time limit. This much later its worker is killed.
GRACE_SECONDS = 0.75
_START_SECONDS = 600.0
# Of the wall clock to processor time: for a worker that waits, and so never meets its backstop.
_SLOWEST = 30
_LONGEST_WAIT = 1e6


class WorkerError(RuntimeError):
    """No worker can run at all, as when the installation is broken."""


class Worker:
    def __init__(self) -> None:
        self._connection, theirs = Pipe()
        their_lifeline, self._lifeline = Pipe(duplex=False)
        with theirs, their_lifeline:
            try:
                self._nursery = nursery()
                self._id = self._nursery.fork(theirs.fileno(), their_lifeline.fileno())
            except OSError as error:
                raise WorkerError(f"cannot start a worker process: {error}") from error
        self._status: int | None = None
        self._ending = threading.Lock()

    @property
    def alive(self) -> bool:
        """An idle worker has nothing to say, so there is something to read only if it has ended."""
        return self._status is None and not self._connection.poll()

    def ask(self, request: Request) -> Answer:
        """Raises the task's InputError or UnsoundError."""
        given = request.options.timeout
        timeout = given + GRACE_SECONDS if given else _SLOWEST * request.options.backstop
        started = time.monotonic()

        def stopped(reason: str) -> Answer:
            seconds = time.monotonic() - started
            return Answer(None, reason, request.options.budget, seconds, timed_out=True)

        try:
            self._connection.send(request)
            self._receive(_START_SECONDS)
            started = time.monotonic()
            reply: Reply = pickle.loads(self._receive(timeout))
        except TimeoutError:
            self.kill()
            return stopped(AT_THE_TIME_LIMIT)
        except (EOFError, OSError):
            return stopped(_cause_of_death(self.kill()))
        except BaseException:
            self.kill()
            raise
        if reply.worn_out:
            self.kill()
        match reply.kind:
            case "raised":
                raise reply.value
            case "unloadable":
                raise WorkerError(f"a worker cannot load {request.target}:\n{reply.value}")
            case "crashed":
                return stopped(f"the search crashed ({reply.value})")
        answer: Answer = reply.value
        return answer

    def _receive(self, timeout: float) -> bytes:
        if not self._connection.poll(min(timeout, _LONGEST_WAIT)):
            raise TimeoutError
        return self._connection.recv_bytes()

    def kill(self) -> int:
        """Its exit status. Any thread may call this; an `ask` under way then ends with no value."""
        with self._ending:
            if self._status is None:
                self._status = -signal.SIGKILL
                with suppress(OSError):
                    self._status = self._nursery.end(self._id)
                # This ends a worker that has lost its nursery.
                self._lifeline.close()
            return self._status

    def disconnect(self) -> None:
        self._connection.close()
        self._lifeline.close()


def _cause_of_death(status: int) -> str:
    if status == OUT_OF_MEMORY_STATUS:
        return f"stopped at the memory limit of {MEMORY_LIMIT >> 30} GB"
    if status == -signal.SIGPROF:
        return AT_THE_TIME_LIMIT
    cause = signal.strsignal(-status) if status < 0 else f"exit status {status}"
    return f"the worker crashed ({cause})"


_warm: list[Worker] = []
_nurseries: list[Nursery] = []
_starting = threading.Lock()


def nursery() -> Nursery:
    """Start it, unless it is running."""
    with _starting:
        if _nurseries and not _nurseries[0].alive:
            _nurseries.pop().close()
        if not _nurseries:
            _nurseries.append(Nursery())
        return _nurseries[0]


def borrow() -> Worker:
    while True:
        try:
            worker = _warm.pop()
        except IndexError:
            return Worker()
        if worker.alive:
            return worker
        _discard(worker)


def give_back(worker: Worker) -> None:
    if worker.alive:
        _warm.append(worker)
    else:
        _discard(worker)


def _discard(worker: Worker) -> None:
    worker.kill()
    worker.disconnect()


def dismiss(keep: int = 0) -> None:
    """End the idle workers, all but the `keep` that were used last. With none goes the nursery."""
    while len(_warm) > keep:
        try:
            _discard(_warm.pop(0))
        except IndexError:
            break
    while _nurseries and not keep:
        _nurseries.pop().close()


def _disown() -> None:
    # A forked child must neither talk to its parent's workers nor keep them alive.
    while _warm:
        _warm.pop().disconnect()
    while _nurseries:
        _nurseries.pop().channel.close()


atexit.register(dismiss)
os.register_at_fork(after_in_child=_disown)
