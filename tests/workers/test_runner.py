import os
import signal
import subprocess
import sys
import textwrap
import threading
import time
from itertools import count, islice

import psutil
import pytest

from lemmacheck.search.outcome import Options, UnsoundError
from lemmacheck.syntax.reading import read_problem
from lemmacheck.terms.errors import InputError
from lemmacheck.workers import processes
from lemmacheck.workers.runner import Answer, Runner

# Holds the interpreter's lock and never looks at a signal, like a solver that ignores its limit.
NATIVE_HANG = "sum(range(10**15))"


def evaluate(runner, *sources):
    return list(runner.map(lambda source: runner.run("builtins:eval", source, {}).value, sources))


def test_results_keep_their_order():
    with Runner(jobs=2) as runner:
        assert evaluate(runner, "__import__('time').sleep(0.2) or 1", "2", "3") == [1, 2, 3]


def test_an_endless_input_is_streamed():
    with Runner(jobs=2) as runner:
        squares = runner.map(lambda n: runner.run("operator:mul", n, n).value, count())
        assert list(islice(squares, 4)) == [0, 1, 4, 9]


def test_an_item_that_waits_on_nothing_stays_in_its_thread_and_its_place():
    with Runner(jobs=2) as runner:
        found = runner.map(lambda n: (n, threading.get_ident()), range(6), waits=lambda n: n % 2)
        places = [(n, thread == threading.get_ident()) for n, thread in found]
    assert places == [(n, n % 2 == 0) for n in range(6)]


@pytest.mark.parametrize("options", [Options(fresh=True), Options(timeout=60), Options()])
def test_stored_steps_go_one_by_one_under_a_clock_or_after_a_crash(options, monkeypatch):
    asked = []

    def crash(worker, request):
        asked.append(request)
        return Answer(reason="the worker crashed", timed_out=True)

    monkeypatch.setattr(processes.Worker, "ask", crash)
    with Runner(options, jobs=1) as runner:
        choices = [[(read_problem(f"x^2 >= -{n}"), options)] for n in (71, 72)]
        assert runner.decide_stored(choices) == [None, None]
    assert len(asked) == (options == Options())


def test_calls_nest_on_one_worker():
    with Runner(jobs=1) as runner:
        outer = runner.map(lambda n: runner.run("operator:neg", n).value, [1, 2, 3])
        assert [runner.run("operator:mul", n, 2).value for n in outer] == [-2, -4, -6]


@pytest.mark.parametrize(
    ("source", "timeout", "reason"),
    [
        (NATIVE_HANG, 0.01, "time limit"),
        ("__import__('ctypes').string_at(0)", None, "crashed (Segmentation fault"),
        ("__import__('os')._exit(7)", None, "exit status 7"),
        ("1/0", None, "ZeroDivisionError"),
        ("len(b'x' * (3 << 30))", None, "memory limit of 2 GB"),
    ],
)
def test_a_failure_costs_that_call_alone(source, timeout, reason):
    with Runner(Options(timeout=timeout), jobs=1) as runner:
        stopped = runner.run("builtins:eval", source, {})
        assert (stopped.value, stopped.timed_out) == (None, True)
        assert reason in stopped.reason
        runner.options = Options()
        assert evaluate(runner, "1 + 1") == [2]


def test_a_task_ends_with_its_share_of_the_work():
    endless = "import lemmacheck.search.budget as b\nwhile True: b.spend(1)"
    with Runner(Options(work=100), jobs=1) as runner:
        answer = runner.run("builtins:exec", endless, {}, share=0.5)
    assert (answer.work, answer.timed_out) == (50, False)
    assert "used up" in answer.reason


def test_loading_is_not_charged_to_the_step(tmp_path, monkeypatch):
    (tmp_path / "slow_to_load.py").write_text("import time\ntime.sleep(3)\nvalue = int\n")
    monkeypatch.syspath_prepend(tmp_path)
    processes.dismiss()
    with Runner(Options(timeout=2)) as runner:
        assert runner.run("slow_to_load:value", "5").value == 5


@pytest.mark.parametrize("kind", [InputError, UnsoundError])
def test_our_own_errors_reach_the_caller(kind):
    source = f"from {kind.__module__} import *; raise {kind.__name__}('why')"
    with Runner() as runner, pytest.raises(kind, match="why"):
        runner.run("builtins:exec", source, {})


def test_a_broken_installation_is_not_an_unknown():
    with Runner() as runner, pytest.raises(processes.WorkerError, match="no_such_module"):
        runner.run("no_such_module:f")


def test_a_worker_stays_warm_until_it_has_grown():
    def worker_id():
        with Runner() as runner:
            return runner.run("os:getpid").value

    first = worker_id()
    assert worker_id() == first
    with Runner() as runner:
        evaluate(runner, "setattr(__import__('os'), 'cache', b'x' * (520 << 20))")
    assert worker_id() != first


def test_workers_are_started_again_after_their_nursery_is_killed():
    processes.dismiss()
    with Runner(jobs=1) as runner:
        nursery = psutil.Process(runner.run("os:getppid").value)
        nursery.kill()
        wait_until(lambda: not is_running(nursery))
        assert runner.run("os:_exit", 7).timed_out
        assert runner.run("os:getppid").value not in (None, nursery.pid)


def test_a_slow_leak_does_not_grow_with_the_run():
    processes.dismiss()
    leak = "__import__('sys').argv.append(b'x' * (800 << 10)) or __import__('os').getpid()"
    with Runner(jobs=1) as runner:
        assert len(set(evaluate(runner, *[leak] * 400))) == 2


def test_every_worker_hashes_alike():
    hashes = set()
    for _ in range(2):
        processes.dismiss()
        with Runner() as runner:
            hashes.add(runner.run("builtins:hash", "x").value)
    assert len(hashes) == 1


@pytest.mark.parametrize(("timeout", "jobs"), [(0, 1), (float("nan"), 1), (1, 0)])
def test_senseless_limits_are_refused(timeout, jobs):
    with pytest.raises(InputError):
        Runner(Options(timeout=timeout), jobs)


def write_script(folder, body):
    script = folder / "script.py"
    script.write_text("from lemmacheck.workers.runner import Runner\n" + textwrap.dedent(body))
    return [sys.executable, str(script)]


def test_an_unguarded_script_runs_once_and_shadows_nothing(tmp_path):
    (tmp_path / "colorsys.py").write_text("raise SystemExit('shadowed')")
    command = write_script(
        tmp_path, "print('top', Runner().run('colorsys:rgb_to_hsv', 0, 0, 0).value)"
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
        runner = Runner(jobs=2)
        list(runner.map(lambda source: runner.run("builtins:eval", source, {{}}), [{hang!r}] * 9))
        """,
    )
    children = []
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL) as parent:
        try:
            wait_until(lambda: len(list(tmp_path.glob("*.pid"))) == 2)
            children = psutil.Process(parent.pid).children(recursive=True)
            os.kill(parent.pid, ending)
            parent.wait(30)
            wait_until(lambda: not any(map(is_running, children)))
            assert len(children) == 3
        finally:
            parent.kill()
            for child in filter(is_running, children):
                child.kill()
