import pytest

from tests.support.hooks import HookServer


@pytest.fixture
def hook(settings):
    with HookServer() as server:
        settings.NOTIFY_URLS = server.url
        yield server


@pytest.fixture
def public_url(settings):
    settings.PUBLIC_URL = "https://desk.example"
    return settings.PUBLIC_URL


@pytest.fixture
def admins_client(client, admin):
    client.force_login(admin)
    return client
