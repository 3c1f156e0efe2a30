"""A real repository that gains one commit at a time, and what is learnt from it."""

import pygit2

from bot.engine.model.results import Options
from bot.git.history import Ancestry
from bot.knowledge.learning import batches_to_mine, mine_commits
from bot.knowledge.recall import applicable
from bot.pipeline import review_commits
from rules_store.memory import Memory
from tests.repos import commit


def modules(text, names="abc"):
    """A file for each letter, with `NAME` in the text replaced by that letter."""
    return {f"{name}.py": text.replace("NAME", name) for name in names}


def calling(function, names="abc"):
    return modules(f"import lib\n\ndef run_NAME(x):\n    return lib.{function}(x)\n", names)


class History:
    def __init__(self, folder, files):
        self.folder = folder
        self.repository = pygit2.init_repository(folder, initial_head="main")
        self.root = self.tip = commit(self.repository, files)

    def land(self, files, message="change"):
        self.tip = commit(self.repository, files, parent=self.tip, message=message)
        return str(self.tip)

    def propose(self, files, base=None):
        return str(commit(self.repository, files, "topic", base or self.tip))

    def records(self):
        memory = Memory()
        for steps in batches_to_mine(self.folder, "main", ()):
            mined = mine_commits(self.folder, steps, "acme/library", Options())
            assert not mined.unread
            memory.observe(mined.records)
        return memory.patterns

    def patterns(self):
        """By their two sides; only those that mean something by themselves."""
        return {(r.before, r.after): r for r in self.records() if not r.needs_context}

    def review(self, files, base=None, *, remembering=True):
        start = self.repository[base or self.tip]
        is_in_base = Ancestry(self.repository, start).includes
        known = applicable(self.records(), is_in_base, start.commit_time) if remembering else ()
        return review_commits(self.folder, str(start.id), self.propose(files, start.id), known)
