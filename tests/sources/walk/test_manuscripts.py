"""Papers as people have them."""

import gzip
import io
import json
import tarfile
import zipfile

import pytest

import lemmacheck
from lemmacheck.derivation.result import exit_status
from lemmacheck.search.outcome import Options
from lemmacheck.sources.check import check_sources
from lemmacheck.sources.targets import load_targets
from lemmacheck.terms.errors import InputError
from lemmacheck.workers.runner import Runner

PAPER = {
    "main.tex": "\\documentclass{book}\\input{macros}\\newtheorem{lemma}{Lemma}\\begin{document}\n"
    "\\begin{lemma}\\label{lem:a}\\[ a < 2a \\]\\end{lemma}\n"
    "\\include{parts/one}\n\\end{document}",
    "macros.tex": r"\newcommand{\x}{y}",
    "parts/one.tex": "\\begin{proof}\n\\begin{align} \\x &< 2\\x \\label{eq:1-2} \\\\\n"
    "&< 3\\x \\end{align}\\end{proof}\n\\[ z < 2z \\]",
}
STEPS = ["a < 2*a", "y < 2*y", "2*y < 3*y", "z < 2*z"]


def rows(*targets, only=()):
    with Runner(Options()) as runner:
        return list(check_sources(load_targets(targets), runner, dry_run=True, only=only))


def read(*targets, only=()):
    return [row.read or f"!{row.message}" for row in rows(*targets, only=only)]


@pytest.fixture
def folder(tmp_path):
    for name, text in PAPER.items():
        (tmp_path / "paper" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "paper" / name).write_text(text)
    return tmp_path / "paper"


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return path


def tarred(path, files, links=()):
    with tarfile.open(path, "w:gz") as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(text.encode())
            archive.addfile(member, io.BytesIO(text.encode()))
        for name, target in links:
            member = tarfile.TarInfo(name)
            member.type, member.linkname = tarfile.SYMTYPE, target
            archive.addfile(member)
    return path


def test_a_folder_and_its_archives_read_alike(folder, tmp_path):
    nested = {f"./v2/{name}": text for name, text in PAPER.items()}
    (folder / "README.md").write_text("$$ b < 2b $$")
    assert read(folder) == STEPS
    assert read(zipped(tmp_path / "a.zip", PAPER)) == STEPS
    assert read(tarred(tmp_path / "a.tar.gz", nested)) == STEPS
    assert read(tarred(tmp_path / "2401.00001v2", PAPER)) == STEPS
    assert rows(tmp_path / "a.zip")[1].file == str(tmp_path / "a.zip" / "parts" / "one.tex")
    (tmp_path / "b.gz").write_bytes(gzip.compress(rb"\[ a < 2a \]"))
    assert read(tmp_path / "b.gz") == STEPS[:1]


@pytest.mark.filterwarnings("ignore:.*cannot find")
def test_no_path_leads_out_of_an_archive(tmp_path):
    outside = tmp_path / "outside.tex"
    outside.write_text(r"\[ a < 2a \]")
    main = rf"\documentclass{{a}}\input{{../outside}}\input{{{outside}}}\input{{link}}"
    files = {"main.tex": main, "../outside.tex": r"\[ b < 2b \]"}
    path = tarred(tmp_path / "a.tgz", files, [("link.tex", str(outside))])
    found = lemmacheck.check(path, dry_run=True, allow_outside=True)
    assert [row.message[:11] for row in found] == ["cannot find"] * 3


def test_a_damaged_or_huge_archive_is_refused(tmp_path):
    with pytest.raises(InputError, match="over 20 MB"):
        read(zipped(tmp_path / "big.zip", {"main.tex": " " * 21_000_000}))
    cut = tmp_path / "cut.tar.gz"
    cut.write_bytes(tarred(cut, PAPER).read_bytes()[:-40])
    with pytest.raises(InputError, match="damaged"):
        read(cut)


def test_a_chapter_is_read_within_its_main_file(folder):
    found = rows(folder / "parts" / "one.tex")
    assert [row.read for row in found] == STEPS[1:]
    assert found[1].where == "proof of Lemma 1, equation (2)"
    assert read(folder / "parts" / "one.tex", folder / "main.tex", folder / "macros.tex") == STEPS


def test_a_chapter_that_is_not_included_takes_the_macros_of_the_root_that_it_names(folder):
    (folder / "draft.tex").write_text("%!TEX root = main.tex\n\\[ \\x < 5\\x \\]")
    assert read(folder / "draft.tex") == ["y < 5*y"]
    (folder / "other.txt").write_text(r"\def\x{z} \[ b < 2b \]")
    (folder / "draft.tex").write_text("%!TEX root = other.txt\n\\[ a < 5a \\]")
    assert read(folder / "draft.tex") == ["a < 5*a"]


