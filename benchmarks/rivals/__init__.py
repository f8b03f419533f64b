"""How z3, cvc5 and sympy are asked about a claim."""
