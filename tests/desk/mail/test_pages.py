"""The webhook, the Mail page, and mail on the ticket page and the card."""

import pytest

from approvals.models import AuditEvent
from kitebase.desk.mail import inbound, mime
from kitebase.desk.models import Mail
from kitebase.models import Token
from tests.desk.mail.steps import card_on
from tests.support.letters import answer, compose

TOKEN = "a-token-for-the-webhook-only"
SCRIPT = "<script>alert(1)</script>"


@pytest.fixture
def post(client, desk, settings):
    settings.MAIL_TOKEN = TOKEN

    def post(body, token=TOKEN, kind="message/rfc822", route="mail"):
        headers = {"Authorization": f"Bearer {token}"}
        return client.generic("POST", f"/api/v1/{route}", bytes(body), kind, headers=headers)

    return post


@pytest.fixture
def with_file(arrive):
    first = compose(f"Old {SCRIPT}", subject=SCRIPT)
    inbound.receive(bytes(first), Mail.Road.IMPORT)
    mail = answer(first, f"New {SCRIPT}")
    mail.add_attachment(SCRIPT.encode(), "text", "html", filename=f'"{SCRIPT}.html')
    return arrive(mail)


def test_the_webhook_takes_a_mail_once_and_saves_what_it_cannot_read(post):
    mail = compose()
    first, again, broken = post(mail), post(mail), post(b"\xff")
    assert [each.status_code for each in (first, again, broken)] == [201, 200, 201]
    assert first.json() == again.json()
    assert first.json()["ticket"] == Mail.objects.first().message.ticket.key
    assert (broken.json()["state"], broken.json()["ticket"]) == ("set_aside", None)


def test_the_webhook_and_the_api_do_not_take_each_others_tokens(post, admin, settings):
    assert post(compose(), Token.issue(admin)).status_code == 401
    assert post(b"{}", route="switch/stop").status_code == 401
    settings.MAIL_TOKEN = ""
    assert post(compose(), "").status_code == 401
    assert not Mail.objects.exists()


def test_the_webhook_refuses_what_is_not_a_mail(post, settings):
    settings.MAX_MAIL_SIZE = 1_000
    assert post(b"").status_code == 422
    assert post(b"{}", kind="application/json").status_code == 415
    assert post(b"x" * 1_001).status_code == 413
    assert not Mail.objects.exists()


def test_a_customers_words_stay_text_on_every_page(client, sam, with_file, arrive):
    ticket = with_file.message.ticket
    arrive(compose(subject=SCRIPT, Precedence="bulk"))
    arrive(f"Subject: {SCRIPT}\n\nNo sender".encode())
    client.force_login(sam)
    for url in (ticket.get_absolute_url(), card_on(ticket).get_absolute_url(), "/mail/"):
        page = client.get(url).text
        assert SCRIPT not in page
        assert "&lt;script&gt;" in page
    assert "&gt; Old" in client.get(ticket.get_absolute_url()).text


def test_the_agent_gets_a_files_name_only_and_the_card_says_so(client, sam, with_file):
    card = card_on(with_file.message.ticket)
    [_, read] = card.mandate.proposals.get(tool="get_ticket").result["messages"]
    assert (read["body"], read["attachments_you_cannot_open"]) == (
        f"New {SCRIPT}",
        f'"{SCRIPT}.html',
    )
    client.force_login(sam)
    assert "The agent did not read the attachments" in client.get(card.get_absolute_url()).text


def test_the_ticket_says_why_no_run_started_and_that_no_reply_will_go(
    client, sam, arrive, policy, settings
):
    policy("[mail]\nruns_per_sender_per_day = 1")
    settings.MAIL_ONLY_TO = ["kitebase.example"]
    arrive(compose())
    client.force_login(sam)
    page = client.get(arrive(compose()).message.ticket.get_absolute_url()).text
    assert "this sender has had their runs for the day" in page
    assert "nothing will reach ann@fern.example" in page


def test_files_and_originals_are_downloads_for_staff_only(client, sam, with_file):
    file = with_file.message.attachments.get()
    for stored, content in ((file, SCRIPT.encode()), (with_file, bytes(with_file.raw))):
        client.logout()
        assert client.get(stored.get_absolute_url()).status_code == 302
        client.force_login(sam)
        download = client.get(stored.get_absolute_url())
        assert (download.content, download["Content-Type"]) == (content, "application/octet-stream")
        assert download["Content-Disposition"].startswith("attachment;")


def test_a_mail_that_is_set_aside_can_be_retried(client, sam, arrive, monkeypatch):
    monkeypatch.setattr(mime, "MAX_LINES", 1)
    mail = arrive(compose())
    client.force_login(sam)
    url = f"/mail/{mail.pk}/retry/"
    assert url in client.get("/mail/").text
    assert client.get(url).status_code == 405
    assert "It still can&#x27;t be read" in client.post(url, follow=True).text

    monkeypatch.undo()
    assert client.post(url).url == Mail.objects.get().message.ticket.get_absolute_url()
    assert client.post(url).status_code == 409


def test_only_a_manager_discards_and_only_what_is_set_aside(client, sam, priya, arrive):
    broken, sound = arrive(b"\xff"), arrive(compose())
    client.force_login(sam)
    assert client.post(f"/mail/{broken.pk}/discard/").status_code == 403
    client.force_login(priya)
    assert client.post(f"/mail/{sound.pk}/discard/").status_code == 409
    assert client.post(f"/mail/{broken.pk}/discard/").status_code == 302
    assert list(Mail.objects.all()) == [sound]
    assert AuditEvent.objects.get(action="mail.discarded").actor == priya
