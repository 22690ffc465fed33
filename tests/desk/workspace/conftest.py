import pytest
from django.test import Client


@pytest.fixture
def as_(desk):
    def signed_in(user):
        client = Client()
        client.force_login(user)
        return client

    return signed_in


@pytest.fixture
def client(as_, sam):
    return as_(sam)
