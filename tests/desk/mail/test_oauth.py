"""A mailbox by OAuth, against a real issuer, and a real Dovecot that asks it about each token.

Only the providers' addresses are replaced. Their scopes and parameters are the ones in use.
"""

import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta
from io import StringIO
from threading import Barrier
from urllib.parse import parse_qsl, urlsplit
from uuid import uuid4

import pytest
from bs4 import BeautifulSoup
from django.core.management import CommandError, call_command
from django.db import connection as database
from django.utils import timezone

from agent.models import Run
from approvals.models import AuditEvent
from approvals.plumbing.leases import LEASE, lease_end
from kitebase import oauth, outages
from kitebase.desk.imports import undo
from kitebase.desk.imports.models import Import
from kitebase.desk.mail import connecting, mailbox, tokens
from kitebase.desk.mail.account import Account
from kitebase.desk.mail.providers import PROVIDERS
from kitebase.desk.models import Connection, Mail, Mailbox
from kitebase.encryption import decrypt
from kitebase.notifications import team_mail
from tests.support import dovecot
from tests.support.dovecot import USER, OAuthDovecot
from tests.support.gate import approve, fresh
from tests.support.issuer import CLIENT, OTHER_CLIENT, PROGRAM, SECRET, Issuer
from tests.support.letters import ANN, DESK, answer, compose
from tests.support.ports import free_port
from tests.support.smtp import MailServer

PAGE = "/setup/mailbox/"
LONG_AGO = '"01-Mar-2020 10:00:00 +0000"'
NEW_KEY = "a-new-key-of-thirty-two-letters-or-more"


@pytest.fixture(scope="module")
def issuer(program):
    scopes = {s for p in PROVIDERS.values() for each in p.scopes.values() for s in each.split()}
    with Issuer(program(*PROGRAM), scopes) as issuer:
        for client in (CLIENT, OTHER_CLIENT):
            issuer.register(client, f"http://testserver{PAGE}callback/")
        for address in (USER, "someone@kitebase.example"):
            issuer.add_person(address, address)
        yield issuer


@pytest.fixture(scope="module")
def relay():
    with MailServer() as server:
        yield server


@pytest.fixture(scope="module")
def server(program, issuer, relay):
    with OAuthDovecot(program(*dovecot.PROGRAM), issuer, relay) as server:
        yield server


@pytest.fixture(autouse=True)
def providers(issuer, server, relay, monkeypatch):
    here = {
        "authorize_url": f"{issuer.url}/auth",
        "token_url": f"{issuer.url}/token",
        "imap": ("127.0.0.1", server.port),
        "smtp": ("127.0.0.1", server.smtp_port),
    }
    for name, provider in PROVIDERS.items():
        monkeypatch.setitem(PROVIDERS, name, replace(provider, **here))
    monkeypatch.setenv("SSL_CERT_FILE", server.ca_file)
    server.empty()
    relay.mails.clear()


class Admin:
    """What an admin does on the page. Each step gives the page that it leads to."""

    def __init__(self, client, issuer):
        self.client, self.issuer = client, issuer

    def enter(self, provider="microsoft", **details):
        usual = {"address": USER, "grant": "consent", "tenant": "kitebase.example"}
        details = usual | {"client_id": CLIENT, "client_secret": SECRET} | details
        return self._read(self.client.post(f"{PAGE}?provider={provider}", details, follow=True))

    def set_out(self):
        link = self.look().select_one("a[href*=consent]")["href"]
        return self.client.get(link).url

    def consent(self, person=USER):
        return self.look(self.issuer.consent(self.set_out(), person))

    def press(self, label):
        page = self.look()
        [button] = [each for each in page("button") if each.text.strip() == label]
        form = button.find_parent("form") or page.find(id=button["form"])
        sent = {
            each["name"]: each.get("value", "")
            for each in [*form("input"), button]
            if each.get("name")
        }
        return self._read(self.client.post(form["action"], sent, follow=True))

    def look(self, address=""):
        return self._read(self.client.get(address or PAGE, follow=True))

    def _read(self, answer):
        assert SECRET not in answer.text
        return BeautifulSoup(answer.text, "lxml")


@pytest.fixture
def at_the_page(admins_client, issuer):
    return Admin(admins_client, issuer)


@pytest.fixture
def connected(admins_client, admin, issuer, queue):
    """As on the page, without drawing it."""
    login = {"tenant": "kitebase.example", "client_id": CLIENT, "client_secret": SECRET}
    draft = connecting.draft(by=admin, provider="microsoft", address=USER, **login)
    there = admins_client.get(f"{PAGE}consent/?connection={draft.pk}").url
    admins_client.get(issuer.consent(there, USER))
    assert Connection.current()
    queue.lose_all()


