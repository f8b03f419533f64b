import json
from typing import NamedTuple

import pytest

from lemmacheck.cli.main import main


class Run(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def rows(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def cli(capsys):
    """Runs the command line in this process, so that the workers stay warm."""

    def run(*words):
        try:
            status = main([str(word) for word in words])
        except SystemExit as leaving:
            status = leaving.code
        return Run(status, *capsys.readouterr())

    return run
