"""The case files."""

import json
from pathlib import Path

CASES = Path(__file__).with_name("cases")


def lines(name):
    """The records of a JSON Lines file under tests/cases."""
    return [json.loads(line) for line in (CASES / name).read_text(encoding="utf-8").splitlines()]
