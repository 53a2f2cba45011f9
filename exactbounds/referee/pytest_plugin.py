"""Lets pytest run the statements of a `Section`, each as a test that expects its verdict."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from exactbounds.referee.statement import Statement

_SECONDS = 60


class StatementItem(pytest.Item):
    """One statement."""

    def __init__(self, *, statement: Statement, **options: Any) -> None:
        super().__init__(**options)
        self.statement = statement

    def runtest(self) -> None:
        from exactbounds.referee.listing import result_text
        from exactbounds.referee.statement import Result

        result = Result(self.statement, self.statement.decide(_SECONDS))
        if not result.is_as_expected:
            pytest.fail(result_text(result), pytrace=False)

    def reportinfo(self) -> tuple[str, int, str]:
        return self.statement.file, self.statement.line - 1, self.name


def pytest_pycollect_makeitem(collector: pytest.Collector, obj: object) -> list[pytest.Item] | None:
    """Collect the statements of each Section that a module defines."""
    sections = sys.modules.get("exactbounds.referee.section")  # not loaded: there are none
    if sections is None or not isinstance(obj, sections.Section):
        return None
    return [
        StatementItem.from_parent(
            collector, name=f"{each.label} (line {each.line})", statement=each
        )
        for each in obj.statements
    ]
