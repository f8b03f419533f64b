"""From what a user names to rows of results.

`targets.py` resolves ids, files and folders, and `check.py` checks them in order. `claims.py`
reads `.jsonl`, `python.py` runs a `.py` derivation, and `tex/` reads a paper. `repairs.py` adds
suggestions to the rows that fail.
"""
