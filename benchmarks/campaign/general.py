"""Random claims about matrices, functions, sets, suprema, conditioning and special functions.

Each is a law with random terms of the right kinds put in, and with some of its side conditions.
"""

import re

from campaign.claims import CASES, RANGES, Claim, mutated

SORTS = {
    **dict.fromkeys("AB", "matrix(d, d)"),
    **dict.fromkeys("uvw", "vector(d)"),
    **dict.fromkeys("ST", "set"),
    **dict.fromkeys("XY", "random"),
    **dict.fromkeys("FG", "field"),
    **dict.fromkeys("gh", "function"),
    **{"f": "function(vector(d))", "K": "set(vector(d))", "a": "sequence", "W": "iid sequence"},
    **{"p": "vector(d)", "q": "vector(d)", "C": "matrix(m, d)"},
}
# By the letter after `#`: what may stand there. The first few are the leaves.
TERMS = {
    "M": "A; B; A; B; identity(d); transpose(#M); (#M + #M); (#M - #M); (#M @ #M); (#R*#M);"
    " outer(#V, #V); inverse(#M); (transpose(C) @ C); diag(#V)",
    "V": "u; v; w; u; (#V + #V); (#V - #V); (#R*#V); (#M @ #V); grad(f)(#V); ones(d)",
    "R": "x; y; x; 2; (-1); (x - y); dot(#V, #V); norm(#V); trace(#M); abs(x); g(x)",
    "S": "S; T; S; T; union(#S, #S); intersection(#S, #S); without(#S, #S); range(1, n);"
    " those(g(j) > x, j, #S); set(1, 2); set(x, y); image(j^2, j, #S)",
    "B": "g(i); h(i); g(i); i; (#B + #B); (#B*#B); abs(#B); (-#B); (#B^2); (x*#B); max(#B, y)",
    "X": "X; Y; X; Y; (#X + #X); (#X*#X); abs(#X); g(#X); (x*#X); given(#X, #F); ind(#X > x)",
    "F": "F; G; F; G; sigma(X); sigma(Y); sigma(F, Y); sigma(#X)",
    "N": "norm; norm1; norminf; norm",
    "O": "opnorm; frobenius; opnorm; opnorm",
}
LEAVES = 4
# Hypotheses that a law may need, each of which it gets with some chance.
LAWS = """
|- trace(#M1 @ #M2 @ #M3) == trace(#M3 @ #M1 @ #M2)
|- trace(#M1 @ #M2 @ #M3) == trace(#M2 @ #M1 @ #M3)
symmetric(A); symmetric(B) |- transpose(#M1 @ #M2) == #M2 @ #M1
|- (#M1 + #M2) @ (#M1 - #M2) == #M1 @ #M1 - #M2 @ #M2
symmetric(A); symmetric(B) |- dot(#V1, #M1 @ #V2) == dot(#V2, #M1 @ #V1)
|- dot(#V1, #M1 @ #V2) == trace(#M1 @ outer(#V2, #V1))
|- inverse(#M1 @ #M2) == inverse(#M2) @ inverse(#M1)
|- inverse(#M1) @ #M2 @ #M1 == #M2
|- det(#R1*#M1) == #R1^d*det(#M1)
psd(A); psd(B) |- det(#M1 + #M2) >= det(#M1)
psd(A); psd(B); x >= 0 |- psd(#M1 + #M2)
psd(A); psd(B) |- psd(#M1 @ #M2 @ transpose(#M1))
psd(A); psd(B) |- trace(#M1 @ #M2) >= 0
psd(A); psd(B - A) |- dot(#V1, A @ #V1) <= dot(#V1, B @ #V1)
pd(A); psd(B - A) |- dot(#V1, inverse(B) @ #V1) <= dot(#V1, inverse(A) @ #V1)
psd(A); psd(B) |- dot(#V1, #M1 @ #V1) <= lambda_max(#M1)*norm(#V1)^2
psd(A); psd(B) |- lambda_min(#M1 + #M2) >= lambda_min(#M1)
psd(A) |- #O1(#M1) <= trace(#M1)
|- #O1(#M1 @ #M2) <= #O2(#M1)*#O3(#M2)
|- #N1(#M1 @ #V1) <= #O1(#M1)*#N1(#V1)
|- #O1(#R1*#M1 + #M2) <= #R1*#O1(#M1) + #O1(#M2)
|- dot(#V1, #V2) <= #N1(#V1)*#N2(#V2)
|- #N1(#V1) <= sqrt(d)*#N2(#V1)
|- #N1(#V1 + #R1*#V2) <= #N1(#V1) + #R1*#N1(#V2)
k in Z; 1 <= k <= d |- entry(#V1 + ones(d), k) == entry(#V1, k) + 1
k in Z |- abs(entry(#V1, k)) <= #N1(#V1)
convex(f) |- f(#V1) >= f(#V2) + dot(grad(f)(#V2), #V1 - #V2)
convex(f); 0 <= x <= 1 |- f(x*#V1 + (1 - x)*#V2) <= x*f(#V1) + (1 - x)*f(#V2)
smooth(f, L) |- f(#V1) <= f(#V2) + dot(grad(f)(#V2), #V1 - #V2) + L/2*norm(#V1 - #V2)^2
smooth(f, L); x > 0; x*L <= 1 |- f(#V1 - x*grad(f)(#V1)) <= f(#V1) - x/2*norm(grad(f)(#V1))^2
smooth(f, L); convex(f) |- 2*L*bregman(f, u, #V1) >= norm(grad(f)(u) - grad(f)(#V1))^2
strongly_convex(f, L) |- dot(grad(f)(u) - grad(f)(#V1), u - #V1) >= L*norm(u - #V1)^2
lipschitz(f, L) |- f(#V1) - f(#V2) <= L*#N1(#V1 - #V2)
subgradient(w, f, u) |- f(u) - f(#V1) <= dot(w, u - #V1)
increasing(g); increasing(h); #R1 <= #R2 |- g(h(#R1)) <= g(h(#R2))
#R1 == #R2 |- g(#R1) == g(#R2)
convex(g) |- g(E[#X1]) <= E[g(#X1)]
v in K |- norm(projection(#V1, K) - v) <= norm(#V1 - v)
|- card(union(#S1, #S2)) <= card(#S1) + card(#S2)
subset(T, S) |- card(without(#S1, #S2)) == card(#S1) - card(#S2)
|- subset(#S1, union(#S1, #S2))
|- without(#S1, intersection(#S2, #S3)) == union(without(#S1, #S2), without(#S1, #S3))
|- sum(#B1, i, union(#S1, #S2)) <= sum(#B1, i, #S1) + sum(#B1, i, #S2)
subset(S, T) |- sum(#B1, i, #S1) <= sum(#B1, i, #S2)
|- sum(#B1, i, #S1) <= card(#S1)*sup(#B1, i, #S1)
|- sum(#B1, i, image(j^2, j, #S1)) == sum(#B1, i, #S1)
|- sum(sum(g(i)*h(j), i, #S1), j, #S2) == sum(g(i), i, #S1)*sum(h(i), i, #S2)
|- sup(#B1 + #B2, i, #S1) <= sup(#B1, i, #S1) + sup(#B2, i, #S1)
x >= 0 |- sup(x*#B1, i, #S1) == x*sup(#B1, i, #S1)
|- sup(#B1*#B2, i, #S1) <= sup(#B1, i, #S1)*sup(#B2, i, #S1)
|- abs(inf(#B1, i, #S1) - inf(#B2, i, #S1)) <= sup(abs(#B1 - #B2), i, #S1)
subset(S, T) |- inf(#B1, i, #S1) >= inf(#B1, i, #S2)
y in S; y in T |- g(y) <= sup(g(i), i, #S1)
y in argmin(g(i), i, S); x in S |- g(y) <= g(x) and h(y) <= sup(h(i), i, #S1)
|- sup(inf(g(i)*h(j), j, #S2), i, #S1) <= inf(sup(g(i)*h(j), i, #S1), j, #S2)
|- sup(E[#B1*#X1], i, #S1) <= E[sup(#B1*#X1, i, #S1)]
x > 0 |- sup(dot(z, #V1), z, those(#N1(z) <= x, z, space(d))) <= x*#N2(#V1)
|- E[given(#X1, #F1)] == E[#X1]
measurable(Y, F); measurable(F, G) |- given(#X1*#X2, #F1) == #X2*given(#X1, #F1)
measurable(F, G) |- given(given(#X1, #F2), #F1) == given(#X1, #F1)
|- given(#X1, #F1)^2 <= given(#X1^2, #F1)
X <= Y |- given(#X1, #F1) <= given(#X2, #F1)
independent(X, F) |- given(#X1, #F1) == E[#X1]
independent(X, Y) |- E[#X1*#X2] == E[#X1]*E[#X2]
independent(X, Y) |- Var[#X1 + #X2] == Var[#X1] + Var[#X2]
same_law(X, Y) |- E[#X1] == E[#X2]
measurable(X, F); measurable(Y, F) |- measurable(#X1, #F1)
rademacher(X); independent(X, Y) |- E[X*#X1] == 0
|- given_event(#X1, #X2 > x)*P[#X2 > x] <= E[abs(#X1)]
n in N; k in N |- E[g(W[k])*W[1]] == E[g(W[1])]*E[W[2]]
n in N; n >= 1 |- Var[sum(g(W[i]), i, 1, n)] == n*Var[g(W[1])]
|- entropy(#X1, #X2) <= entropy(#X1)
|- entropy(#X1) <= entropy(X) + entropy(Y)
independent(X, Y) |- information(#X1, #X2) <= information(#X1, #X2, #X3)
|- 2*tv(p, q)^2 <= kl(p, q)
|- kl(p, q) <= kl(q, p) + tv(p, q)
n in N; k in N; k <= n |- binomial(n, k) <= n^k/factorial(k)
n in N; k in N |- binomial(n + 1, k + 1) == binomial(n, k) + binomial(n, k + 1)
n in N; n >= 1 |- factorial(n) >= (n/e)^n
n in N |- sum(binomial(n, i)*x^i*y^(n - i), i, 0, n) == (x + y)^n
x > 0 |- gamma(x + 1) == x*gamma(x)
x >= 0 |- erf(x) <= 2*x/sqrt(pi)
0 < x < 1; k in N |- series(x^i, i, k) == x^k/(1 - x)
|- series(x^i/factorial(i), i, 0) == exp(x)
x > 0 |- derivative(abs(i)*i^2 + y*i, i, x) == 3*x^2 + y
symmetric(A) |- derivative(dot(z, #M1 @ z), z, #V1) == 2*#M1 @ #V1
"""
_HOLE = re.compile(r"#([A-Z])(\d?)")


