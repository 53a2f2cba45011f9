"""Exact probabilities, formulas and proofs for the combinatorial theory of overfitting.

Each name loads its module on first use, so a numeric call never waits for SymPy or NumPy.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from exactbounds import bounds as bounds
    from exactbounds import errors as errors
    from exactbounds import experiments as experiments
    from exactbounds import plots as plots
    from exactbounds import symbols as symbols
    from exactbounds.claims.text import parse as parse
    from exactbounds.errors import ExactboundsError as ExactboundsError
    from exactbounds.exact.approximation import binomial_approximation as binomial_approximation
    from exactbounds.exact.approximation import binomial_distance as binomial_distance
    from exactbounds.exact.inverses import control_errors_bound as control_errors_bound
    from exactbounds.exact.inverses import invert_H_in_m as invert_H_in_m
    from exactbounds.exact.inverses import invert_H_in_z as invert_H_in_z
    from exactbounds.exact.vc import vc_bound as vc_bound
    from exactbounds.experiments.sweeps import sweep as sweep
    from exactbounds.families.catalogue import family as family
    from exactbounds.families.model import Family as Family
    from exactbounds.formulas import C as C
    from exactbounds.formulas import H as H
    from exactbounds.formulas import evaluate as evaluate
    from exactbounds.formulas import h as h
    from exactbounds.formulas import latex as latex
    from exactbounds.laws.dispatch import overfitting as overfitting
    from exactbounds.laws.generating.systems import find_generating_sets as find_generating_sets
    from exactbounds.laws.generating.systems import generating_sets as generating_sets
    from exactbounds.laws.matrix.enclosure import bracket as bracket
    from exactbounds.laws.matrix.enclosure import enclose as enclose
    from exactbounds.laws.matrix.orbits import Q_by_algorithm_orbits as Q_by_algorithm_orbits
    from exactbounds.laws.matrix.orbits import Q_by_split_orbits as Q_by_split_orbits
    from exactbounds.laws.matrix.sampling import sample as sample
    from exactbounds.laws.subsets import random_subset as random_subset
    from exactbounds.matrices import data as data
    from exactbounds.matrices.error_matrix import ErrorMatrix as ErrorMatrix
    from exactbounds.matrices.graph import Graph as Graph
    from exactbounds.matrices.reading import read_matrix as read_matrix
    from exactbounds.matrices.symmetry import Symmetry as Symmetry
    from exactbounds.prover.certificates import replay as replay
    from exactbounds.prover.proving import prove as prove
    from exactbounds.prover.simplifying import simplify as simplify
    from exactbounds.prover.verdict import Verdict as Verdict
    from exactbounds.referee.matching.checking import check as check
    from exactbounds.referee.section import Cases as Cases
    from exactbounds.referee.section import Section as Section
    from exactbounds.referee.small import SmallCase as SmallCase
    from exactbounds.referee.small import small_cases as small_cases
    from exactbounds.tex.formulas import parse_latex as parse_latex

_HOMES = {
    "parse": "claims.text",
    "ExactboundsError": "errors",
    "binomial_approximation": "exact.approximation",
    "binomial_distance": "exact.approximation",
    "control_errors_bound": "exact.inverses",
    "invert_H_in_m": "exact.inverses",
    "invert_H_in_z": "exact.inverses",
    "vc_bound": "exact.vc",
    "sweep": "experiments.sweeps",
    "family": "families.catalogue",
    "Family": "families.model",
    "C": "formulas",
    "H": "formulas",
    "evaluate": "formulas",
    "h": "formulas",
    "latex": "formulas",
    "overfitting": "laws.dispatch",
    "find_generating_sets": "laws.generating.systems",
    "generating_sets": "laws.generating.systems",
    "bracket": "laws.matrix.enclosure",
    "enclose": "laws.matrix.enclosure",
    "Q_by_algorithm_orbits": "laws.matrix.orbits",
    "Q_by_split_orbits": "laws.matrix.orbits",
    "sample": "laws.matrix.sampling",
    "random_subset": "laws.subsets",
    "ErrorMatrix": "matrices.error_matrix",
    "Graph": "matrices.graph",
    "read_matrix": "matrices.reading",
    "Symmetry": "matrices.symmetry",
    "prove": "prover.proving",
    "replay": "prover.certificates",
    "simplify": "prover.simplifying",
    "Verdict": "prover.verdict",
    "check": "referee.matching.checking",
    "Cases": "referee.section",
    "Section": "referee.section",
    "SmallCase": "referee.small",
    "small_cases": "referee.small",
    "parse_latex": "tex.formulas",
}
_MODULES = {
    "data": "matrices.data",
    **{name: name for name in ("bounds", "errors", "experiments", "plots", "symbols")},
}

__all__ = [*_HOMES]


def __getattr__(name: str) -> object:
    if name in _MODULES:
        return import_module(f"{__name__}.{_MODULES[name]}")
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = value = getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return sorted([*_HOMES, *_MODULES])
