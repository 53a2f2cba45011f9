"""Coverage-guided fuzzing of the readers. It needs `pip install atheris`.

    python -m tests.fuzz_readers claim -max_total_time=600 -rss_limit_mb=2048 -timeout=30

A reader may refuse its input with one of our errors. Any other exception, a hang, or a reading
that does not survive being written out again is a fault.
"""

import contextlib
import json
import re
import sys
import tempfile
import warnings
from pathlib import Path

import exactbounds as eb
from exactbounds.claims.tree import free_symbols
from tests.corpus import CASES, lines


def read_back(node):
    try:
        return eb.parse(str(node))
    except eb.errors.ParseError as error:
        raise AssertionError(str(node)) from error


def claim(data, folder):
    node = eb.parse(data.decode(errors="replace"))
    assert read_back(node) == node
    eb.latex(node)


def blocks(data, folder):
    description, _, where = data.decode(errors="replace").partition(";")
    family = eb.Family(description, where)
    family = family.at(**{name: 12 if name == "L" else 2 for name in family.parameters})
    if family.size < 500:
        assert family.size == family.matrix().D
        assert eb.overfitting(family, 2).joint() == eb.overfitting(family.matrix(), 2).joint()


def latex(data, folder):
    """A formula, with its macros before a zero byte; or a passage of a paper, after a `@`."""
    text = data.decode(errors="replace")
    if text.startswith("@"):
        from exactbounds.referee.papers import read_paper

        (folder / "paper.tex").write_text(text[1:], encoding="utf-8")
        read_paper(folder / "paper.tex")
    else:
        preamble, _, formula = text.rpartition("\0")
        read_back(eb.parse_latex(formula, preamble=preamble))


def certificate(data, folder):
    try:
        document = json.loads(data)
    except (ValueError, RecursionError):
        return
    theorem = eb.replay(document, seconds=5)
    with contextlib.suppress(eb.ExactboundsError):
        integers = free_symbols(theorem.claim, *theorem.given) - theorem.rationals
        kinds = {"rational": theorem.rationals, "integer": integers}
        verdict = eb.prove(theorem.claim, theorem.given, seconds=None, **kinds)
        assert verdict.status not in ("refuted", "undefined")


def matrix(data, folder):
    (folder / "errors.csv").write_bytes(data)
    with warnings.catch_warnings(action="ignore"):
        A = eb.read_matrix(folder / "errors.csv")
    assert len(data) >= A.L * A.D > 0


def passages():
    """Short pieces of papers. A whole paper as a seed would take 100 times as long to read."""
    for path in sorted(CASES.parent.glob("referee/papers/samples/**/*.tex")):
        pieces = re.split(r"\n\n|(?=\\begin\{(?i:th|lem))", path.read_text(encoding="utf-8"))
        yield from (piece for piece in pieces if 0 < len(piece) < 500)


def seeds(target):
    claims = lines("identities.jsonl")
    if target is claim:
        return [case["claim"] for case in claims]
    if target is blocks:
        from exactbounds.families.catalogue import CATALOGUE

        return [f"{entry.blocks};{entry.where or ''}" for entry in CATALOGUE.values()]
    if target is latex:
        formulas = [f"{case['preamble']}\0{case['latex']}" for case in lines("latex.jsonl")]
        return formulas + [f"@{passage}" for passage in passages()]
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
            for number, seed in enumerate(texts := seeds(target)):
                (corpus / str(number)).write_bytes(seed.encode())
                attempt(seed.encode())
        words = {w for seed in texts for w in re.findall(r"\\?[^\W\d]{2,20} ?", seed)}
        entries = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in sorted(words))
        (dictionary := Path(scratch, "words")).write_text("".join(f'"{e}"\n' for e in entries))
        options = [f"-dict={dictionary}", *["-max_len=1000"] * (target is latex), *sys.argv[1:]]
        atheris.Setup([sys.argv[0], *options, str(corpus)], attempt)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