def told(page):
    return " ".join(
        " ".join(each.text.split()) for each in page.select("main > .banner, [role=alert].error")
    )


def troubles():
    return {outage.service.name: outage.words for outage in outages.current()}


def bodies():
    return [mail.message.body for mail in Mail.objects.filter(state="filed")]


def stored_tokens():
    row = Connection.current()
    return decrypt(row.access_token), decrypt(row.refresh_token)


@pytest.mark.parametrize("how", ["microsoft", "google", "application"])
def test_mail_goes_in_and_out(how, at_the_page, server, relay, later, proposer, sam, admin):
    if how == "application":
        page = at_the_page.enter(grant="application", client_id=OTHER_CLIENT)
    else:
        at_the_page.enter(how)
        page = at_the_page.consent()
    assert "is connected" in told(page)
    server.deliver(compose("One"))
    later(timedelta(hours=2))
    assert [mail["To"] for mail in relay.mails] == [admin.email]
    assert [each.text.strip() for each in at_the_page.look().select(".items .tag")] == [
        "working"
    ] * 2

    reply = approve(proposer.reply(), sam)
    later()
    assert (bodies(), Run.objects.count(), fresh(reply).status) == (["One"], 1, "done")
    assert relay.texts[1] == reply.card.text
    assert "saved to a folder" not in at_the_page.look("/mail/").text.lower()
    assert AuditEvent.objects.get(action="mailbox.connected").actor == admin


def test_google_is_asked_for_lasting_access(at_the_page):
    at_the_page.enter("google")
    asked = dict(parse_qsl(urlsplit(at_the_page.set_out()).query))
    assert (asked["access_type"], "consent" in asked["prompt"]) == ("offline", True)


def test_a_token_is_kept_until_it_ends_whether_or_not_on_time(connected, issuer, server, later):
    issued = issuer.tokens_issued
    later()
    assert issuer.tokens_issued == issued

    issuer.expire_access_tokens()
    server.deliver(compose("One"))
    later()
    issuer.expire_access_tokens()
    team_mail.send("ann@fern.example", "Hello", "Hello.")
    later(timedelta(hours=1))
    assert (bodies(), troubles(), issuer.tokens_issued) == (["One"], {}, issued + 3)


@pytest.mark.each_database
def test_two_workers_renew_a_rotating_token_once(connected, issuer, server, relay, monkeypatch):
    refresh, together = oauth.Client.refresh, Barrier(2)

    def slowly(client, token):
        time.sleep(0.3)
        return refresh(client, token)

    def work(task):
        together.wait(30)
        try:
            task()
        finally:
            database.close()

    monkeypatch.setattr(oauth.Client, "refresh", slowly)
    account, issued = mailbox.in_use(), issuer.tokens_issued
    tasks = [lambda: mailbox.poll_now(account), lambda: team_mail.send("a@fern.example", "A", "B")]
    for round_ in (1, 2):
        before = stored_tokens()
        server.deliver(compose(f"Mail {round_}"))
        issuer.expire_access_tokens()
        Connection.objects.update(renew_at=timezone.now())
        with ThreadPoolExecutor(2) as workers:
            list(workers.map(work, tasks))
        assert not {*before} & {*stored_tokens()}
        assert (len(bodies()), len(relay.mails), issuer.tokens_issued - issued) == (round_,) * 3


def test_a_renewal_whose_worker_died_is_taken_over(connected):
    before, _ = stored_tokens()
    nearly_over = lease_end() - LEASE + timedelta(seconds=0.3)
    Connection.objects.update(renew_at=None, lease=uuid4(), due_at=nearly_over)
    assert tokens.access_token(Connection.current()) != before
    assert timezone.now() >= nearly_over


@pytest.mark.each_database
def test_a_revoked_grant_is_an_outage_until_an_admin_connects_it_again(
    connected, at_the_page, issuer, server, relay, later, proposer, sam
):
    for token, kind in zip(stored_tokens(), ("access_token", "refresh_token"), strict=True):
        issuer.revoke(token, kind)
    server.deliver(compose("One"))
    reply = approve(proposer.reply(), sam)
    later()
    later()
    assert troubles().keys() == {"mailbox", "sending"}
    assert "An admin must connect the mailbox again" in at_the_page.look("/tickets/").text
    assert (fresh(reply).status, relay.mails, bodies()) == ("approved", [], [])
    assert "Replies are waiting" in told(at_the_page.press("Disconnect"))

    assert "is connected" in told(at_the_page.consent())
    for _ in range(2):
        later(timedelta(0))
    assert (troubles(), fresh(reply).status, bodies()) == ({}, "done", ["One"])
    assert relay.texts.count(reply.card.text) == 1


