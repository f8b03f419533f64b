"""The inside of a worker process: limit itself, then answer one request at a time.

The answer to a Request comes in two messages: STARTED once its module is imported, so that loading
is not charged to the step, then a Reply.
"""

import fcntl
import gc
import hashlib
import os
import pickle
import resource
import select
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from importlib import import_module
from itertools import count
from multiprocessing.connection import Connection
from types import ModuleType
from typing import Any, Literal, NamedTuple

from lemmacheck.search.budget import Usage, limited_by
from lemmacheck.search.outcome import Options, UnsoundError
from lemmacheck.store.cache import Cache, bundled
from lemmacheck.store.encoding import key_of
from lemmacheck.store.records import Store, engine, using
from lemmacheck.terms.errors import InputError
from lemmacheck.terms.tree import allow_deep_trees

MEMORY_LIMIT = 2 << 30
OUT_OF_MEMORY_STATUS = 86
STARTED = b"started"
DECIDE_STORED = "lemmacheck.search.decide:decide_stored"
AT_THE_TIME_LIMIT = "stopped at the time limit"
_LONGEST_SECONDS = 1e6
# The libraries' caches only grow, so a worker is replaced: at once if it is very large, and else
# when it has grown and has answered enough to have repaid its start.
_VERY_LARGE = 500 << 20
_GROWN = 200 << 20
_ENOUGH_ANSWERS = 300
# What `decide` imports on demand. Under a timeout it is loaded before the clock starts.
# With each, the seconds to wait first: sympy is slow to load, and a replay does without it.
_LOADED_LATE = {"models.find": 0.0, "operators.prove": 0.3, "simplification": 0.0}


class Request(NamedTuple):
    # `module:function`, and its pickled arguments.
    target: str
    arguments: bytes
    options: Options
    cache: Cache
    # Whether the function is put under the limits of the options. If not, it keeps them itself.
    limited: bool


class Answer(NamedTuple):
    """What came of a task. If it gave no value, `reason` says why."""

    value: Any = None
    reason: str = ""
    work: float = 0.0
    seconds: float = 0.0
    # A clock or a crash cut it short, so that what it has not found shows nothing.
    timed_out: bool = False


class Reply(NamedTuple):
    kind: Literal["returned", "raised", "crashed", "unloadable"]
    value: Any
    worn_out: bool = False


def _resident_bytes() -> int:
    try:
        with open("/proc/self/statm") as status:
            return int(status.read().split()[1]) * resource.getpagesize()
    except OSError:
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        return peak if sys.platform == "darwin" else peak * 1024


def _watch(lifeline: int) -> None:
    """For systems that enforce neither the memory limit nor SIGIO, such as macOS."""
    while not select.select([lifeline], [], [], 0.25)[0]:
        if _resident_bytes() > MEMORY_LIMIT:
            os._exit(OUT_OF_MEMORY_STATUS)
    os._exit(1)


def _limit_self(lifeline: int) -> None:
    for kind, most in ((resource.RLIMIT_AS, MEMORY_LIMIT), (resource.RLIMIT_CORE, 0)):
        with suppress(ValueError, OSError):
            resource.setrlimit(kind, (most, most))
    # The lifeline is a pipe that only the parent holds. When it closes, SIGIO ends this
    # process, even inside native code that never lets another thread run.
    with suppress(OSError):
        fcntl.fcntl(lifeline, fcntl.F_SETOWN, os.getpid())
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
    # The searches make many short-lived objects and few cycles, and users may type long numbers.
    gc.set_threshold(50_000, 20, 20)
    sys.set_int_max_str_digits(0)
    threading.Thread(target=_watch, args=[lifeline], daemon=True).start()


@contextmanager
def _uncollected() -> Iterator[None]:
    """For work that makes few cycles and much that lasts, which the collector would only walk."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def _load(module: str) -> ModuleType:
    with _uncollected():
        return import_module(module)


def _recall_or_run(function: Callable[..., Any], request: Request) -> Answer:
    """That a task of ours found nothing is stored. What it does find, it must find again."""
    arguments, store = pickle.loads(request.arguments), Store(request.cache, request.options.fresh)
    key = None
    if request.limited and request.target.startswith("lemmacheck."):
        with suppress(TypeError):
            key = key_of(request.target, arguments, request.options.question())
    for stored in store.values(key) if key else ():
        match stored:
            case (str(reason), float(work)):
                return Answer(None, reason, work)
    with using(store):
        answer = _run(function, arguments, request)
    if key and answer.value is None and not answer.timed_out:
        store.keep(key, (answer.reason, answer.work), for_this_engine=True)
    return answer


def _replay(function: Callable[..., Any], request: Request) -> Answer:
    """Many small results, which are wanted together again."""
    key = hashlib.sha256(request.arguments).hexdigest()[:32]
    with _uncollected(), bundled(request.cache, key) as cache:
        return _recall_or_run(function, request._replace(cache=cache))


def _run(function: Callable[..., Any], arguments: tuple[Any, ...], request: Request) -> Answer:
    options, usage, value, ended = request.options, Usage(), None, False
    # SIGPROF ends this process, even inside native code that never looks at a signal.
    signal.setitimer(signal.ITIMER_PROF, min(1.2 * options.backstop, _LONGEST_SECONDS))
    try:
        with limited_by(options) if request.limited else nullcontext():
            value, ended = function(*arguments), True
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    reason = "" if ended else AT_THE_TIME_LIMIT if usage.timed_out else "its work was used up"
    return Answer(value, reason, usage.work, usage.seconds, usage.timed_out)


def _reply(connection: Connection, request: Request) -> Reply:
    module, _, name = request.target.partition(":")
    try:
        function = getattr(sys.modules.get(module) or _load(module), name)
        timed = request.options.timeout and module.startswith("lemmacheck.")
        for late in (f"lemmacheck.search.{name}" for name in _LOADED_LATE if timed):
            sys.modules.get(late) or _load(late)
    except Exception:
        return Reply("unloadable", traceback.format_exc())
    finally:
        connection.send_bytes(STARTED)
    try:
        answer = _replay if request.target == DECIDE_STORED else _recall_or_run
        return Reply("returned", answer(function, request))
    except (InputError, UnsoundError) as error:
        return Reply("raised", error)
    except MemoryError:
        os._exit(OUT_OF_MEMORY_STATUS)
    except BaseException as error:
        traceback.print_exc()
        return Reply("crashed", f"{type(error).__name__}: {error}"[:300], worn_out=True)


def load_ahead(is_wanted: Callable[[float], bool]) -> None:
    """Load what every task needs, and then what many do, unless a worker is wanted that soon."""
    allow_deep_trees()
    # What cannot be loaded is reported when a task needs it.
    with suppress(Exception):
        _load("lemmacheck.search.decide")
        engine()
        for name, seconds in _LOADED_LATE.items():
            if not is_wanted(seconds):
                _load(f"lemmacheck.search.{name}")


def serve(descriptor: int, lifeline: int) -> None:
    _limit_self(lifeline)
    connection = Connection(descriptor)
    fresh_size = 0
    with suppress(EOFError, ConnectionError):
        for answered in count():
            reply = _reply(connection, connection.recv())
            size = _resident_bytes()
            fresh_size = fresh_size or size
            grown = size > (_VERY_LARGE if answered < _ENOUGH_ANSWERS else fresh_size + _GROWN)
            connection.send(reply._replace(worn_out=reply.worn_out or grown))
