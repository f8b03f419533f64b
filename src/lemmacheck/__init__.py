"""Prove or refute each step of a chain of inequalities."""
