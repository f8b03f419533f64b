"""A document as LaTeX. Its body needs amsmath, amssymb and amsthm, and nothing else.

Lines are broken here, from estimated widths, since amsmath breaks none by itself.

- `displays`: formulas and chains, fitted to a width
- `blocks`: paragraphs, displays and nested proofs, with their labels
- `tables`: tables that break across pages
- `paper`: the standalone document and the fragment
- `macros`: the file of macros for the derived constants
"""
