import pytest

from tests.support.claude import MODEL, FakeClaude


@pytest.fixture
def claude(settings):
    """A Messages API on loopback, which this process's runs talk to through the real SDK."""
    with FakeClaude() as server:
        settings.ANTHROPIC_API_KEY, settings.ANTHROPIC_BASE_URL = server.key, server.url
        settings.AGENT_MODEL = MODEL
        yield server
