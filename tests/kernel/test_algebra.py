from lemmacheck.kernel.operators.algebra import algebra_of
from lemmacheck.terms.parser import parse
from lemmacheck.terms.tree import call, subterms, total, var


def test_a_wide_inner_product_stays_whole_and_is_told_from_its_neighbour():
    left, right = (total([var(f"{letter}{n}") for n in range(60)]) for letter in "uv")
    algebra = algebra_of(parse(f"{name} is vector") for name in sorted(left.free | right.free))
    whole = algebra.canonical(call("dot", left, right))
    assert sum(part.op == "dot" for part in subterms(whole)) == 1
    assert algebra.canonical(call("dot", right, left)) is whole
    assert algebra.canonical(call("dot", left, right + var("u0"))) is not whole
