"""One check of a small derivation, and the programs that read our exports."""

import html
import json
import os
import re
import shutil
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest

import lemmacheck

EXAMPLE = Path(__file__).with_name("exported.py")


@pytest.fixture(scope="session")
def example():
    """Its results and its constants: `export` takes both without checking again."""
    return lemmacheck.check(EXAMPLE, timeout=60), lemmacheck.constants(EXAMPLE, timeout=60)


@pytest.fixture(scope="session")
def awkward(example):
    """The text, full of special characters, that the example uses for its titles and notes."""
    return example[0]["my_paper.lemma1"]._outline.statement.title


@pytest.fixture
def pdflatex(tmp_path):
    """Compiles a document twice, and gives what is wrong in its log and the text of its pages."""
    if shutil.which("pdflatex") is None:
        pytest.skip("pdflatex is not installed, so the LaTeX export was not compiled")

    def compile_twice(source):
        (tmp_path / "main.tex").write_text(source)
        command = ["pdflatex", "-interaction=nonstopmode", "-no-shell-escape", "main.tex"]
        for draft in (["-draftmode"], []):
            subprocess.run([*command[:1], *draft, *command[1:]], cwd=tmp_path, capture_output=True)
        log = (tmp_path / "main.log").read_text(errors="replace")
        faults = re.findall(r"^(?:!|Overfull|Missing character|\w.* Warning).*", log, re.MULTILINE)
        # Filling in the references may move a page break, which only a page number depends on.
        faults = [fault for fault in faults if "Label(s) may have changed" not in fault]
        text = None
        if shutil.which("pdftotext"):
            read = ["pdftotext", "-raw", "main.pdf", "-"]
            text = subprocess.run(read, cwd=tmp_path, capture_output=True, text=True).stdout
        return SimpleNamespace(faults=faults, text=text)

    return compile_twice


@pytest.fixture
def chromium(tmp_path):
    """Opens a page from a file, runs a script after it has loaded, and gives what that returns."""
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        pytest.skip("Chromium is not installed, so the HTML export was not opened")

    def run(page, script):
        probe = (
            "<script>addEventListener('load', () => { const answer = (() => {" + script + "})();"
            "document.documentElement.textContent = 'ANSWER' + JSON.stringify(answer); })</script>"
        )
        file = tmp_path / "page.html"
        file.write_text(page.replace("</body>", f"{probe}</body>"), encoding="utf-8")
        flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run"]
        flags += ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
        flags += [f"--user-data-dir={tmp_path / 'profile'}", "--window-size=1100,800"]
        flags += ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
        command = [program, *flags, "--dump-dom", file.as_uri()]
        dom = subprocess.run(command, capture_output=True, text=True, timeout=300).stdout
        return json.loads(html.unescape(re.search("ANSWER(.*)</html>", dom)[1]))

    return run
