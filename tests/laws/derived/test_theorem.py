"""The theorem of a family, in Python and from the command line."""

import pytest

import exactbounds as eb
from exactbounds.laws.derived import Formulas
from tests.typesetting import compile_document, compile_latex

PATIENCE = 300  # seconds: a busy machine must not turn a proof into a check


def statuses(theorem):
    return {key: verdict.status for key, verdict in theorem.verdicts.items()}


@pytest.mark.parametrize(
    ("family", "method"),
    [
        (eb.family("unimodal-chain"), "pessimistic"),
        (eb.family("monotone-chain"), "randomized"),
        (eb.Family("errors(x), free(t, D)", "t <= 2"), "pessimistic"),
    ],
)
def test_all_four_claims_are_proved(family, method):
    theorem = eb.overfitting(family, method=method).theorem(PATIENCE)
    assert statuses(theorem) == dict.fromkeys(["total", "P", "Q", "eof"], "proved")


def test_a_fault_of_the_simplifier_would_be_caught(monkeypatch):
    wrong = Formulas(eb.family("single")).Q()
    monkeypatch.setattr(Formulas, "Q", lambda self, eps=None: wrong)
    theorem = eb.overfitting(eb.family("monotone-chain")).theorem(PATIENCE)
    assert statuses(theorem)["Q"] == "refuted"


@pytest.mark.parametrize(
    ("family", "method", "style"),
    [
        (eb.family("unimodal-chain"), "pessimistic", "C"),
        (eb.Family("errors(m_0), free(t, D)", "t <= 1"), "randomized", "binom"),
    ],
)
def test_the_theorem_compiles_and_fits_the_page(family, method, style, tmp_path):
    source = eb.overfitting(family, method=method).theorem(PATIENCE).latex(style)
    assert source.startswith(r"\begin{theorem}")
    assert "Overfull" not in compile_latex(source, tmp_path)


def test_three_randomized_chains_add_up_to_one():
    theorem = eb.overfitting(eb.family("monotone-net", h=3), method="randomized").theorem(PATIENCE)
    assert set(statuses(theorem).values()) == {"proved"}


def test_json_holds_claim_text_and_certificates(cli):
    done = cli(f"derive monotone-chain m=1 k=2 eps=1/2 --json --seconds {PATIENCE}")
    assert done.code == 0
    assert eb.evaluate(done.json["Q"], L=4, D=1) == eb.evaluate("1/2")
    assert eb.replay(done.json["verdicts"]["total"]["certificate"])


def test_a_whole_document(cli, tmp_path):
    done = cli(f"derive --blocks 'errors(m), chain(t, D)' --document --seconds {PATIENCE}")
    assert done.code == 0
    compile_document(done.out, tmp_path)


@pytest.mark.parametrize(
    ("words", "code", "message"),
    [
        ("monotone-chian", 2, "did you mean 'monotone-chain'"),
        ("single ell=2 k=2", 2, "not both"),
        ("single k=ell", 2, "give L='ell + ell'"),
        ("single --method best", 2, "unknown method"),
        ("single --seconds soon", 2, "seconds must be a number"),
        ("--blocks 'chain(t, D), chain(u, D)' --where 't + u == D'", 3, "not closed"),
    ],
)
def test_refusals_are_one_line(cli, words, code, message):
    found, out, err = cli(f"derive {words}")
    assert (found, out, err.count("\n")) == (code, "", 1)
    assert message in err
