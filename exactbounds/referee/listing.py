"""Results as `file:line: message` text, which editors link to, and as JSON."""

from collections.abc import Sequence

from exactbounds.prover.verdict import Verdict
from exactbounds.referee.statement import JUDGED, STATUSES, Result


def headline(result: Result) -> str:
    """The status, and how it stands to what was expected."""
    if result.is_erratum:
        return f"{result.status} (known erratum: {result.statement.erratum})"
    if result.statement.erratum and result.status in JUDGED:
        return f"{result.status} (but listed as an erratum)"
    words = reservations(result)
    return result.status + f" ({words})" * bool(words)


def reservations(result: Result) -> str:
    """Such as "assuming n >= 0"; "" if the verdict is on the whole formula as it is stated."""
    assuming = [f"assuming {', '.join(result.assumes)}"] * bool(result.assumes)
    return ", ".join(["in part"] * result.is_partial + assuming)


def result_text(result: Result, verbose: bool = True, explain: bool = False) -> str:
    """One line, and under it the details. Unless `verbose`, an expected proof has none."""
    statement, outcome = result
    label = statement.label + ": " if statement.label else ""
    head = f"{statement.file}:{statement.line}: {label}{headline(result)}"
    if not isinstance(outcome, Verdict):
        lines = [head + f": {outcome.reason}" * bool(outcome.reason)]
    elif explain:
        lines = [head, *filter(None, [statement.words]), *outcome.explain().splitlines()]
    else:
        lines = [head, *_details(result, outcome, verbose)]
    return "\n    ".join("".join(c if c.isprintable() else " " for c in line) for line in lines)


def _details(result: Result, verdict: Verdict, verbose: bool) -> list[str]:
    statement = result.statement
    if verbose or statement.show_claim or not result.is_as_expected:
        domain = f"given: {', '.join(map(str, verdict.given))}" * bool(verdict.given)
        lines = [f"claim: {statement.shown or verdict.claim}", domain, *verdict.details()]
    elif result.is_erratum:
        lines = [statement.words.replace("$", ""), *verdict.details()]
    else:
        lines = [verdict.checked and f"on {verdict.checked}"]
    return list(filter(None, lines))


def result_json(result: Result) -> dict[str, object]:
    """The facts of a result."""
    statement, outcome = result
    facts: dict[str, object] = {
        "label": statement.label or None,
        "status": result.status,
        "file": statement.file,
        "line": statement.line,
    }
    optional = ("paper", "section", "words", "source", "erratum")
    facts |= {name: value for name in optional if (value := getattr(statement, name))}
    if not isinstance(outcome, Verdict):
        return facts | {"reason": outcome.reason}
    return facts | {key: value for key, value in outcome.as_json().items() if key != "certificate"}


def summary(results: Sequence[Result]) -> str:
    """How many statements got a verdict, out of how many, and which."""
    groups = {status: [each for each in results if each.status == status] for status in STATUSES}
    words = [_counted(status, group) for status, group in groups.items() if group]
    judged = sum(len(groups[status]) for status in JUDGED)
    head = f"{judged} of {len(results)} statements got a verdict"
    return f"{head}: {', '.join(words)}" if words else head


def _counted(status: str, results: Sequence[Result]) -> str:
    """Such as "5 proved (2 under an assumption)"."""
    errata = sum(each.is_erratum for each in results)
    kinds = {
        "known erratum" if errata == 1 else "known errata": errata,
        "under an assumption": sum(bool(each.assumes) for each in results),
        "in part": sum(each.is_partial for each in results),
    }
    details = ", ".join(f"{count} {kind}" for kind, count in kinds.items() if count)
    plural = "s" * (status == "definition" and len(results) > 1)
    return f"{len(results)} {status}{plural}" + f" ({details})" * bool(details)
