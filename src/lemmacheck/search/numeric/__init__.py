"""Numerical evidence about scalar goals. None of it is trusted.

`arithmetic` evaluates terms at many points, `layout` says where the boundaries of the hypotheses
lie, `sampler` draws points that meet them, `hunt` looks for a counterexample, `exact` makes one
exact and small, and `testing` is the random test that every step gets.
"""
