"""Statements from files: Python sections, papers in LaTeX, and saved certificates."""

from __future__ import annotations

import json
import runpy
import sys
import traceback
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from exactbounds.claims.tree import free_symbols
from exactbounds.errors import ExactboundsError, InputError, LimitError, UnfinishedError
from exactbounds.prover.problem import Problem
from exactbounds.prover.refuting.refuter import Refuter
from exactbounds.prover.verdict import Verdict, domain_text, plain_point
from exactbounds.referee.statement import BadStatementError, Statement, Unjudged

MAX_CERTIFICATE_BYTES = 50_000_000

_BUNDLED = ("vorontsov2009", "frey2013", "beyond")


def bundled_statements() -> list[Statement]:
    """The statements of `exactbounds.proofs`, paper by paper."""
    package = Path(__file__).parent.parent  # in a clone, the folder lies beside the package
    root = next(path for path in (package / "proofs", package.parent / "proofs") if path.is_dir())
    paths = [path for folder in _BUNDLED for path in sorted((root / folder).glob("[!_]*.py"))]
    return [
        replace(statement, file=path.relative_to(root.parent).as_posix())
        for path in paths
        for statement in _python_statements(path)
    ]


def read_statements(path: Path, **paper_options: Any) -> list[Statement]:
    """The statements of a file, by its suffix, or of the Python files in a folder."""
    if path.is_dir():
        found = [s for each in sorted(path.rglob("[!_]*.py")) for s in _python_statements(each)]
    elif not path.exists():
        raise InputError(f"{path}: no such file")
    elif path.suffix.lower() == ".py":
        found = _python_statements(path)
    elif path.suffix.lower() == ".json":
        return [_certificate_statement(path)]
    elif path.suffix.lower() in (".tex", ".ltx"):
        from exactbounds.referee.papers import read_paper

        return read_paper(path, **paper_options)
    else:
        raise InputError(f"{path}: expected a .tex paper, a .py file or a .json certificate")
    if not found and path.is_dir():
        raise InputError(f"{path}: no statements in its .py files; for a paper, name its root file")
    if not found:
        raise InputError(f"{path}: no statements; a Python file states them in an eb.Section")
    return found


@dataclass(frozen=True)
class _FromFile:
    """A statement of a Python file, by position. A worker runs the file again to find it."""

    path: Path
    position: int

    def __call__(self, seconds: float) -> Verdict | Unjudged:
        try:
            return _run(self.path, self.path.stat().st_mtime_ns)[self.position].decide(seconds)
        except UnfinishedError:
            raise
        except Exception as error:
            raise BadStatementError(_cause(error)) from error


def _python_statements(path: Path) -> list[Statement]:
    whole = path.resolve()
    return [
        replace(statement, file=str(path), decide=_FromFile(whole, position))
        for position, statement in enumerate(_run(whole, whole.stat().st_mtime_ns))
    ]


@cache
def _run(path: Path, version: int) -> list[Statement]:
    from exactbounds.referee.section import Section

    sys.path.insert(0, str(path.parent))  # as under pytest, it may import its neighbours
    try:
        names = runpy.run_path(str(path))
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(path)]
        line = lines[-1] if lines else getattr(error, "lineno", 1)
        raise InputError(f"{path}:{line}: {_cause(error)}") from error
    finally:
        sys.path.remove(str(path.parent))
    sections = dict.fromkeys(value for value in names.values() if isinstance(value, Section))
    return [statement for section in sections for statement in section.statements]


def _cause(error: BaseException) -> str:
    return str(error) if isinstance(error, ExactboundsError) else f"{type(error).__name__}: {error}"


@dataclass(frozen=True)
class _Replayed:
    verdict: Verdict

    def __call__(self, seconds: float) -> Verdict:
        return self.verdict


def _certificate_statement(path: Path) -> Statement:
    """A certificate, or the output of `prove --json`. A damaged or empty one is bad input."""
    from exactbounds.prover.certificates import replay

    if path.stat().st_size > MAX_CERTIFICATE_BYTES:
        raise LimitError(f"{path}: larger than the limit of {MAX_CERTIFICATE_BYTES:,} bytes")
    try:
        data = json.loads(path.read_bytes())
        certificate = data.get("certificate", data) if isinstance(data, dict) else data
        theorem = replay(certificate)
        symbols = free_symbols(theorem.claim, *theorem.given)
        rationals = theorem.rationals & symbols
        example = Refuter(Problem(theorem.claim, theorem.given, rationals)).example()
    except RecursionError as error:
        raise LimitError(f"{path}: nested too deeply to be a certificate") from error
    except (ValueError, OSError) as error:
        raise InputError(f"{path}: not a valid certificate: {error}") from error
    verdict = Verdict(
        "proved",
        theorem.claim,
        theorem.given,
        rationals=rationals,
        certificate=certificate,
        example=plain_point(example),
        note=domain_text(symbols, rationals, ()),
    )
    return Statement(
        label="certificate", file=str(path), line=1, decide=_Replayed(verdict), show_claim=True
    )
