import os

import pytest

from kitebase.desk.help import model
from kitebase.desk.help.finding import find
from kitebase.desk.models import Article
from tests.conftest import missing


def publish(title, body, *, public=True):
    return Article.objects.create(title=title, body=body, public=public)


def titles(query, limit=5, **options):
    return [item.article.title for item in find(query, limit=limit, **options).items]


@pytest.fixture
def extra(settings):
    """Search by meaning is wanted, and its libraries are there."""
    settings.SEARCH_MODEL = ""
    if model.why_not_wanted():
        missing("kitebase[search]")


@pytest.fixture
def real_model(extra, settings):
    """From the folder that TEST_SEARCH_MODEL names, or fetched as a desk fetches it."""
    if not (source := os.environ.get("TEST_SEARCH_MODEL")):
        missing("the search model (set TEST_SEARCH_MODEL)")
    settings.SEARCH_MODEL = "" if source == "fetch" else source
