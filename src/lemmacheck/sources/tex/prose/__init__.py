"""Reads the words round the formulas. It only proposes facts: every proof lists those that it used.

| file | its job |
|---|---|
| `sentences` | Gathers running text, formulas and references into sentences. |
| `titles` | The statement that a proof names in its first words. |
| `cues` | The phrases that say what a formula is for: let, if, hence, we want. |
| `clauses` | Gives each formula its mood, and each claim the conditions and reasons said of it. |
| `reasons` | The reason for one link of a chain: its mark, and what is said of that. |
| `notation` | What a sentence says of the notation itself. |
| `names`, `lists`, `functions` | The names in a formula, in a list, and in `f(x)`. |
| `qualifiers`, `alternatives` | The words that keep a formula from holding outright. |
| `conditioning`, `witnesses` | What holds only on an event, and the names that only exist. |
| `wishes` | The formulas that are only sought or required. |
| `leftovers` | The words that nothing accounts for. |
| `quantifiers` | The quantifier that a sign or a comma stands for. |
| `picking` | The words that make an index a particular one. |
| `adjectives` | Whether the words beside an adjective change it. |
| `predicates`, `coordination` | The words that describe a formula, or a list of them. |
| `kinds`, `phrasebook` | What "be a convex function" or "at most one" says of a name. |
"""
