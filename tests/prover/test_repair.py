import pytest

import exactbounds as eb
from exactbounds.claims.tree import free_symbols
from exactbounds.prover.refuting.edits import edits

SPLITS = "1 <= ell <= L - 1"


@pytest.mark.parametrize(
    ("claim", "given", "description"),
    [
        ("Sum(C(L-d-2, ell-2), (d, 0, L-ell)) == C(L-1, ell-1)", SPLITS, "if also ell >= 2"),
        ("C(L, ell) == C(L, k)", SPLITS, "if also k == L - ell"),
        ("C(m + n, n) > 1", "m >= 0, n >= 0", "if also m >= 1 and n >= 1"),
        ("2**n >= n**2", "n >= 0", "if also n != 3"),
        ("Sum((-1)**i, (i, 0, n)) == 1", "n >= 0", "if also n == 2*floor(n/2)"),
        ("Iverson(eps*n > 0) == 1", "n >= 1", "if also eps > 0"),
        (
            "Sum(C(L-d-1, ell-1), (d, 0, L-ell-1)) == C(L, ell)",
            SPLITS,
            "with the upper limit of d changed from L - ell - 1 to L - ell",
        ),
        (
            "Sum(C(a, i)*C(b, n + i), (i, 0, n)) == C(a + b, n)",
            "a >= 0, b >= 0, n >= 0",
            "with C(b, n + i) changed to C(b, n - i)",
        ),
        (
            "Sum(i*C(n, i), (i, 0, n)) == n*2**n",
            "n >= 0",
            "with 2**n changed to 2**(n - 1)",
        ),
        (
            "Sum(C(m, s)*C(L, ell - s), (s, 0, m)) == C(L + m, ell) + factorial(m)*factorial(L)",
            "m >= 0, L >= 0",
            "without the term factorial(m)*factorial(L)",
        ),
    ],
)
def test_a_repair_is_found_and_proved(claim, given, description):
    verdict = eb.prove(claim, given, seconds=None)
    repair = {repair.description: repair for repair in verdict.repairs}[description]
    theorem = eb.replay(repair.certificate)
    assert (theorem.claim, theorem.given) == (repair.claim, repair.given)
    assert f"proved {description}" in str(verdict)


def test_a_claim_that_is_simply_wrong_has_no_repair():
    assert eb.prove("factorial(n) + 7 == C(3*n, n)/11", "n >= 0", seconds=None).repair is None


def test_edits_are_distinct_and_keep_indices_in_scope():
    claim = eb.parse("Sum((-1)**i*C(n, i), (i, 0, floor(n/2))) <= 2*n - 1")
    found = list(edits(claim))
    assert len({edit.tree for edit in found} - {claim}) == len(found) > 50
    for edit in found:
        assert eb.parse(str(edit.tree)) == edit.tree
        assert free_symbols(edit.tree) == {"n"}
        assert edit.description.startswith("with")
