"""Real git repositories that hold one small pull request."""

from textwrap import dedent

import pygit2

from bot.engine.model.results import Options
from bot.pipeline import review_commits

SIGNATURE = pygit2.Signature("Tests", "tests@example.com", 1_700_000_000, 0)


def as_bytes(content):
    """Text is dedented, so that a test can write its files in place."""
    return content if isinstance(content, bytes) else dedent(content).lstrip("\n").encode()


def commit(repository, files, branch="main", parent=None, message="change"):
    """Lays `files` over the parent's tree; None deletes a file."""
    index = pygit2.Index()
    if parent is not None:
        index.read_tree(repository[parent].tree)
    for path, content in files.items():
        if content is None:
            index.remove(path)
        else:
            blob = repository.create_blob(as_bytes(content))
            index.add(pygit2.IndexEntry(path, blob, pygit2.enums.FileMode.BLOB))
    tree = index.write_tree(repository)
    parents = [] if parent is None else [parent]
    made = repository.create_commit(None, SIGNATURE, SIGNATURE, message, tree, parents)
    repository.references.create(f"refs/heads/{branch}", made, force=True)
    return made


class Pull:
    """`main` has the files of `base`, and the branch `topic` lays `head` over them."""

    def __init__(self, folder, base, head):
        self.folder = folder
        self.repository = pygit2.init_repository(folder, initial_head="main")
        self.base = commit(self.repository, base)
        self.head = commit(self.repository, head, "topic", self.base)

    def push(self, files):
        self.head = commit(self.repository, files, "topic", self.head)

    def check_out(self):
        self.repository.checkout("refs/heads/topic", strategy=pygit2.enums.CheckoutStrategy.FORCE)

    def review(self, known=(), **options):
        ends = str(self.base), str(self.head)
        review = review_commits(self.folder, *ends, known, Options(**options))
        assert not any("failed" in limit for limit in review.limits_hit), review.limits_hit
        return review


def reasons(request, known=()):
    """Why nothing is reported, not even as a hint."""
    review = request.review(known, explain=True)
    assert (review.findings, review.hints) == ((), ())
    return " | ".join(each.reason for each in review.dropped)


def doubts(request):
    """Why all that is reported is a hint."""
    review = request.review()
    assert (review.findings, review.fixed_files) == ((), ())
    return " | ".join(each.doubt for each in review.hints)


def places(review):
    return [(finding.place.path, finding.place.start_line) for finding in review.findings]


def fixed(review):
    return {file.path: file.after.decode() for file in review.fixed_files}
