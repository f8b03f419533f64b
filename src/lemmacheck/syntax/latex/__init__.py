"""Reads LaTeX formulas. Every token ends up in the term, or the formula is refused.

| file | its job |
|---|---|
| `tokens` | Text to TeX's tokens; Unicode mathematics to the commands that print it. |
| `vocabulary`, `notation` | The commands that we know; what the records of the theory add. |
| `nodes` | The shape of a formula as printed. |
| `cleaning`, `tape`, `signs`, `lettering` | Tokens to nodes, without what is only for the eye. |
| `brackets` | Pairs brackets and bars. |
| `spelling` | The plain name of a letter with its accents and scripts. |
| `scope` | What is known of the names beforehand, and what a reading finds out. |
| `reader` | The parser's state, and its choices between two readings. |
| `parser` | Sums, products and powers. It calls the next nine rows, which call back. |
| `names`, `applications` | A name as a number, an entry or a function; gradients. |
| `functions`, `averages` | log, max, norms and inner products; E, P and indicators. |
| `binders`, `ranges`, `dots` | Sums, products and extrema; what they run over; patterns. |
| `shorthand` | The index or the limit that a sum leaves out. |
| `dependants` | The names that change along with a bound one. |
| `integrals`, `calculus`, `evaluations` | Integrals; derivatives and limits; `[F]_a^b`. |
| `sets` | Sets and membership. |
| `relations`, `rounding`, `logic` | Chains of relations; decimals; events and quantifiers. |
| `opaque` | Stand-ins for the terms that we cannot interpret. |
| `lookalikes` | Refuses what only looks like arithmetic: `xAx`, a lag operator, an adjoint. |
| `survey` | Reads the formulas of one display together. |
| `generality` | Gives sorts to the parser's trees, which have none, by the next four rows. |
| `customs` | The subscripts of E, unwritten ranges and primes, over a whole problem. |
| `kinds`, `cells` | Which names are vectors, matrices, sets or functions. |
| `elaboration` | Products, bars and subscripts as the operators that they stand for. |
| `chance` | Which names may be random. |
| `formula` | The entry points for a formula on its own. |

Macros and the layout of displays belong to `lemmacheck.sources.tex`.
"""
