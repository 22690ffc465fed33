"""If this fails, a change has broken someone's script, tool or link: bring the name back."""

import pytest

from tests.support.desk import Desk
from tests.upgrades.releases import RELEASES, public_names

REQUIRES = " requires "


@pytest.fixture(scope="module")
def names(tmp_path_factory):
    with Desk(tmp_path_factory.mktemp("names")) as desk:
        return set(public_names(desk).splitlines())


@pytest.fixture(params=RELEASES, ids=lambda release: release.name)
def released(request):
    return set((request.param / "names.txt").read_text("utf-8").splitlines())


def test_no_released_name_has_gone(released, names):
    gone = sorted(name for name in released - names if REQUIRES not in name)

    assert released
    assert not gone, "\n".join(["These have gone:", *gone])


def test_nothing_released_requires_more_than_it_did(released, names):
    stricter = sorted(name for name in names - released if name.partition(REQUIRES)[0] in released)

    assert not stricter, "\n".join(["These are new demands:", *stricter])
