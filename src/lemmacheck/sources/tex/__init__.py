"""Checks a paper from its own LaTeX. TeX is never run: we expand the paper's macros ourselves.

| files | their job |
|---|---|
| `files`, `archives`, `markdown` | Find and decode a paper; turn a position into its place. |
| `stream`, `percent`, `macros/` | Tokens, our own comments, and the expansion of macros. |
| `document`, `walk/`, `events` | Walk a paper, for all that TeX would set. |
| `outline`, `narrowing`, `transcript`, `source` | Its numbered parts, and its text as typed. |
| `items`, `statements`, `rows`, `layout` | Cut a display into links. |
| `formulas` | Reads links as terms. |
| `prose/` | Sentences, and what their words say of each formula. |
| `paper`, `record` | Read the events once, into steps. |
| `narration`, `speech` | A sentence, clause by clause. |
| `qualifying`, `supposing`, `lapsing` | Its conditions; what it lays down; what it ends. |
| `entering`, `wording`, `comments` | What its words, or a comment, put in force. |
| `chains`, `steps` | The steps of a formula, and the facts that they claim. |
| `facts`, `saying`, `recording`, `reach` | Facts, and the values and guards that they hold for. |
| `ledger`, `blocks` | How long they hold. |
| `outdating` | The facts that a new law, range or introduction ends. |
| `changes` | Those that a swap of names, a limit or a sorting ends. |
| `hedges` | What is hedged, or laid down for one section. |
| `topics` | Where an exercise, an example or a case of the running text ends. |
| `parts` | What one part of an exercise or a list supposes, and the next may not. |
| `namesakes` | A witness or a chosen name, and another thing with its letter. |
| `letters` | What a letter usually stands for. |
| `braces` | What the label under a brace defines. |
| `derivatives` | What a prime, a gradient or `dy/dx` means for what the paper defines. |
| `citations` | What a step refers to, and what a statement's proof has shown. |
| `offering`, `doubts` | Gather the facts that a step may use, and what each takes for granted. |
| `selection`, `recursions`, `sifting` | Choose the facts of one attempt. |
| `instances`, `unfolding`, `shapes`, `relatives` | Fit a fact to a step. |
| `problems`, `conventions` | The problem that the engine gets; the usual signs and ranges. |
| `presuppositions` | What a notation or a reason takes for granted. |
| `attempts` | Looks for a proof, and then for one that needs less. |
| `misreadings` | The signs that a step is not to be read as usual. |
| `verdicts`, `reservations`, `named` | The verdict of a step, and its words. |
| `recall`, `fingerprints` | What a rerun need not try again. |
| `reliance` | What each proof rests on and takes on trust. |
| `slips/` | Evidence that an open step is a mistake, and its fix. |
| `check` | The entry point. |
"""
