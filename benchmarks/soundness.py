"""Checks lemmacheck's verdicts on generated claims against an independent evaluator.

    python benchmarks/soundness.py [--claims 20000] [--seed 0] [--timeout 0.25] [--jobs N]

Prints a Markdown table and each wrong verdict. The exit status is 1 if there is one.
"""

import argparse
import json
import sys
import time
from collections import Counter, defaultdict
from itertools import islice

from campaign.claims import distinct_claims

from lemmacheck.derivation.runner import Runner, Stopped

VERDICTS = ("proved", "vacuous", "refuted", "undefined", "unknown")
CHECKS = ("survived", "confirmed", "wrong")
# The evaluator's share of a trial has no time limit of its own.
EVALUATOR_SECONDS = 5


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--claims", type=int, default=20_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--timeout", type=float, default=0.25, help="seconds for each claim")
    parser.add_argument("--jobs", type=int)
    arguments = parser.parse_args()

    claims = list(islice(distinct_claims(arguments.seed), arguments.claims))
    trials = ((claim, arguments.seed, arguments.timeout) for claim in claims)
    counts = defaultdict(Counter)
    started = time.monotonic()
    with Runner(jobs=arguments.jobs) as runner:
        limit = arguments.timeout + EVALUATOR_SECONDS
        findings = runner.call("campaign.trial:examine", trials, limit)
        for claim, finding in zip(claims, findings, strict=True):
            stopped = isinstance(finding, Stopped)
            seen = ["stopped"] if stopped else [finding.verdict, finding.check]
            for family in (claim.family, "all"):
                counts[family].update(["claims", *seen])
            if stopped or finding.check == "wrong":
                why = finding.reason if stopped else f"{finding.verdict}: {finding.detail}"
                print(seen[-1], json.dumps(claim._asdict()), why, file=sys.stderr, flush=True)

    columns = ("claims", *VERDICTS, "error", "stopped", *CHECKS)
    print("| family | " + " | ".join(columns) + " |\n|---|" + "--:|" * len(columns))
    for family in sorted(counts, key=lambda name: (name == "all", name)):
        print(f"| {family} | " + " | ".join(str(counts[family][c]) for c in columns) + " |")
    print(
        "\nsurvived: proved or vacuous, and tested by the evaluator. "
        "confirmed: a witness that the evaluator confirms.\n"
        f"Seed {arguments.seed}, {arguments.timeout} s a claim, "
        f"{time.monotonic() - started:.0f} s in all."
    )
    return 1 if counts["all"]["wrong"] else 0


if __name__ == "__main__":
    sys.exit(main())
