import os
from collections import OrderedDict
from concurrent.futures import ThreadPoolExecutor

import pytest

import lemmacheck
from lemmacheck.search.outcome import Options
from lemmacheck.store.cache import Cache, bundled
from lemmacheck.syntax.reading import read_problem
from lemmacheck.workers.runner import Runner

# Room for four small files in each subfolder.
SMALL = 256 * 4 * 4096


def test_the_least_recently_used_goes_first(tmp_path):
    cache = Cache(tmp_path, SMALL)
    for age, key in enumerate(["aa1", "aa2", "aa3", "aa4"]):
        cache.write(key, b"old")
        os.utime(tmp_path / "aa" / f"{key}.json", (age, age))
    assert cache.read("aa1") == b"old"
    cache.write("aa5", b"new")
    cache.write("aa6", b"x" * SMALL)
    assert sorted(cache.contents()) == ["aa1", "aa3", "aa4", "aa5"]


def test_what_a_killed_run_left_is_never_read_and_goes_in_its_turn(tmp_path):
    (tmp_path / "aa").mkdir()
    (half := tmp_path / "aa" / "tmp1234").write_bytes(b'{"key":')
    os.utime(half, (0, 0))
    cache = Cache(tmp_path, SMALL)
    assert cache.contents() == {}
    for count in range(4):
        cache.write(f"aa{count}", b"new")
    assert not half.exists()


def test_a_reader_sees_whole_records_while_others_write(tmp_path):
    def work(letter):
        cache, seen = Cache(tmp_path, SMALL), set()
        for count in range(100):
            cache.write(f"aa{count % 6}", letter * 3000)
            seen.add(cache.read("aa0"))
        return seen

    letters = [b"a", b"b", b"c", b"d"]
    with ThreadPoolExecutor(4) as threads:
        seen = set().union(*threads.map(work, letters))
    assert set() < seen - {None} <= {letter * 3000 for letter in letters}


def test_a_folder_that_cannot_be_written_costs_nothing(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("LEMMACHECK_CACHE", str(tmp_path / "file" / "cache"))
    assert lemmacheck.prove("x^2 + 1 > x").verdict == "proved"


@pytest.mark.parametrize("fresh", [False, True])
def test_a_task_that_found_nothing_is_not_run_again(tmp_path, monkeypatch, fresh):
    monkeypatch.setenv("LEMMACHECK_CACHE", str(tmp_path))
    task = ("lemmacheck.search.repairs:sufficient_hypotheses", read_problem("x > x + 1"))
    with Runner(Options(work=200, fresh=fresh), jobs=1) as runner:
        first = runner.run(*task)
        assert (runner.run(*task) is first) != fresh
        monkeypatch.setattr("lemmacheck.workers.runner._recent", OrderedDict())
        second = runner.run(*task)
    assert (first.value, second.value, second.work) == (None, None, first.work)
    assert (second.seconds > 0) == fresh


def test_a_bundle_is_one_file_that_is_read_back(tmp_path):
    cache = Cache(tmp_path)
    cache.write("aa0", b"alone")
    with bundled(cache, "bb0") as bundle:
        bundle.write("cc0", b'{"a": 1}')
        bundle.write("dd0", b"second")
    assert set(cache.contents()) == {"aa0", "bb0"}
    with bundled(cache, "bb0") as bundle:
        found = [bundle.read(key) for key in ("aa0", "cc0", "dd0", "ee0")]
    assert found == [b"alone", b'{"a": 1}', b"second", None]
    with bundled(cache, "bb1") as other:
        assert other.read("cc0") is None
    assert set(cache.contents()) == {"aa0", "bb0"}


def test_a_damaged_bundle_is_a_miss(tmp_path):
    cache = Cache(tmp_path)
    cache.write("bb0", b"\xff\xfe\n\ncc0")
    with bundled(cache, "bb0") as bundle:
        assert bundle.read("cc0") is None
        bundle.write("cc0", b"new")
    with bundled(cache, "bb0") as bundle:
        assert bundle.read("cc0") == b"new"
