"""Checks a paper from its own LaTeX. TeX is never run: we expand the paper's macros ourselves.

| file | its job |
|---|---|
| `files` | Finds and decodes files; turns a position into file, line and column. |
| `stream` | The tokens of the open files, without comments. |
| `definitions`, `expansion` | Macros and conditionals. |
| `document` | Walks a paper, for its environments, displays, labels and our comments. |
| `statements`, `layout` | Cuts a display into the two sides of each relation. |
| `context` | What the `% lemmacheck:` comments put in force. |
| `steps` | Reads each relation as a problem. |
| `paper` | All the steps of a paper, each with its context. |
| `lemmas` | What `use` adds to a step. |
| `unstated` | Looks for the signs and ranges that would make a step true. |
| `verdicts` | Decides a step, and words the verdict that its context allows. |
| `check` | The entry point. |

Only displayed relations are steps. The prose and its inline formulas are not read.
"""