def _term(letter, depth, random):
    options = TERMS[letter].split("; ")
    chosen = random.choice(options if depth > 0 else options[:LEAVES])
    return _HOLE.sub(lambda hole: _term(hole[1], depth - 1, random), chosen)


def general_claim(random):
    law, terms = random.choice(LAWS.strip().splitlines()), {}

    def filled(hole):
        if hole[0] not in terms:
            terms[hole[0]] = _term(hole[1], random.choice([0, 0, 0, 1, 1, 2]), random)
        return terms[hole[0]]

    law = _HOLE.sub(filled, law)
    given, claim = law.split("|- ")
    words = set(re.findall(r"\w+", law))
    assume = [f"{name} is {sort}" for name, sort in SORTS.items() if name in words]
    assume += [part.strip() for part in given.split(";") if part.strip() and random.random() < 0.85]
    assume += ["n in N"] * ("range(1, n)" in law)
    assume += [
        random.choice(RANGES).format(n) for n in "xy" if n in words and random.random() < 0.3
    ]
    found = Claim("general laws", tuple(assume), claim)
    return mutated(found, random) if random.random() < 0.3 else found


def written_claims():
    """The true claims of the tests, on lines of `name | hypotheses |- true | false`."""
    for file in ("operators/general_claims.txt", "search/model_claims.txt"):
        for line in (CASES.parent / file).read_text().splitlines():
            if found := re.fullmatch(r"[\w-]+ \|(.*?)\|- ((?:[^|\[]|\[[^\]]*\])*?)( \| .*)?", line):
                assume = tuple(part.strip() for part in found[1].split(";") if part.strip())
                # The evaluator cannot try a premise in words, or all the vectors of a space.
                if "premise(" not in line and "forall vector" not in line:
                    yield Claim("general mutants", assume, found[2])
