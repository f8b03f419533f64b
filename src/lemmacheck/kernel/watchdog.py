"""Interrupts a call that takes too much processor time. It can only make an answer `unknown`.

z3's own timer hands over to another thread and back at each call, which on busy cores takes longer
than most calls do.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

_SECONDS_BETWEEN_LOOKS = 0.25


@dataclass(eq=False)
class Watch:
    deadline: float
    interrupt: Callable[[], None]
    fired: bool = False


class Watchdog:
    def __init__(self) -> None:
        self._watches: set[Watch] = set()
        self._lock = threading.Lock()
        self._thread: threading.Thread | None = None

    @contextmanager
    def watching(self, seconds: float, interrupt: Callable[[], None]) -> Iterator[Watch]:
        """`interrupt` is called again and again once the time is up, and never after the block."""
        watch = Watch(time.process_time() + seconds, interrupt)
        # A forked process has none of its parent's threads.
        if not (self._thread and self._thread.is_alive()):
            self._lock = threading.Lock()
            self._thread = threading.Thread(target=self._look, daemon=True)
            self._thread.start()
        try:
            self._watches.add(watch)
            yield watch
        finally:
            with self._lock:
                self._watches.discard(watch)

    def _look(self) -> None:
        while True:
            time.sleep(_SECONDS_BETWEEN_LOOKS)
            with self._lock:
                for watch in [*self._watches]:
                    if time.process_time() > watch.deadline:
                        watch.fired = True
                        watch.interrupt()
