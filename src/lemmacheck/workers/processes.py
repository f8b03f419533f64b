"""Worker processes, seen from the parent: start one, ask it something, kill it, keep it warm.

Each is a fresh interpreter. `multiprocessing` would either run the user's script again or fork
a process that may hold threads, and its pools cannot kill one task.
"""

import atexit
import os
import pickle
import signal
import socket
import subprocess
import sys
import time
from multiprocessing.connection import Connection
from pathlib import Path

from lemmacheck.workers.inside import (
    AT_THE_TIME_LIMIT,
    MEMORY_LIMIT,
    OUT_OF_MEMORY_STATUS,
    Answer,
    Reply,
    Request,
)

# A search stops itself at its time limit. This much later its worker is killed.
GRACE_SECONDS = 0.75
_START_SECONDS = 600.0
# Of the wall clock to processor time: for a worker that waits, and so never meets its backstop.
_SLOWEST = 30
_LONGEST_WAIT = 1e6
_BOOTSTRAP = (
    "import sys; sys.path[:] = sys.argv[3:]; "
    "from lemmacheck.workers.inside import serve; serve(int(sys.argv[1]), sys.argv[2] == 'True')"
)
_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
}


class WorkerError(RuntimeError):
    """No worker can run at all, as when the installation is broken."""


def _import_path() -> list[str]:
    """The parent's, with the user's own folders last: a `z3.py` there must not shadow z3."""
    ours = str(Path(__file__).parents[2])
    script = getattr(sys.modules.get("__main__"), "__file__", None) or "."
    users = {os.getcwd(), os.path.dirname(os.path.realpath(script))} - {ours}
    entries = dict.fromkeys([*map(os.path.abspath, sys.path), ours])
    return sorted(entries, key=lambda entry: entry in users)


class Worker:
    def __init__(self, ahead: bool = False) -> None:
        mine, theirs = socket.socketpair()
        arguments = [str(theirs.fileno()), str(ahead), *_import_path()]
        command = [sys.executable, "-P", "-c", _BOOTSTRAP, *arguments]
        with mine, theirs:
            try:
                self._process = subprocess.Popen(
                    command,
                    stdin=subprocess.PIPE,
                    stdout=subprocess.DEVNULL,
                    stderr=None if os.environ.get("LEMMACHECK_DEBUG") else subprocess.DEVNULL,
                    pass_fds=[theirs.fileno()],
                    env=os.environ | _ENVIRONMENT | {"PYTHONPATH": ""},
                    start_new_session=True,
                )
            except OSError as error:
                raise WorkerError(f"cannot start a worker process: {error}") from error
            self._connection = Connection(mine.detach())

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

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
            self.kill()
            return stopped(self._cause_of_death())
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

    def _cause_of_death(self) -> str:
        status = self._process.returncode
        if status == OUT_OF_MEMORY_STATUS:
            return f"stopped at the memory limit of {MEMORY_LIMIT >> 30} GB"
        if status == -signal.SIGPROF:
            return AT_THE_TIME_LIMIT
        cause = signal.strsignal(-status) if status < 0 else f"exit status {status}"
        return f"the worker crashed ({cause})"

    def kill(self) -> None:
        """Any thread may call this; an `ask` under way then ends with no value."""
        self._process.kill()
        self._process.wait()

    def disconnect(self) -> None:
        self._connection.close()
        if self._process.stdin:
            self._process.stdin.close()


_warm: list[Worker] = []


def borrow() -> Worker:
    while True:
        try:
            worker = _warm.pop()
        except IndexError:
            return Worker()
        if worker.alive:
            return worker
        worker.disconnect()


def start_ahead(count: int) -> None:
    """See that this many are idle or loading."""
    _warm[:0] = [Worker(ahead=True) for _ in range(count - len(_warm))]


def give_back(worker: Worker) -> None:
    if worker.alive:
        _warm.append(worker)
    else:
        worker.disconnect()


def dismiss(keep: int = 0) -> None:
    """End the idle workers, all but the `keep` that were used last."""
    while len(_warm) > keep:
        try:
            worker = _warm.pop(0)
        except IndexError:
            return
        worker.kill()
        worker.disconnect()


def _disown() -> None:
    # A forked child must neither talk to its parent's workers nor keep them alive.
    while _warm:
        _warm.pop().disconnect()


atexit.register(dismiss)
os.register_at_fork(after_in_child=_disown)