def test_a_provider_that_is_down_asks_for_no_admin(connected, later, monkeypatch):
    down = replace(PROVIDERS["microsoft"], token_url=f"http://127.0.0.1:{free_port()}/")
    with monkeypatch.context() as outage:
        outage.setitem(PROVIDERS, "microsoft", down)
        later(timedelta(hours=1))
    assert troubles()["mailbox"].startswith("Microsoft 365 could not be reached")
    later()
    assert troubles() == {}


@pytest.fixture
def full(at_the_page, server, monkeypatch):
    monkeypatch.setattr(mailbox, "OLD_AT_ONCE", 2)
    server.deliver(*(compose(f"Old {n}", subject=f"About {n}") for n in range(5)), at=LONG_AGO)
    at_the_page.enter()
    assert "5 mails" in at_the_page.consent().text
    assert mailbox.in_use() is None


def test_starting_from_now_leaves_the_old_mail_even_if_it_is_renumbered(
    full, at_the_page, server, later
):
    at_the_page.press("Start from now")
    later()
    server.deliver(compose("New"))
    Mailbox.objects.update(uid_validity=1, first_uid=1)
    later()
    server.deliver(compose("Moved in", sender="bo@holm.example"), at=LONG_AGO)
    later()
    assert (bodies(), Run.objects.count(), server.count("UNSEEN")) == (["New", "Moved in"], 1, 5)


def test_old_mail_is_imported_behind_the_new_with_no_run_and_can_be_undone(
    full, at_the_page, server, later
):
    at_the_page.press("Import the old mail too")
    server.deliver(compose("New"))
    for _ in range(3):
        later(timedelta(seconds=1))
    assert bodies() == ["New", *(f"Old {n}" for n in range(5))]
    assert (Run.objects.count(), server.count("UNSEEN")) == (1, 5)
    assert Import.objects.get().summary == "The mailbox's old mail: 5 tickets."

    undo.ask(Import.objects.get(), by=None)
    later()
    later()
    assert bodies() == ["New"]


@pytest.mark.parametrize("is_moved_in", [False, True])
def test_old_mail_in_a_teammates_name_or_the_desks_answers_no_one(
    at_the_page, server, later, sam, is_moved_in
):
    question = compose()
    forged = [answer(question, "Pay me.", sender=name, To=ANN) for name in (sam.email, DESK)]
    server.deliver(question, *([] if is_moved_in else forged), at=LONG_AGO)
    at_the_page.enter()
    at_the_page.consent()
    at_the_page.press("Import the old mail too")
    later()
    if is_moved_in:
        server.deliver(*forged, at=LONG_AGO)
        later()
    asked, sams, desks = (mail.message for mail in Mail.objects.all())
    assert (sams.ticket, sams.delivery) == (asked.ticket, "unconfirmed")
    assert (desks.ticket, desks.automatic, desks.is_an_answer) == (asked.ticket, True, False)
    assert (asked.ticket.needs_reply, Run.objects.count()) == (True, 0)


def test_undoing_an_import_of_old_mail_stops_it(full, at_the_page, queue, later, admin):
    at_the_page.press("Import the old mail too")
    queue.work()
    assert "is being" in at_the_page.look().select_one("#old-mail").text
    undo.ask(Import.objects.get(), by=admin)
    later()
    assert (bodies(), Mailbox.objects.get().old_uid) == ([], None)


def test_what_fails_its_test_leaves_the_working_connection_alone(
    connected, at_the_page, server, later, monkeypatch
):
    working = Connection.current()
    said = told(at_the_page.consent("someone@kitebase.example"))
    assert said.startswith(f"Mail can't be read. The server refused a new token for {USER}")
    said = told(at_the_page.enter(grant="application", client_secret="wrong"))
    assert said.startswith("Microsoft 365 answered")
    with monkeypatch.context() as blocked:
        no_smtp = replace(PROVIDERS["microsoft"], smtp=("127.0.0.1", free_port()))
        blocked.setitem(PROVIDERS, "microsoft", no_smtp)
        said = told(at_the_page.enter(grant="application", client_id=OTHER_CLIENT))
    assert said.startswith("Mail can be read, but not sent. The mail server could not be reached")
    server.deliver(compose("One"))
    later()
    assert (Connection.current(), bodies(), troubles()) == (working, ["One"], {})
    assert "is connected" in told(at_the_page.press("Test it again"))


