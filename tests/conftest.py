import json
import shlex
from typing import NamedTuple

import pytest

from exactbounds.cli.main import main


class Finished(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Run a command line, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(line):
        return Finished(main(shlex.split(line)), *capsys.readouterr())

    return run
