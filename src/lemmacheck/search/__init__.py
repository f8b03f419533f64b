"""Looks for proofs and counterexamples. It may be wrong: only the kernel gives a verdict.

`decide` takes turns between `prover` (scalar goals, with `tactics/`), `operators/` (goals with
expectations, sums and vectors), `numeric/` (scalar counterexamples) and `models/` (the others).
"""
