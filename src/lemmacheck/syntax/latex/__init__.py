"""Reads LaTeX formulas. What has two readings is refused, never guessed.

| file | its job |
|---|---|
| `tokens` | Text to TeX's tokens; Unicode mathematics to the commands that print it. |
| `vocabulary` | The commands that we know, and their synonyms. |
| `nodes` | The shape of a formula as printed. |
| `cleaning` | Tokens to nodes, without what is only for the eye. |
| `brackets` | Pairs brackets and bars. |
| `parser` | Sums, products and powers. It calls the next five. |
| `names` | Letters with their accents, scripts and arguments. |
| `functions` | log, max, E, P, norms and inner products. |
| `binders` | Sums, products, maxima and integrals over a range. |
| `logic` | Relations, events and quantifiers. |
| `opaque` | Stand-ins for the terms that we cannot interpret. |
| `scope` | What is known of the names beforehand, and what a reading finds out. |
| `spelling` | The plain name of a letter with its accents and scripts. |
| `survey` | Reads the formulas of one display together. |
| `vectors`, `generality` | Decides which undeclared names are sequences, vectors or random. |
| `formula` | The entry point for a formula on its own. |

Macros and the layout of displays belong to `lemmacheck.sources.tex`.
"""
