"""The files of `proofs/` run as tests by themselves. These are about the collection."""

import re
import runpy
from pathlib import Path

import pytest

from exactbounds.referee.running import decide_all
from exactbounds.referee.sources import bundled_statements

ROOT = Path(__file__).parent.parent

CHANGES = [
    (2, "Lemma 2.1, formula (2.2)", "H(L, ell, m, threshold)", "H(L, ell, m + 1, threshold)"),
    (5, "Remark 5.1, case 1", "(d, 0, k)", "(d, 1, k)"),
    (5, "Remark 5.1, case 2", "(d, 0, D - 1)", "(d, 0, D)"),
    (5, "Theorem 5.1, case 1", "H(L - d - 1,", "H(L - d,"),
    (5, "Theorem 5.1, case 2", "s(D)", "s(D - 1)"),
    (5, "Theorem 5.1, identity (4.2)", "0..D-1", "1..D-1"),
    (6, "Remark 6.1", "L - 2*d - 2", "L - 2*d - 3"),
    (6, "Theorem 6.1", "(d, 1, k)", "(d, 1, k - 1)"),
    (6, "Theorem 6.1, identity (4.2)", "'d+1'", "'d'"),
    (7, "Remark 7.1", "(d, 1, D)", "(d, 1, D - 1)"),
    (7, "Theorem 7.1", "ell - d + 1", "ell - d"),
    (7, "Theorem 7.1, identity (4.2)", "1..d-1", "2..d-1"),
    (8, "Theorem 8.1, the chances add up to 1", "s1 >= s2", "s1 > s2"),
    (8, "Theorem 8.1, formula (8.1)", "s0 + s2 <=", "s0 + s1 <="),
    (8, "Theorem 8.1, identity (4.2)", "s1 < s2", "s1 <= s2"),
]


@pytest.mark.parametrize(("number", "label", "old", "new"), CHANGES)
def test_a_changed_index_is_refuted(number, label, old, new, tmp_path):
    source = (ROOT / f"proofs/vorontsov2009/section_{number}.py").read_text(encoding="utf-8")
    assert old in source
    (copy := tmp_path / "copy.py").write_text(source.replace(old, new), encoding="utf-8")
    (statement,) = (s for s in runpy.run_path(copy)["section"].statements if s.label == label)
    assert statement.decide(60).status == "refuted"


def test_labels_are_distinct():
    labels = [(each.paper, each.label) for each in bundled_statements()]
    assert len(set(labels)) == len(labels)


def errata_page_entries():
    errata = [statement for statement in bundled_statements() if statement.erratum]
    for statement, verdict in decide_all(errata, seconds=60):
        words = re.sub(r"\$([^$]*)\$", r"`\1`", statement.words)
        yield (
            f"### {statement.paper}: {statement.label}\n\n{words}\n\n"
            f"- Kind: {statement.erratum}.\n"
            f"- Counterexample: {'; '.join(verdict.details())}.\n"
            f"- Stated in [{Path(statement.file).name}](../{statement.file}).\n"
        )


def test_the_errata_page_says_what_the_proofs_say():
    page = (ROOT / "docs/errata.md").read_text(encoding="utf-8")
    assert page[page.index("### ") :] == "\n".join(errata_page_entries())
