"""Stops Python code at a time limit. A solver that ignores it is stopped with its worker."""

import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType


class OutOfTime(BaseException):
    """Not an Exception, so that no handler inside a library swallows it."""


_deadlines: list[float] = []
_REPEAT_SECONDS = 0.05
_UNINTERRUPTIBLE = ("z3", "weakref", "importlib", "_frozen", "lemmacheck.kernel.models.integrator")


def seconds_left() -> float:
    return min(_deadlines, default=float("inf")) - time.monotonic()


def check_time() -> None:
    if seconds_left() <= 0:
        raise OutOfTime


def _ring(number: int, frame: FrameType | None) -> None:
    # An exception would escape `time_limit` as it is entered or left, be lost in a finaliser,
    # corrupt z3's counts or cross Arb's integrator. The alarm rings again soon.
    if frame is not None and frame.f_globals.get("__name__") == "contextlib":
        return
    while frame is not None:
        module = frame.f_globals.get("__name__", "")
        if module == __name__ or module.startswith(_UNINTERRUPTIBLE):
            return
        frame = frame.f_back
    check_time()


def _set_alarm() -> None:
    if hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGALRM, _ring)
        delay = min(max(seconds_left(), 1e-3), 1e6) if _deadlines else 0
        signal.setitimer(signal.ITIMER_REAL, delay, _REPEAT_SECONDS)


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Leave the block silently after `seconds`. The end of an enclosing limit passes through."""
    depth = len(_deadlines)
    try:
        _deadlines.append(time.monotonic() + seconds)
        _set_alarm()
        yield
    except OutOfTime:
        del _deadlines[depth:]
        check_time()
    finally:
        del _deadlines[depth:]
        _set_alarm()
