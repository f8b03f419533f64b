"""Guesses the sharpest value of a parameter, and how one might prove that it is the sharpest.

The sharpest value is the edge of the set of values at which the claim fails somewhere. So the
search keeps one failing pair of a point and a value, and moves the point while the value can be
pushed further. It works in ball arithmetic, since the edge is often reached in a limit, where
doubles cancel. All of it is guesswork: `derivation/best.py` has each guess decided.

`program.py` evaluates formulas, and `region.py` maps coordinates to points that meet the
hypotheses. `climb.py` pushes the value, `place.py` says where the climb ended, `forms.py` finds
closed forms and `sharpness.py` the failures that would show sharpness. `estimate.py` is the way
in, `guess.py` holds what it answers, and `refute.py` turns a place into an exact counterexample.
"""
