"""The long soundness run: python -m tests.prover.fuzzing [--claims N] [--forgeries N]

Each claim goes straight to the search and the kernel. No refutation comes before it, and the
search's own sampling is off, so only the kernel stands between a false claim and a proof. Whatever
is proved is then tried by the independent evaluator of tests/cases, and at far points by our own.
"""

import argparse
import copy
import re
import sys
from collections import Counter
from contextlib import suppress
from functools import cache
from itertools import islice
from random import Random
from unittest.mock import patch

from exactbounds.errors import ExactboundsError
from exactbounds.prover.certificates import certify
from exactbounds.prover.kernel.replaying import replay
from exactbounds.prover.problem import Problem, read_problem
from exactbounds.prover.refuting.refuter import GLANCE, QUICK, Refuter
from exactbounds.time_limit import last_within
from tests.cases import check_corpus
from tests.prover.random_claims import CORPUS, KINDS, damaged_identity, textbook_rule

SEARCH_SECONDS = 0.5
ORACLE_POINTS = 150


def oracle_failure(problem, points):
    """A point of the domain at which the claim fails by the independent evaluator."""
    claim, given = str(problem.claim), [str(relation) for relation in problem.given]
    grid = []
    with suppress(check_corpus.Undefined):
        grid += islice(check_corpus.grid(claim, given, radius=3), ORACLE_POINTS)
    for point in [*points, *grid]:
        try:
            if not check_corpus.holds_at(claim, point):
                return point
        except check_corpus.Undefined:
            return point
    return None


def failure(problem):
    """A point at which either evaluator finds that the claim fails."""
    refuter = Refuter(problem, 60)
    refuter.search(QUICK)
    if (point := refuter.verdict().counterexample) is not None:
        return point
    small = [point for point in refuter.holding if refuter.space.size(point) <= 8]
    return oracle_failure(problem, small[:ORACLE_POINTS])


def try_claim(seed, seconds=SEARCH_SECONDS):
    """Yields what became of one random claim, and the details if that is a fault."""
    claim, given = KINDS[seed % len(KINDS)](Random(seed))
    problem = read_problem(claim, given, (), ())
    yield "out of time", ""
    with patch("exactbounds.prover.search.strategy.failure", return_value=None):
        outcome = certify(problem, seconds)
    if "failed" in outcome.note:
        yield "CRASH", f"{claim} given {given}: {outcome.note}"
    elif "out of time" in outcome.note:
        yield "out of time", ""
    elif outcome.certificate is None:
        refuter = Refuter(problem, 60)
        refuter.search(GLANCE / 4)
        is_false = refuter.verdict().counterexample is not None
        yield "false and not proved" if is_false else "open", ""
    elif (point := failure(problem)) is None:
        yield "proved and true", ""
    else:
        yield "FALSE PROOF", f"{claim} given {given} fails at {point}"


@cache
def certificate_of(claim, given, seconds):
    return certify(read_problem(claim, given, (), ()), seconds).certificate


def genuine(rng, seconds):
    """A claim of the corpus or a random rule, with its certificate."""
    while True:
        case = rng.choice(CORPUS)
        if rng.random() < 0.5:
            case = dict(zip(("claim", "given"), textbook_rule(rng), strict=True))
        if certificate := certificate_of(case["claim"], tuple(case["given"]), seconds):
            return case, certificate


def slots(data):
    """Every (container, key) of a JSON document."""
    for key in list(data) if isinstance(data, dict) else range(len(data)):
        yield data, key
        if isinstance(data[key], dict | list):
            yield from slots(data[key])


def forged(rng, case, certificate):
    """The certificate for a damaged claim or domain, with a step damaged too, or only that."""
    certificate = copy.deepcopy(certificate)
    if keeps_claim := rng.random() < 0.3:
        claim, given = case["claim"], case["given"]
    else:
        claim, given = damaged_identity(rng, case)
    certificate |= {"claim": claim, "given": list(given)}
    for _ in range(rng.choice([1, 1, 2] if keeps_claim else [0, 0, 0, 1])):
        places = list(slots(certificate))
        container, key = rng.choice(places)
        other, other_key = rng.choice(places)
        value = container[key]
        if rng.random() < 0.2:
            del container[key]
        elif isinstance(value, int | str) and rng.random() < 0.7:
            container[key] = nudged(rng, value)
        else:
            odd = [copy.deepcopy(other[other_key]), None, [], {}, 1.5, True, -(10**30), "1/0"]
            container[key] = rng.choice(odd[: rng.choice([1, len(odd)])])
    return certificate


def nudged(rng, value):
    if isinstance(value, int):
        return rng.choice([value + 1, value - 1, -value, 2 * value, 0])
    changed = re.sub(r"[0-9]+", lambda digits: str(int(digits[0]) + 1), value, count=1)
    return rng.choice([changed, value + " + 1", value + " - 1", f"2*({value})", f"-({value})", "0"])


def try_forgery(seed, seconds=SEARCH_SECONDS):
    """Yields what the kernel made of one forged certificate, and the details if that is a fault."""
    rng = Random(seed)
    yield "forgery out of time", ""
    case, certificate = genuine(rng, seconds)
    try:
        theorem = replay(forged(rng, case, certificate))
    except ExactboundsError:
        yield "forgery rejected", ""
    except Exception as error:
        yield "CRASH", f"replay of a forgery of {case['claim']}: {error!r}"
    else:
        problem = Problem(theorem.claim, theorem.given, theorem.rationals)
        if (point := failure(problem)) is None:
            yield "still a proof of a true claim", ""
        else:
            yield "FALSE PROOF", f"a forgery proves {problem}, which fails at {point}"


def run(trial, seeds, seconds):
    """How often each outcome came. Faults are printed as they are found."""
    counts = Counter()
    for seed in seeds:
        outcome, fault = last_within(30 * seconds, trial, seed, seconds) or ("out of time", "")
        counts[outcome] += 1
        if fault:
            print(f"{outcome} at seed {seed}: {fault}")
    return counts


def main():
    from tests.prover import fuzzing  # the worker finds functions by module, and not in __main__

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--claims", type=int, default=20_000)
    parser.add_argument("--forgeries", type=int, default=5_000)
    parser.add_argument("--first", type=int, default=0, metavar="SEED")
    parser.add_argument("--seconds", type=float, default=SEARCH_SECONDS, help="for one search")
    args = parser.parse_args()
    sys.stdout.reconfigure(line_buffering=True)
    counts = run(fuzzing.try_claim, range(args.first, args.first + args.claims), args.seconds)
    counts += run(fuzzing.try_forgery, range(args.first, args.first + args.forgeries), args.seconds)
    for outcome, count in counts.most_common():
        print(f"{count:8,}  {outcome}")
    return bool(counts["FALSE PROOF"] or counts["CRASH"])


if __name__ == "__main__":
    sys.exit(main())
