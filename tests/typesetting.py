"""Compiling our LaTeX with the real pdflatex."""

import os
import shutil
import subprocess

import pytest

from exactbounds.printing.escaping import document


def compile_document(source, folder):
    """Compile a whole document and return the log. Skips without pdflatex, but never in CI."""
    if shutil.which("pdflatex") is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("pdflatex is not installed")
    (folder / "page.tex").write_text(source, encoding="utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-draftmode", "page.tex"]
    run = subprocess.run(command, cwd=folder, capture_output=True, timeout=600, check=False)
    log = run.stdout.decode("utf-8", "replace")
    assert run.returncode == 0, log[-2000:]
    return log


def compile_latex(body, folder, language="en"):
    """Compile a piece of a document and return the log."""
    return compile_document(document(body, language), folder)
