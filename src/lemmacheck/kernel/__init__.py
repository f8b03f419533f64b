"""The trusted part: it alone gives `proved`, `refuted`, `undefined` or `vacuous`.

It searches for nothing. It replays a proof (a tree of rule applications) or evaluates a witness.

| to read | for |
|---|---|
| `proof`, `verdict`, `judge` | goals, proofs, the replay, and the verdict that follows |
| `rules`, `analysis`, `boxes`, `identities` | the scalar rules |
| `facts` | the table of facts about exp, log, powers and trigonometry |
| `polynomials`, `signs`, `algebra`, `normal` | the normal form under hypotheses |
| `smt`, `solver` | the script for z3, and the call |
| `balls`, `intervals`, `calculus` | rigorous values, ranges and derivatives |
| `closed`, `witness` | the check of a scalar counterexample |
| `operators/`, `models/` | rules and counterexamples for expectations, sums and vectors |
"""
