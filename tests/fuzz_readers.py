"""Coverage-guided fuzzing of the readers. It needs `pip install atheris`.

    python -m tests.fuzz_readers claim -max_total_time=600 -rss_limit_mb=2048 -timeout=30

A reader may refuse its input with one of our errors. Any other exception, a hang, or a reading
that does not survive being written out again is a fault.
"""

import contextlib
import json
import sys
import tempfile
import warnings
from pathlib import Path

import exactbounds as eb
from tests.corpus import CASES, lines


def claim(data, folder):
    node = eb.parse(data.decode(errors="replace"))
    try:
        again = eb.parse(str(node))
    except eb.errors.ParseError as error:
        raise AssertionError(str(node)) from error
    assert again == node
    eb.latex(node)


def blocks(data, folder):
    description, _, where = data.decode(errors="replace").partition(";")
    family = eb.Family(description, where)
    family = family.at(**{name: 12 if name == "L" else 2 for name in family.parameters})
    if family.size < 500:
        assert family.size == family.matrix().D
        assert eb.overfitting(family, 2).joint() == eb.overfitting(family.matrix(), 2).joint()


def latex(data, folder):
    text = data.decode(errors="replace")
    if "\\begin{document}" in text:
        from exactbounds.referee.papers import read_paper

        (folder / "paper.tex").write_bytes(data)
        read_paper(folder / "paper.tex")
    else:
        preamble, _, formula = text.rpartition("\0")
        str(eb.parse_latex(formula, preamble=preamble))


def certificate(data, folder):
    try:
        document = json.loads(data)
    except (ValueError, RecursionError):
        return
    theorem = eb.replay(document, seconds=5)
    with contextlib.suppress(eb.ExactboundsError):
        options = {"rational": theorem.rationals, "seconds": None}
        assert eb.prove(theorem.claim, theorem.given, **options).status not in (
            "refuted",
            "undefined",
        )


def matrix(data, folder):
    (folder / "errors.csv").write_bytes(data)
    with warnings.catch_warnings(action="ignore"):
        A = eb.read_matrix(folder / "errors.csv")
    assert len(data) >= A.L * A.D > 0


def seeds(target):
    claims = lines("identities.jsonl")
    if target is claim:
        return [case["claim"] for case in claims]
    if target is blocks:
        from exactbounds.families.catalogue import CATALOGUE

        return [f"{entry.blocks};{entry.where or ''}" for entry in CATALOGUE.values()]
    if target is latex:
        papers = [path.read_bytes() for path in CASES.glob("papers/*/*.tex")]
        return papers + [f"{case['preamble']}\0{case['latex']}" for case in lines("latex.jsonl")]
    if target is certificate:
        verdicts = (eb.prove(case["claim"], case["given"]) for case in claims[:60:3])
        return [json.dumps(verdict.certificate) for verdict in verdicts if verdict]
    return ["0,1\n1,1\n", "title\n\nid;a;b\nx;TRUE;1.0\ny;false;0\n", '\ufeff"a"\t"b"\r\n1\t0\r\n']


def main():
    import atheris

    target = {f.__name__: f for f in (claim, blocks, latex, certificate, matrix)}[sys.argv.pop(1)]
    with tempfile.TemporaryDirectory() as scratch:
        (corpus := Path(scratch, "corpus")).mkdir()

        def attempt(data):
            with contextlib.suppress(eb.ExactboundsError):
                target(data, Path(scratch))

        with atheris.instrument_imports(include=["exactbounds"]):
            for number, seed in enumerate(seeds(target)):
                (corpus / str(number)).write_bytes(
                    seed if isinstance(seed, bytes) else seed.encode()
                )
                attempt((corpus / str(number)).read_bytes())
        atheris.Setup([*sys.argv, str(corpus)], attempt)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
