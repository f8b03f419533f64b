"""A decimal that is far from the value that it stands for."""

from dataclasses import replace

from lemmacheck.sources.tex.slips.bench import Bench
from lemmacheck.sources.tex.slips.edits import NEW, Edit
from lemmacheck.sources.tex.slips.findings import Finding
from lemmacheck.sources.tex.slips.inquiry import Inquiry
from lemmacheck.syntax.latex.nodes import Node, descendants, has
from lemmacheck.syntax.latex.rounding import SIGNS

# As a share of the value: what rounding on the way, or a rough formula, may account for.
_ROUGH = 0.05
# Their base, or the unit of their angle, is not written.
_UNSAID = (r"\log", r"\sin", r"\cos", r"\tan", r"\arctan")


def gives_a_decimal(bench: Bench) -> bool:
    return bench.op == "lt" and bench.link.relation.text in SIGNS


def wrong_decimal(inquiry: Inquiry, bench: Bench) -> Finding | None:
    (gap,) = bench.sides[0].args
    exact = gap.args[0] if len(gap.args) == 2 else gap.with_args(gap.args[:-1])
    value, error = map(bench.points[0].value, (exact, gap))
    is_plain = not has(list(descendants(bench.link.left)), _UNSAID)
    if bench.step.reservation or not (
        bench.is_refuted and is_plain and abs(error) > _ROUGH * abs(value)
    ):
        return None
    finding = Finding(bench.step.number, f"the value is about {value:.4g}", 0.8)
    if len(old := bench.link.right) > 1:
        return finding
    new = [Node("number", f"{value:.{len(old[0].text.partition('.')[2])}f}", NEW)]
    fix = inquiry.mended(bench, Edit("number", old, new, new), bench.link_with(1, new))
    return replace(finding, fix=fix)
