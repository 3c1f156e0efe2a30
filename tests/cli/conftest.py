import pytest

from bot.cli.main import main
from tests.cli.pulls import LEFT
from tests.engine.sweeps import RENAME
from tests.repos import Pull


@pytest.fixture
def request_(tmp_path, monkeypatch):
    monkeypatch.setenv("SUPERPATTERN_DATA_DIR", str(tmp_path / "data"))
    made = RENAME.leaving(lambda base, head: Pull(tmp_path / "repo", base, head), LEFT)
    made.check_out()
    monkeypatch.chdir(made.folder / "shop")
    return made


@pytest.fixture
def check(capfd):
    def run(*arguments):
        status = main(["check", *arguments])
        return (status, *capfd.readouterr())

    return run
