"""Limits a search by the work that it counts, so that every machine takes the same path.

A unit is about a millisecond of an ordinary core. Each loop that can run long calls `spend` with
an amount that depends on the problem alone: never on a clock, nor on what a cache holds.
The clock is for `--timeout`, and a backstop for work that nobody counted.
"""

import inspect
import math
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from types import FrameType
from typing import Any

from lemmacheck.search.outcome import Options

# Work is kept in whole ticks, since sums of floats would depend on what was spent before.
_TICKS = 1000
_REPEAT_SECONDS = 0.05
_SYMPY_CALLS_A_UNIT = 1000
_UNINTERRUPTIBLE = ("z3", "weakref", "importlib", "_frozen", "lemmacheck.kernel.models.integrator")


# These are no Exceptions, so that no handler inside a library swallows them.
class OutOfWork(BaseException):
    pass


class OutOfTime(BaseException):
    pass


@dataclass
class _Meter:
    ticks: int = 0
    limits: list[float] = field(default_factory=lambda: [math.inf])
    deadlines: list[tuple[Callable[[], float], float]] = field(default_factory=list)
    interruptions: int = 0


_meter = _Meter()


class Usage:
    """What has been used since this was made."""

    def __init__(self) -> None:
        self._ticks, self._interruptions = _meter.ticks, _meter.interruptions
        self._started = time.monotonic()

    @property
    def work(self) -> float:
        return (_meter.ticks - self._ticks) / _TICKS

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._started

    @property
    def timed_out(self) -> bool:
        return _meter.interruptions > self._interruptions


def spend(work: float) -> None:
    """Count some work, and leave the innermost `work_limit` if that uses it up."""
    before = _meter.ticks
    _meter.ticks += round(work * _TICKS)
    if _meter.ticks >= _meter.limits[-1]:
        raise OutOfWork
    # Reading a clock costs more than the smallest steps do.
    is_due = not work or _meter.ticks // _TICKS != before // _TICKS
    if is_due and _meter.deadlines and _seconds_left() <= 0:
        raise OutOfTime


def work_left() -> float:
    return max(_meter.limits[-1] - _meter.ticks, 0) / _TICKS


def note_interruption() -> None:
    """A clock cut something short, so another machine may find more."""
    _meter.interruptions += 1


@contextmanager
def work_limit(work: float) -> Iterator[None]:
    """Leave the block silently after so much work. The end of an enclosing limit passes through."""
    depth = len(_meter.limits)
    ticks = work if math.isinf(work) else round(work * _TICKS)
    try:
        _meter.limits.append(min(_meter.ticks + ticks, _meter.limits[-1]))
        yield
    except OutOfWork:
        del _meter.limits[depth:]
        spend(0)
    finally:
        del _meter.limits[depth:]


@contextmanager
def sympy_limit(work: float) -> Iterator[None]:
    """A `work_limit` for code that runs in sympy, whose function calls are counted.

    Their number depends a little on sympy's own tables, so nothing is charged for them: the caller
    spends a fixed amount, before any cache of its own.
    """
    from sympy.core import cache, random

    cache.clear_cache()
    random.seed(0)
    calls_left, importing = work * _SYMPY_CALLS_A_UNIT, False

    def until_imported(frame: FrameType, event: str, argument: object) -> Any:
        nonlocal importing
        importing = event != "return"
        return until_imported

    def count(frame: FrameType, event: str, argument: object) -> Any:
        nonlocal calls_left, importing
        if importing:
            return None
        if frame.f_code.co_name == "_find_and_load":
            importing = True
            return until_imported
        calls_left -= 1
        if calls_left < 0 and _can_leave_sympy(frame):
            raise OutOfWork
        return None

    previous = sys.gettrace()
    with work_limit(work):
        try:
            sys.settrace(count)
            yield
        finally:
            sys.settrace(previous)


def _can_leave_sympy(frame: FrameType) -> bool:
    # A generator may be in its finaliser, where an exception would be lost.
    plain = not frame.f_code.co_flags & inspect.CO_GENERATOR
    return plain and frame.f_globals.get("__name__", "").startswith("sympy.")


@contextmanager
def limited_by(options: Options) -> Iterator[None]:
    """Leave the block silently at the end of the options' work, or of their time."""
    timeout = options.timeout
    clock = _clock(time.monotonic, timeout) if timeout else backstop(options.backstop)
    with clock, work_limit(options.budget):
        yield


def backstop(seconds: float) -> AbstractContextManager[None]:
    """Leave the block silently after so much processor time, which a busy machine leaves alone."""
    return _clock(time.process_time, seconds)


@contextmanager
def _clock(now: Callable[[], float], seconds: float) -> Iterator[None]:
    depth = len(_meter.deadlines)
    try:
        _meter.deadlines.append((now, now() + seconds))
        _set_alarm()
        yield
    except OutOfTime:
        del _meter.deadlines[depth:]
        note_interruption()
        if _seconds_left() <= 0:
            raise
    finally:
        del _meter.deadlines[depth:]
        _set_alarm()


def _seconds_left() -> float:
    return min((end - now() for now, end in _meter.deadlines), default=math.inf)


def _ring(number: int, frame: FrameType | None) -> None:
    # An exception would escape a limit as it is entered or left, be lost in a finaliser,
    # corrupt z3's counts or cross Arb's integrator. The alarm rings again soon.
    if frame is not None and frame.f_globals.get("__name__") == "contextlib":
        return
    while frame is not None:
        module = frame.f_globals.get("__name__", "")
        if module == __name__ or module.startswith(_UNINTERRUPTIBLE):
            return
        frame = frame.f_back
    if _seconds_left() <= 0:
        raise OutOfTime


def _set_alarm() -> None:
    if hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread():
        if _meter.deadlines:
            signal.signal(signal.SIGALRM, _ring)
        delay = min(max(_seconds_left(), 1e-3), 1e6) if _meter.deadlines else 0
        signal.setitimer(signal.ITIMER_REAL, delay, _REPEAT_SECONDS)
