from itertools import count

import pytest

from tests.repos import Pull


@pytest.fixture
def pull(tmp_path):
    """Makes a repository with one pull request, as often as it is called."""
    numbers = count()
    return lambda base, head: Pull(tmp_path / f"pull-{next(numbers)}", base, head)
