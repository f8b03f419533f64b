import os
import signal
import subprocess
import sys
import textwrap
import time
from itertools import count, islice

import psutil
import pytest

from lemmacheck.derivation import workers
from lemmacheck.derivation.runner import Runner, Stopped
from lemmacheck.search.outcome import Options, UnsoundError
from lemmacheck.terms.errors import InputError

# Holds the interpreter's lock and never looks at a signal, like a solver that ignores its limit.
NATIVE_HANG = "sum(range(10**15))"


def evaluate(runner, *sources, timeout=60):
    return list(runner.call("builtins:eval", [(source, {}) for source in sources], timeout))


def test_results_keep_their_order():
    with Runner(jobs=2) as runner:
        assert evaluate(runner, "__import__('time').sleep(0.2) or 1", "2", "3") == [1, 2, 3]


def test_an_endless_input_is_streamed():
    with Runner(jobs=2) as runner:
        squares = runner.call("operator:mul", ((n, n) for n in count()), 60)
        assert list(islice(squares, 4)) == [0, 1, 4, 9]


def test_calls_nest_on_one_worker():
    with Runner(jobs=1) as runner:
        outer = runner.call("operator:neg", [(1,), (2,), (3,)], 60)
        assert [runner.call_one("operator:mul", (n, 2), 60) for n in outer] == [-2, -4, -6]


@pytest.mark.parametrize(
    ("source", "timeout", "reason"),
    [
        (NATIVE_HANG, 0.01, "time limit"),
        ("__import__('ctypes').string_at(0)", 60, "crashed (Segmentation fault"),
        ("__import__('os')._exit(7)", 60, "exit status 7"),
        ("1/0", 60, "ZeroDivisionError"),
        ("len(b'x' * (3 << 30))", 60, "memory limit of 2 GB"),
    ],
)
def test_a_failure_costs_that_call_alone(source, timeout, reason):
    with Runner(jobs=1) as runner:
        stopped = runner.call_one("builtins:eval", (source, {}), timeout)
        assert isinstance(stopped, Stopped)
        assert reason in stopped.reason
        assert evaluate(runner, "1 + 1") == [2]


def test_loading_is_not_charged_to_the_step(tmp_path, monkeypatch):
    (tmp_path / "slow_to_load.py").write_text("import time\ntime.sleep(1.2)\nvalue = int\n")
    monkeypatch.syspath_prepend(tmp_path)
    workers.dismiss()
    with Runner() as runner:
        assert runner.call_one("slow_to_load:value", ("5",), 0.2) == 5


@pytest.mark.parametrize("kind", [InputError, UnsoundError])
def test_our_own_errors_reach_the_caller(kind):
    source = f"from {kind.__module__} import *; raise {kind.__name__}('why')"
    with Runner() as runner, pytest.raises(kind, match="why"):
        runner.call_one("builtins:exec", (source, {}), 60)


def test_a_broken_installation_is_not_an_unknown():
    with Runner() as runner, pytest.raises(workers.WorkerError, match="no_such_module"):
        runner.call_one("no_such_module:f", (), 60)


def test_a_worker_stays_warm_until_it_has_grown():
    def worker_id():
        with Runner() as runner:
            return runner.call_one("os:getpid", (), 60)

    first = worker_id()
    assert worker_id() == first
    with Runner() as runner:
        evaluate(runner, "setattr(__import__('os'), 'cache', b'x' * (520 << 20))")
    assert worker_id() != first


def test_a_slow_leak_does_not_grow_with_the_run():
    workers.dismiss()
    leak = "__import__('sys').argv.append(b'x' * (300 << 10)) or __import__('os').getpid()"
    with Runner(jobs=1) as runner:
        assert len(set(evaluate(runner, *[leak] * 400))) == 2


def test_every_worker_hashes_alike():
    hashes = set()
    for _ in range(2):
        workers.dismiss()
        with Runner() as runner:
            hashes.add(runner.call_one("builtins:hash", ("x",), 60))
    assert len(hashes) == 1


@pytest.mark.parametrize(("timeout", "jobs"), [(0, 1), (float("nan"), 1), (1, 0)])
def test_senseless_limits_are_refused(timeout, jobs):
    with pytest.raises(InputError):
        Runner(Options(timeout=timeout), jobs)


def write_script(folder, body):
    script = folder / "script.py"
    script.write_text("from lemmacheck.derivation.runner import Runner\n" + textwrap.dedent(body))
    return [sys.executable, str(script)]


def test_an_unguarded_script_runs_once_and_shadows_nothing(tmp_path):
    (tmp_path / "colorsys.py").write_text("raise SystemExit('shadowed')")
    command = write_script(
        tmp_path, "print('top', Runner().call_one('colorsys:rgb_to_hsv', (0, 0, 0), 60))"
    )
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=60)
    assert (done.stdout, done.stderr) == ("top (0.0, 0.0, 0)\n", "")


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere SIGIO does not end a process")
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_worker_outlives_its_parent(tmp_path, ending):
    hang = f"open(str(__import__('os').getpid()) + '.pid', 'w').close() or {NATIVE_HANG}"
    command = write_script(
        tmp_path,
        f"""
        import signal
        signal.signal(signal.SIGINT, signal.default_int_handler)
        list(Runner(jobs=2).call("builtins:eval", [({hang!r}, {{}})] * 9, 600))
        """,
    )
    children = []
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL) as parent:
        try:
            wait_until(lambda: len(list(tmp_path.glob("*.pid"))) == 2)
            children = psutil.Process(parent.pid).children()
            os.kill(parent.pid, ending)
            parent.wait(30)
            wait_until(lambda: not any(map(is_running, children)))
            assert len(children) == 2
        finally:
            parent.kill()
            for child in filter(is_running, children):
                child.kill()