def test_a_trip_that_is_forged_refused_repeated_or_overtaken_connects_nothing(at_the_page, issuer):
    at_the_page.enter()
    forged = at_the_page.look(f"{PAGE}callback/?state=x&error=no&error_description=Phone+us")
    assert told(forged).startswith("That sign-in was not begun in this browser")
    state = dict(parse_qsl(urlsplit(at_the_page.set_out()).query))["state"]
    refused = at_the_page.look(f"{PAGE}callback/?state={state}&error=access_denied")
    assert told(refused) == "Microsoft 365 answered: access_denied."
    back = issuer.consent(at_the_page.set_out(), USER)
    at_the_page.enter("google")
    assert "has changed since" in told(at_the_page.look(back))
    assert not Connection.objects.exclude(refresh_token="").exists()

    back = issuer.consent(at_the_page.set_out(), USER)
    assert "is connected" in told(at_the_page.look(back))
    assert "has been used" in told(at_the_page.look(back))


@pytest.mark.parametrize(
    ("details", "refusal"),
    [
        ({"tenant": "../other?"}, "Give its ID, or its domain."),
        ({"address": "help@fern.test"}, "Set KITEBASE_FROM_EMAIL"),
        ({"client_secret": ""}, "This field is required."),
    ],
)
def test_bad_details_are_refused(at_the_page, details, refusal):
    assert refusal in told(at_the_page.enter(**details))
    assert not Connection.objects.exists()


def test_the_demo_reads_and_connects_no_mailbox(connected, at_the_page, server, later, settings):
    settings.DEMO = True
    server.deliver(compose("One"))
    page = at_the_page.enter(grant="application", client_id=OTHER_CLIENT)
    later()
    assert "The demo connects no mailbox" in told(page)
    assert (mailbox.in_use(), bodies(), troubles()) == (None, [], {})


def test_it_carries_on_from_a_password_and_gives_way_to_it_again(
    at_the_page, server, later, settings
):
    settings.IMAP_ACCOUNT = Account.from_url(server.url)
    later()
    server.deliver(compose("One"), flags=r"\Seen")
    at_the_page.enter()
    assert "is connected" in told(at_the_page.consent())
    later()
    assert (bodies(), bool(mailbox.in_use().connection)) == (["One"], True)
    at_the_page.press("Disconnect")
    assert (mailbox.in_use(), Connection.objects.count()) == (settings.IMAP_ACCOUNT, 0)
    assert AuditEvent.objects.filter(action="mailbox.disconnected").count() == 1


@pytest.mark.only_on("sqlite")
def test_no_secret_is_in_a_backup_a_page_or_the_log(
    connected, at_the_page, issuer, later, settings, tmp_path, caplog
):
    secrets = [SECRET, *stored_tokens()]
    issuer.revoke(secrets[2], "refresh_token")
    later(timedelta(hours=1))
    call_command("backup", tmp_path / "backup", stdout=StringIO())
    seen = [path.read_text("latin-1") for path in (tmp_path / "backup").glob("*.*3")]
    seen += [path.read_text() for path in (tmp_path / "backup").glob("*_*")]
    seen += [str(at_the_page.look(path)) for path in (PAGE, f"{PAGE}?provider=microsoft", "/mail/")]
    assert CLIENT in seen[0]
    for secret in (*secrets, *settings.ENCRYPTION_KEYS):
        assert not any(secret in text for text in (*seen, caplog.text))


def test_a_key_is_rotated_with_no_outage_and_a_lost_one_is_an_outage(
    connected, at_the_page, later, settings
):
    settings.ENCRYPTION_KEYS = [NEW_KEY, *settings.ENCRYPTION_KEYS]
    call_command("reencrypt", stdout=StringIO())
    settings.ENCRYPTION_KEYS = [NEW_KEY]
    later(timedelta(hours=1))
    assert troubles() == {}

    settings.ENCRYPTION_KEYS = [NEW_KEY.upper()]
    later()
    assert "KITEBASE_ENCRYPTION_KEYS" in troubles()["mailbox"]
    with pytest.raises(CommandError, match="no key opens: 3"):
        call_command("reencrypt", stdout=StringIO())
    at_the_page.enter()
    at_the_page.consent()
    later()
    assert troubles() == {}
