import pytest

import lemmacheck

START = "from lemmacheck import Paper\npaper = Paper('notes')\n"


def claims_of(*targets, **more):
    return [(row.id, row.read) for row in lemmacheck.check(*targets, dry_run=True, **more)]


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("paper.lemma('1' claim='x > 0')", r"notes.py:3: invalid syntax"),
        ("1/0", r"notes.py:3: ZeroDivisionError"),
        ("raise SystemExit(0)", r"notes.py:3: SystemExit"),
        ("", "nothing to check"),
        ("if __name__ == '__main__': paper.lemma('1', claim='x > 0')", "nothing to check"),
    ],
)
def test_a_failing_file_names_its_line(tmp_path, source, said):
    (tmp_path / "notes.py").write_text(START + source)
    with pytest.raises(lemmacheck.InputError, match=said):
        claims_of(tmp_path / "notes.py")


@pytest.mark.parametrize("package", [False, True])
def test_files_import_their_neighbours_and_edits_are_seen(tmp_path, package):
    folder = tmp_path / "my_notes"
    folder.mkdir()
    if package:
        (folder / "__init__.py").write_text("")
    (folder / "second.py").write_text(
        f"from {'.' * package}first import paper\npaper.lemma('2', claim='y > 0')"
    )
    for claim in ("x > 0", "x >= 10"):
        (folder / "first.py").write_text(f"{START}paper.lemma('1', claim='{claim}')")
        expected = [("notes.lemma1", claim), ("notes.lemma2", "y > 0")]
        assert claims_of(folder, run_python=True) == expected


def test_a_folder_leaves_out_what_is_hidden_or_installed(tmp_path):
    for name in ("b/c.jsonl", "a.jsonl", ".git/d.jsonl", "env/e.jsonl", "env/pyvenv.cfg"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text('{"claim": "x > 0"}')
    assert [id for id, _ in claims_of(tmp_path)] == ["a.jsonl:1", "c.jsonl:1"]


def test_a_part_of_a_paper_is_checked_once(tmp_path):
    (tmp_path / "main.tex").write_text("\\newcommand{\\q}{y}\n\\input{part}\n")
    (tmp_path / "part.tex").write_text("\\[ \\q^2 \\ge 0 \\]\n")
    assert [read for _, read in claims_of(tmp_path)] == ["y^2 >= 0"]
