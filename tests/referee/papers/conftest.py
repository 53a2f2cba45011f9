import pytest

from exactbounds.referee.papers import read_paper


@pytest.fixture
def paper(tmp_path):
    """Write a document with this body, and return its statements by label or else by line."""

    def statements(body, preamble="", side=None, **options):
        path = tmp_path / "paper.tex"
        text = f"\\documentclass{{article}}{preamble}\\begin{{document}}\n{body}\n\\end{{document}}"
        path.write_text(text, encoding="utf-8")
        if side is not None:
            options["annotations"] = tmp_path / "side.txt"
            options["annotations"].write_text(side, encoding="utf-8")
        return {each.label or each.line: each for each in read_paper(path, **options)}

    return statements
