"""The examples in the README and the docs are run, each page in an empty folder of its own.

A `pycon` block is a doctest. In a `console` block, each `$ exactbounds ...` is run and compared
with the lines after it, where `...` matches anything. A block after `<!-- file: NAME -->` is saved.
"""

import doctest
import os
import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^(?:<!-- file: (\S+) -->\n)?```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def run_console(block):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    for command, expected in re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", block, re.M):
        done = subprocess.run(
            command,
            shell=True,
            text=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=os.environ | {"PATH": path},
        )
        assert doctest.OutputChecker().check_output(expected, done.stdout, FLAGS), (
            f"$ {command}\n{done.stdout}"
        )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_of_a_page(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names, runner = {}, doctest.DocTestRunner(optionflags=FLAGS)
    for file, language, block in BLOCK.findall(page.read_text(encoding="utf-8")):
        if file:
            Path(file).write_text(block, encoding="utf-8")
        elif language == "console":
            run_console(block)
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(block, names, page.name, str(page), 0)
            assert runner.run(test, clear_globs=False).failed == 0
            names = test.globs


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_of_a_page_lead_somewhere(page):
    text = BLOCK.sub("", page.read_text(encoding="utf-8"))
    for target in re.findall(r"\]\(([\w./-]+\.\w+)(?:#[\w-]*)?\)", text):
        assert (page.parent / target).exists(), target


def test_the_stated_limits_are_those_in_force():
    page = (ROOT / "docs/limits.md").read_text(encoding="utf-8")
    rows = re.findall(r"\| ([\d,]+) \| `([\w.]+)\.(\w+)` \|", page)
    assert len(rows) == page.count("` |\n")
    for value, module, name in rows:
        assert f"{getattr(import_module(f'exactbounds.{module}'), name):,.0f}" == value, name


def test_the_notebook_is_saved_without_outputs_and_runs(tmp_path):
    notebook = nbformat.read(ROOT / "docs" / "tutorial.ipynb", as_version=4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    place = {"metadata": {"path": str(tmp_path)}}
    NotebookClient(notebook, timeout=600, startup_timeout=300, resources=place).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    printed = "".join(output.get("text", "") for output in outputs)
    assert "mean: 0.02" in printed
    assert "union: 0.14" in printed
