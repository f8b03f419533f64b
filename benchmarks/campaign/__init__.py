"""The soundness campaign: generated claims, and an evaluator that shares no code with lemmacheck.

| file | job |
|---|---|
| `arithmetic.py` | Exact fractions where possible, else mpmath's intervals. |
| `oracle.py` | What a claim says at a point or in a model. It reads text with Python's parser. |
| `worlds.py` | Random points and models. |
| `claims.py` | Random claims, and mutants of true ones. |
| `trial.py` | One claim before both. Only this file imports lemmacheck. |
"""
