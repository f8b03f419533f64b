"""Fixtures that several suites share."""

import fcntl
import os
import pickle

import pytest

import lemmacheck


@pytest.fixture(scope="session")
def bundled_results(tmp_path_factory):
    """One real run of the bundled papers. Under xdist the first worker makes it for all."""
    folder = tmp_path_factory.getbasetemp()
    shared = (folder.parent if "PYTEST_XDIST_WORKER" in os.environ else folder) / "bundled.pickle"
    with shared.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if shared.exists():
            return pickle.loads(shared.read_bytes())
        # A busy machine must not turn a proved step into an unknown.
        results = lemmacheck.check(timeout=60)
        shared.write_bytes(pickle.dumps(results))
        return results
