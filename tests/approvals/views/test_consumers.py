import pytest
from asgiref.sync import async_to_sync, sync_to_async
from channels.testing import WebsocketCommunicator

from kitebase.asgi import application


@pytest.fixture
def connect(client, settings, sam):
    client.force_login(sam)
    cookie = f"{settings.SESSION_COOKIE_NAME}={client.session.session_key}"

    def connect(origin="http://localhost:8000", cookie=cookie):
        headers = {"host": "localhost:8000", "origin": origin, "cookie": cookie}
        encoded = [(name.encode(), value.encode()) for name, value in headers.items()]
        return WebsocketCommunicator(application, "/live/", encoded)

    return connect


@async_to_sync
async def first_event(socket, after=None):
    accepted, _ = await socket.connect(timeout=10)
    if not accepted:
        return "refused"
    await sync_to_async(after)()
    event = await socket.receive_output(timeout=10)
    await socket.disconnect()
    return event.get("text") or event["type"]


def test_a_new_card_is_pushed_without_its_words(connect, proposer):
    assert first_event(connect(), after=proposer.reply) == (
        f"refresh queue run:{proposer.mandate.pk} ticket:KITE-142 tool:reply_to_customer"
    )


@pytest.mark.parametrize(
    "how", [{"cookie": ""}, {"origin": "https://other.example"}, {"origin": "http://localhost:9"}]
)
def test_a_stranger_or_another_sites_page_is_refused(connect, how):
    assert first_event(connect(**how)) == "refused"


def test_signing_out_closes_the_socket(connect, client):
    assert (
        first_event(connect(), after=lambda: client.post("/accounts/logout/")) == "websocket.close"
    )


def test_deactivation_closes_the_socket(connect, sam):
    sam.is_active = False
    assert first_event(connect(), after=sam.save) == "websocket.close"
