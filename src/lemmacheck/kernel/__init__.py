"""The trusted part: it alone gives `proved`, `refuted`, `undefined` or `vacuous`.

It searches for nothing. It replays a proof (a tree of rule applications) or evaluates a witness.

| to read | for |
|---|---|
| `proof`, `rulebook` | goals and proofs; every rule by its name, and the replay |
| `verdict`, `judge` | the verdict that follows |
| `rules`, `analysis`, `boxes`, `identities` | the scalar rules |
| `facts` | the table of facts about exp, log, powers and trigonometry |
| `polynomials`, `signs`, `algebra`, `normal` | the normal form under hypotheses |
| `smt`, `solver`, `watchdog` | the script for z3, the call, and its clock |
| `balls`, `intervals`, `calculus` | rigorous values, ranges and derivatives |
| `closed`, `witness` | the check of a scalar counterexample |
| `counting`, `differences`, `ends`, `taylor` | induction, ordered forms, limits, Taylor models |
| `operators/`, `models/` | rules and counterexamples for all that is not scalar |
| `asymptotics/` | limits, series expansions and orders of growth |
| `composition/` | how the lines of a derivation fit together |
"""
