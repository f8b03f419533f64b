"""A counterexample that a user proposes, as plain Python data, put before the kernel."""

import re
from collections.abc import Mapping, Set
from fractions import Fraction

from lemmacheck.kernel.models.definitions import formulas_of
from lemmacheck.kernel.models.folding import vector
from lemmacheck.kernel.models.functions import closure
from lemmacheck.kernel.models.judge import judge_model
from lemmacheck.kernel.models.model import Entry, Model, Table, kind_of_value
from lemmacheck.kernel.proof import Goal, Proof, RejectedError
from lemmacheck.kernel.verdict import Judgement
from lemmacheck.kernel.witness import judge_point
from lemmacheck.search.budget import work_limit
from lemmacheck.search.models.shapes import leading_foralls
from lemmacheck.search.outcome import Outcome
from lemmacheck.search.prover import Prover
from lemmacheck.syntax.reading import read
from lemmacheck.terms.errors import InputError
from lemmacheck.terms.problem import Problem
from lemmacheck.terms.sorts import Sort
from lemmacheck.terms.tree import Term, number, var

WEIGHTS = "P"
_CONTINUATIONS = ("before", "after", "else")
_PROOF_WORK = (500, 1000, 2000)


def find_proof(goal: Goal, effort: int = 2) -> Proof | None:
    """Of a goal that a `forall` hypothesis leaves. Most models leave none."""
    prover, proof = Prover(), None
    with work_limit(_PROOF_WORK[effort]):
        for level in range(1, effort + 3):
            proof = proof or prover.prove(goal, level)
    return proof


def judge_values(problem: Problem, witness: Mapping[str, object]) -> Outcome:
    """Runs in a worker. A witness that shows nothing gives the cause."""
    try:
        judgement = judge_suggestion(problem, witness)
    except (RejectedError, InputError) as error:
        return Outcome(None, str(error))
    return Outcome(judgement, judgement.message)


def judge_suggestion(problem: Problem, witness: Mapping[str, object]) -> Judgement:
    """Raises InputError on a witness of the wrong form, RejectedError if it shows nothing."""
    model = model_from(problem, witness)
    if problem.scalar:
        return judge_point(problem, model.numbers)
    return judge_model(problem, model, find_proof)


def model_from(problem: Problem, witness: Mapping[str, object]) -> Model:
    """A list runs over outcomes, a tuple over coordinates or rows, and a dict over indices.

    A set is a set, a function is text such as "x, (y1, y2) -> x*y1", and a field is a list of
    labels.
    """
    formulas = formulas_of(problem, witness)
    sorts, defined = formulas.sorts, formulas.definitions
    bound = [forall.name for forall in leading_foralls(problem.claim)]
    for name in witness:
        if name not in (*problem.names, *bound, WEIGHTS):
            raise InputError(f"the witness gives a value to {name}, which is not in the problem")
    weights = _weights(witness, WEIGHTS not in problem.names)
    tables = {n: _table(n, witness[n], sort, weights) for n, sort in sorts.items() if n in witness}
    plain = [name for name in formulas.names if name not in sorts and name not in defined]
    numbers = {name: read(witness[name]) for name in plain if name in witness}
    for name, table in tables.items():
        shown = kind_of_value(next(iter(table.entries.values())).values[0])
        for size, length in zip(sorts[name].kind.all_sizes(), shown.all_sizes(), strict=False):
            if size and length and size.name in plain:
                numbers.setdefault(size.name, length)
    if missing := [name for name in plain if name not in numbers]:
        raise InputError(f"the witness gives no value to {', '.join(missing)}")
    return Model(numbers, weights, tables, {n: _value(witness[n]) for n in bound if n in witness})


def _value(data: object) -> Term:
    if isinstance(data, tuple):
        if not data:
            raise InputError("a vector needs one coordinate at least")
        return vector(map(_value, data))
    if isinstance(data, Set):
        return Term("listed", sorted(map(_value, data), key=repr))
    if isinstance(data, str) and (normal := re.fullmatch(r"normal\((.*),(.*)\)", data)):
        return Term("normal", map(read, normal.groups()))
    if not (isinstance(data, str) and "->" in data):
        return read(data)
    head, _, body = data.partition("->")
    points = (
        vector(map(var, re.findall(r"\w+", part))) if part.startswith("(") else var(part)
        for part in re.findall(r"\([^()]*\)|\w+", head)
    )
    return closure(read(body.strip()), *points)


def _weights(witness: Mapping[str, object], may_be_given: bool) -> tuple[Term, ...]:
    if may_be_given and WEIGHTS in witness:
        given = witness[WEIGHTS]
        if not isinstance(given, list):
            raise InputError(f"{WEIGHTS} must be a list of the probabilities of the outcomes")
        return tuple(map(read, given))
    entries = [e for v in witness.values() for e in (v.values() if isinstance(v, Mapping) else [v])]
    count = max((len(entry) for entry in entries if isinstance(entry, list)), default=1) or 1
    return (number(Fraction(1, count)),) * count


def _table(name: str, given: object, sort: Sort, weights: tuple[Term, ...]) -> Table:
    def entry(data: object) -> Entry:
        if data == []:
            raise InputError(f"give {name} at one outcome at least")
        values = data if isinstance(data, list) else [data]
        own = sort.independent and len(values) > 1
        return Entry(tuple(map(_value, values)), weights if own else ())

    if not sort.sequence:
        return Table({(): entry(given)})
    if not isinstance(given, Mapping):
        raise InputError(f"{name} is a sequence: give a dict from indices to values")
    entries = {}
    for key, data in given.items():
        index = key if isinstance(key, tuple) else (key,)
        if all(isinstance(place, int) for place in index):
            entries[index] = entry(data)
        elif key not in _CONTINUATIONS:
            raise InputError(f"{key!r} is no index of {name}, nor 'before', 'after' or 'else'")
    if not entries:
        raise InputError(f"give {name} at one index at least")
    first = next(iter(entries.values()))
    rest = entry(0) if not (sort.detail or sort.iid) else first
    rest = entry(given["else"]) if "else" in given else rest
    ends = (entry(given[end]) if end in given else rest for end in ("before", "after"))
    return Table(entries, *ends)
