"""A real work tree with a store of its own, on which the command line is run."""

import json
from types import SimpleNamespace

import pygit2

from bot.cli.main import main
from bot.knowledge.local import CloneStore
from tests.repos import commit


class Clone:
    def __init__(self, folder, capsys, monkeypatch):
        monkeypatch.setenv("SUPERPATTERN_DATA_DIR", str(folder / "data"))
        monkeypatch.delenv("REDIS_URL", raising=False)
        self.folder = folder / "shop"
        self.repository = pygit2.init_repository(self.folder, initial_head="main")
        monkeypatch.chdir(self.folder)
        self.store = CloneStore(self.repository)
        self.head = None
        self._capsys = capsys

    def commit(self, files):
        self.head = commit(self.repository, files, parent=self.head)
        self.repository.checkout("refs/heads/main", strategy=pygit2.enums.CheckoutStrategy.FORCE)
        return str(self.head)

    def run(self, *words):
        status = main([str(word) for word in words])
        out, err = self._capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    def json(self, *words):
        return json.loads(self.run(*words, "--format", "json").out)

    def places(self, *words):
        findings = self.json("scan", *words)["findings"]
        return [(each["pattern"], each["path"], each["start_line"]) for each in findings]
