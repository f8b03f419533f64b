"""A process that loads the search once, and forks each worker from that state.

It is a fresh interpreter with no threads. `multiprocessing` would either run the user's script
again or fork a process that may hold threads, and its pools cannot kill one task.
"""

import os
import select
import signal
import socket
import struct
import subprocess
import sys
import threading
from collections.abc import Sequence
from pathlib import Path

from lemmacheck.workers import inside

# With descriptors, a message asks for a worker. Without, it names one to end.
_NUMBER = struct.Struct("q")
_BOOTSTRAP = (
    "import sys; sys.path[:] = sys.argv[2:]; "
    "from lemmacheck.workers.nursery import breed; breed(int(sys.argv[1]))"
)
_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "PYTHONPATH": "",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
}


def _import_path() -> list[str]:
    """The parent's, with the user's own folders last: a `z3.py` there must not shadow z3."""
    ours = str(Path(__file__).parents[2])
    script = getattr(sys.modules.get("__main__"), "__file__", None) or "."
    users = {os.getcwd(), os.path.dirname(os.path.realpath(script))} - {ours}
    entries = dict.fromkeys([*map(os.path.abspath, sys.path), ours])
    return sorted(entries, key=lambda entry: entry in users)


class Nursery:
    """Seen from the parent. Any thread may use it. Raises OSError once the process is gone."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self.channel, theirs = socket.socketpair()
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", _BOOTSTRAP, str(theirs.fileno()), *_import_path()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=None if os.environ.get("LEMMACHECK_DEBUG") else subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                env=os.environ | _ENVIRONMENT,
                start_new_session=True,
            )

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def fork(self, connection: int, lifeline: int) -> int:
        """The id of a worker that has these descriptors. It is not used again before `end`."""
        return self._ask(0, [connection, lifeline])

    def end(self, worker: int) -> int:
        """Kill it, and give its exit status as `subprocess` does."""
        return self._ask(worker, [])

    def _ask(self, number: int, descriptors: Sequence[int]) -> int:
        with self._lock:
            try:
                socket.send_fds(self.channel, [_NUMBER.pack(number)], descriptors)
                if not (answer := self.channel.recv(_NUMBER.size, socket.MSG_WAITALL)):
                    raise ConnectionError("it ended at once; LEMMACHECK_DEBUG=1 shows why")
            except BaseException:
                # An answer that nobody read would be taken for the next one.
                self.close()
                raise
        return int(_NUMBER.unpack(answer)[0])

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        self.channel.close()


def breed(descriptor: int) -> None:
    """The inside. It ends when the parent does."""
    channel = socket.socket(fileno=descriptor)
    inside.load_ahead(lambda seconds: bool(select.select([channel], [], [], seconds)[0]))
    while (request := socket.recv_fds(channel, _NUMBER.size, 2))[0]:
        message, descriptors, *_ = request
        answer = _forked(channel, *descriptors) if descriptors else _ended(*_NUMBER.unpack(message))
        channel.sendall(_NUMBER.pack(answer))


def _forked(channel: socket.socket, connection: int, lifeline: int) -> int:
    if not (worker := os.fork()):
        try:
            channel.close()
            inside.serve(connection, lifeline)
        finally:
            os._exit(1)
    os.close(connection)
    os.close(lifeline)
    return worker


def _ended(worker: int) -> int:
    os.kill(worker, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(worker, 0)[1])
