"""The check of a counterexample that has random variables, sequences, vectors or integrals.

A model gives every free name a real object. The claim and the hypotheses are unfolded in it, as
they were written, to closed scalar formulas, which exact or ball arithmetic decides. A `forall`
is cut into finitely many pieces; a piece in which the bound name survives needs a kernel proof.
Whatever cannot be decided makes the model no witness.

| file | job |
|---|---|
| `model.py` | What a model is. |
| `folding.py` | Exact arithmetic on numbers and vectors, as terms are built. |
| `spans.py` | Cutting the range of a bound name until each comparison is settled. |
| `unfolding.py` | The meaning of each operator in a model. |
| `aggregates.py` | Sums, integrals and norms of unfolded values. |
| `enclosure.py` | Balls for integrals, Orlicz norms and long sums. |
| `integrator.py` | The call of Arb's quadrature. |
| `growth.py` | Power bounds at the ends of an improper integral. |
| `definitions.py` | Hypotheses that define one object by others. |
| `judge.py` | The verdict. |
| `display.py` | The witness as text and as a table. |
"""
