import pytest

from tests.support.rehearsals import begin, playing, replying, work


@pytest.fixture
def rehearse(desk, claude, queue):
    """Works a plan to its end. Unless told otherwise, the model reads and replies."""
    claude.otherwise = playing(replying())
    return lambda plan, **more: work(begin(plan, **more), queue)
