"""Reads LaTeX formulas. What has two readings is refused, never guessed.

| file | its job |
|---|---|
| `tokens` | Text to TeX's tokens; Unicode mathematics to the commands that print it. |
| `vocabulary` | The commands that we know, and their synonyms. |
| `nodes` | The shape of a formula as printed. |
| `cleaning`, `lettering` | Tokens to nodes, without what is only for the eye. |
| `brackets` | Pairs brackets and bars. |
| `spelling` | The plain name of a letter with its accents and scripts. |
| `scope` | What is known of the names beforehand, and what a reading finds out. |
| `parser` | Sums, products and powers. It and the next five call each other. |
| `names` | A name as a number, an entry of a sequence or a function. |
| `functions` | log, max, E, P, norms and inner products. |
| `binders` | Sums, products, maxima and integrals over a range. |
| `logic` | Relations, events and quantifiers. |
| `opaque` | Stand-ins for the terms that we cannot interpret. |
| `survey` | Reads the formulas of one display together. |
| `vectors`, `generality` | Decide which undeclared names are vectors, sequences or random. |
| `formula` | The entry point for a formula on its own. |

Macros and the layout of displays belong to `lemmacheck.sources.tex`.
"""