@pytest.mark.parametrize("main", [r"\subfile{parts/two}", ""])
def test_a_subfile_finds_what_it_inputs_with_subfix(folder, main):
    document = r"\documentclass%s\usepackage{subfiles}\begin{document}%s\end{document}"
    (folder / "main.tex").write_text(document % (r"{book}\input{\subfix{macros}}", main))
    chapter = r"\input{\subfix{one}}\ifSubfilesClassLoaded{\[ b < 2b \]}{}"
    (folder / "parts" / "two.tex").write_text(document % ("[../main]{subfiles}", chapter))
    assert read(folder / "parts" / "two.tex") == STEPS[1:]
    assert read(folder / "parts" / "one.tex") == STEPS[1:] or not main


@pytest.mark.parametrize(
    ("only", "wanted"),
    [
        (["lem:a"], [0, 1, 2]),
        (["Lemma 1"], [0, 1, 2]),
        (["eq:1-2"], [1]),
        (["one.tex:3-4"], [2, 3]),
        (["parts/one.tex:4", "main.tex"], [0, 3]),
        (["one.tex:90-99"], []),
    ],
)
def test_only_narrows_a_run(folder, only, wanted):
    assert read(folder, only=only) == [STEPS[index] for index in wanted]


def test_only_refuses_what_is_not_there(folder):
    with pytest.raises(InputError, match="did you mean lem:a"):
        read(folder, only=["lem:b"])


@pytest.mark.filterwarnings("ignore:.*cannot find")
def test_lost_text_is_a_row_that_fails_only_a_strict_run():
    (row,) = rows(r"\begin{document} \input{gone}")
    assert (row.verdict, row.line, row.column) == ("skipped", 1, 18)
    assert (exit_status([row]), exit_status([row], strict=True)) == (0, 1)


def test_pasted_latex():
    assert read(r"\begin{align} a &< 2a \\ &< 3a \end{align}", r"b &\le 2b") == [
        *("a < 2*a", "2*a < 3*a", "b <= 2*b")
    ]
    with pytest.raises(InputError, match="write it as r'''"):
        read("\begin{align} a < 1")


MARKDOWN = r"""---
title: $$ no < 1 $$
---
# Notes
It costs $5 or $10. $\newcommand{\x}{y}$ Not `$$ no < 2 $$`.

**Lemma 3.** For *all* reals, $$
a < 2a
- b
$$.

*Proof.*
> $$
> \x < 2\x
> $$

    $$ no < 3 $$

```math
c < 2c
```
```python
"$$ no < 4 $$"
```
$$\begin{align} d &< 2d \end{align}$$ ∎

\[ f < 2f \] <!-- $$ no < 5 $$ -->
"""


def test_markdown(tmp_path):
    (tmp_path / "a.md").write_text(MARKDOWN)
    assert [(row.read, row.line, row.column, row.where) for row in rows(tmp_path / "a.md")] == [
        ("a < 2*a - b", 8, 3, "Lemma 3"),
        ("y < 2*y", 14, 6, "proof of Lemma 3"),
        ("c < 2*c", 20, 3, "proof of Lemma 3"),
        ("d < 2*d", 25, 20, "proof of Lemma 3, equation (1)"),
        ("f < 2*f", 27, 6, "Section (Notes)"),
    ]


def test_markdown_has_our_comments_and_its_lost_text(met):
    text = "<!-- lemmacheck: assume $a > 0$ -->\n\n$$ a % lemmacheck: cite B\n$$\n\n$$ b"
    assert met(text, name="a.md") == [
        *("%assume $a > 0$", "%cite B", "a", "!this formula is never closed, so it is not read")
    ]


def test_a_notebook_is_read_by_its_markdown_cells_and_never_run(tmp_path):
    cells = [
        {"cell_type": "code", "source": ["raise SystemExit('$$ no < 1 $$')"]},
        {"cell_type": "markdown", "source": ["Text\n", "$$ a \\le 2a $$"]},
    ]
    path = tmp_path / "a.ipynb"
    path.write_text(json.dumps({"cells": cells}, indent=1))
    (row,) = rows(path)
    assert (row.read, row.where) == ("a <= 2*a", "cell 2")
    assert "2a" in path.read_text().splitlines()[row.line - 1]
    path.write_text("{")
    assert "not a notebook" in read(path)[0]
