"""A name that has a value means that value in every other setting."""

import pytest

import exactbounds as eb
from exactbounds.errors import InputError

NAME = "monotone-chain"
CHAIN = eb.family(NAME, L=20, m=4, D=5)
MAKERS = [eb.overfitting, eb.bounds.vc, eb.bounds.union, eb.bounds.sc]


@pytest.mark.parametrize(
    "steps",
    [
        [{"m": "D - 1", "D": "L/4", "L": 20}],
        [{"L": 20}, {"m": "D - 1", "D": "L/4"}],
        [{"m": "D - 1", "D": "L/4"}, {"L": 20}],
        [{"L": "4*n", "D": "L/4", "m": "D - 1"}, {"n": 5}],
        [{"L": "N", "D": "L/4"}, {"N": 20, "m": 4}],
        [{"L": "4*n", "D": "L/4"}, {"m": "D - 1"}, {"n": 5}],
        [{"m": "D", "D": "p"}, {"p": 5}, {"D": 4, "L": 20}],
        [{"m": "D", "D": "m"}, {"m": 5}, {"D": 4, "L": 20}],
        [{"D": "D + 1", "m": "D"}, {"L": 20, "D": 4}],
    ],
)
def test_the_order_of_the_values_does_not_matter(steps):
    family = eb.family(NAME, **steps[0])
    for values in steps[1:]:
        family = family.at(**values)
    assert family == CHAIN


@pytest.mark.parametrize("make", MAKERS)
@pytest.mark.parametrize(
    ("values", "ell"),
    [
        ({"L": 20, "D": 5}, "L/2"),
        ({"L": "2*ell", "D": "L/4"}, 10),
        ({"L": 20, "D": "(L - ell)/2"}, "L/2"),
        ({"L": 20, "D": "k/2"}, 10),
    ],
)
def test_ell_and_the_family_know_each_other(make, values, ell):
    assert make(eb.family(NAME, m=4, **values), ell).Q("0.1") == make(CHAIN, 10).Q("0.1")


@pytest.mark.parametrize("make", MAKERS)
def test_a_threshold_knows_both(make):
    Q = make(eb.family(NAME, L=20, m=4), "L/2").Q("m/L - 2/ell + 1/k")
    assert eb.evaluate(Q, D=5) == make(CHAIN, 10).Q("0.1")


def test_a_formula_must_come_to_an_integer():
    with pytest.raises(InputError, match="ell must be an integer, not 20/3"):
        eb.overfitting(CHAIN, "L/3")


@pytest.mark.parametrize("command", ["derive", "bounds", "compute --mean"])
@pytest.mark.parametrize(
    "settings", ["L=20 D=L/4 ell=L/2", "L=2*ell D=ell/2 ell=10", "L=20 D=k/2 ell=10"]
)
def test_every_command_reads_the_settings_alike(cli, command, settings):
    expected = cli(f"{command} {NAME} m=4 L=20 D=5 ell=10")
    assert expected.code == 0
    assert cli(f"{command} {NAME} m=4 {settings}") == expected


@pytest.mark.parametrize("make", MAKERS)
def test_a_letter_that_was_set_free_may_be_taken_again(make):
    Q = make(eb.family(NAME, L="N", m=4, D=5), ell="L").Q("1/L")
    assert eb.evaluate(Q, N=20, L=10) == make(CHAIN, 10).Q("0.1")


@pytest.mark.parametrize("command", ["derive", "bounds", "compute --mean"])
@pytest.mark.parametrize("D", ["k-7", "ell-3"])
def test_k_may_be_given_in_place_of_ell(cli, command, D):
    expected = cli(f"{command} {NAME} m=4 L=20 D=5 k=12")
    assert expected.code == 0
    assert cli(f"{command} {NAME} m=4 L=20 D={D} k=12") == expected


def test_k_stays_a_letter_where_it_gives_the_sizes():
    law = eb.overfitting(eb.family(NAME, L="2*k", m=4, D="k/2"), ell="k")
    assert eb.evaluate(law.Q("1/k"), k=10) == eb.overfitting(CHAIN, 10).Q("0.1")


@pytest.mark.parametrize(
    ("formula", "settings", "status"),
    [
        ("1/(ell+1)", "D=k", "proved"),
        ("1/(ell+1)", "D=k+1", "proved"),
        ("1/(ell+1)", "D=k-1", "refuted"),
        ("1/(n+1)", "D=L-n ell=n", "proved"),
        ("1/(n+1)", "D=q+1 k=q ell=n", "proved"),
        ("1/(n+1)", "D=L-n-1 ell=n", "refuted"),
        ("1/(ell+1)-C(L-k,ell+1)/(L-ell)/C(L,ell)", "D=k", "proved"),
    ],
)
def test_check_reads_the_letters_in_a_value_as_those_of_the_formula(cli, formula, settings, status):
    assert (
        cli(f"check '{formula}' {NAME} {settings} --quantity EOF --json").json["status"] == status
    )
