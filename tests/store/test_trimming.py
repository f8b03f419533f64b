"""`make proofs` ships proofs without what they do not need."""

import pytest
from trimming import trimmed

from lemmacheck.kernel import judge
from lemmacheck.kernel.proof import Proof, RejectedError
from lemmacheck.syntax.reading import read, read_problem

BY_SIGNS = Proof("algebra", (True,))


def test_idle_steps_and_hypotheses_go():
    problem = read_problem("x*y > 0", ["x > 0", "log(z) > 3", "y > 0"])
    roundabout = Proof("have", (read("z^2 >= 0"),), (BY_SIGNS, BY_SIGNS))
    proof, needed = trimmed(problem, roundabout)
    assert proof == Proof("keep", ((read("x > 0"), read("y > 0")),), (Proof("algebra", (False,)),))
    assert needed == (0, 2)
    assert judge.judge_proof(problem, proof).verdict == "proved"


def test_what_is_no_proof_is_not_shipped():
    with pytest.raises(RejectedError):
        trimmed(read_problem("x*y > 0", ["x > 0"]), BY_SIGNS)
