"""Writes `derivations/proofs.jsonl` from a fresh search of the bundled papers."""

import json
import os
import sys
import tempfile
from dataclasses import asdict, replace

from lemmacheck.derivation import bundled
from lemmacheck.derivation.result import exit_status
from lemmacheck.search.memory import Note, keys_of
from lemmacheck.search.outcome import PATIENT, Options, Outcome
from lemmacheck.sources.check import check_sources
from lemmacheck.store import records, shipped
from lemmacheck.store.cache import Cache, cache_folder
from lemmacheck.store.encoding import decoded
from lemmacheck.terms.problem import Problem
from lemmacheck.workers.runner import Runner


class Recorder(Runner):
    """A record has only the key of its problem, and trimming needs the problem."""

    def __init__(self) -> None:
        super().__init__(Options(fresh=True))
        self.asked: list[tuple[Problem, Options]] = []

    def decide_one(self, problem: Problem, options: Options | None = None) -> Outcome:
        self.asked.append((problem, options or self.options))
        return super().decide_one(problem, options)


def to_ship(content: bytes) -> dict | Note | None:
    """A finding as it is. A note for any engine, and without its random test."""
    fields = json.loads(content)
    value = decoded(fields)
    if "engine" not in fields:
        return value
    return Note(**value).untested() if "verdict" in value else None


def trim(runner: Recorder, values: dict) -> None:
    def trimmed(asked: tuple[Problem, Options]) -> tuple[str, str, tuple | None]:
        finding, note = keys_of(*asked)
        proof = values.get(finding, {}).get("proof")
        answer = proof and runner.run("trimming:trimmed", asked[0], proof, share=PATIENT).value
        return finding, note, answer

    for finding, note, answer in list(runner.map(trimmed, dict.fromkeys(runner.asked))):
        if answer:
            values[finding]["proof"], needed = answer
            values[note] = replace(values[note], needed=needed)


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["LEMMACHECK_CACHE"] = folder
        with Recorder() as runner:
            status = exit_status(list(check_sources(bundled.statements(), runner)))
            found = Cache(cache_folder()).contents()
            values = {key: value for key in found if (value := to_ship(found[key]))}
            trim(runner, values)
    lines = [
        records.record(key, asdict(value) if isinstance(value, Note) else value)
        for key, value in values.items()
    ]
    shipped.path().write_bytes(b"\n".join(lines) + b"\n")
    print(f"wrote {len(lines)} records; the check's exit status was {status}")
    return status


if __name__ == "__main__":
    sys.exit(main())
