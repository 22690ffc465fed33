"""A ticket's key, however it is typed, and after the desk's prefix has changed."""

import pytest

from approvals.gate import stop_switch
from approvals.models import Mandate, Stop
from kitebase.desk import merges, search, tickets
from kitebase.desk.erasure import removal
from kitebase.desk.mail import inbound
from kitebase.desk.models import Mail, Ticket
from tests.desk.mail.steps import approve_draft, runs_on
from tests.support.desk import Desk
from tests.support.gate import fresh
from tests.support.letters import ANN, compose


@pytest.fixture
def arrive(desk, queue):
    def arrive(**headers):
        mail, _ = inbound.receive(bytes(compose(**headers)), Mail.Road.WEBHOOK)
        queue.work()
        return fresh(mail).message.ticket

    return arrive


@pytest.fixture
def old(arrive, settings):
    """Its draft is waiting as the prefix changes."""
    ticket = arrive()
    settings.TICKET_PREFIX = "ACME"
    return ticket


def test_a_key_is_found_however_it_is_typed(old):
    def found(form):
        return old in search.filter_tickets(Ticket.objects.all(), form.format(old.pk))

    forms = [
        "#{}",
        "KITE {}",
        "kite{}",
        "Kite_{}",
        "[KITE-{}]",
        "kite #{}",
        "ＫＩＴＥ－{}",
        "acme–{}",
    ]
    assert [form for form in forms if not found(form)] == []
    assert not any(map(found, ["INV-{}", "{}0", "kite 0{}x"]))


def test_only_new_tickets_have_the_new_prefix(old, arrive, sam, queue):
    new = arrive(subject="Another matter")
    assert (fresh(old).key, new.key) == (f"KITE-{old.pk}", f"ACME-{new.pk}")
    for ticket in (old, new):
        approve_draft(ticket, sam, queue)
        assert not fresh(ticket).needs_reply


def test_any_of_the_desks_prefixes_leads_to_the_page(old, admins_client):
    assert admins_client.get(old.get_absolute_url()).status_code == 200
    response = admins_client.get(f"/tickets/ACME-{old.pk}/", follow=True)
    assert response.redirect_chain == [(old.get_absolute_url(), 302)]
    assert "was merged" not in response.text
    assert admins_client.get(f"/tickets/INV-{old.pk}/").status_code == 404


@pytest.mark.parametrize(
    ("subject", "joins"),
    [("[KITE-{}]", True), ("acme-{}", True), ("INV-7 and KITE-{}", True), ("INV-{}", False)],
)
def test_a_subject_joins_by_the_desks_prefixes_alone(old, arrive, subject, joins):
    assert (arrive(subject=subject.format(old.pk)) == old) is joins


def test_a_merged_ticket_keeps_its_key_and_its_runs_are_erased(old, sam):
    new = tickets.open_ticket(subject="Again", body="Hello?", customer_email=ANN)
    merges.merge(fresh(old), new, by=sam)
    assert [str(each) for each in new.former_keys.all()] == [old.key]
    assert Ticket.objects.led_to_by(old.key).get() == new
    stop_switch.stop(by=sam, reason=f"Look at acme-{old.pk}.")

    removal.erase(ANN, by=None)
    assert runs_on(old).exists()
    assert not Mandate.objects.filter(subject=old.key, erased_at=None).exists()
    assert "acme" not in Stop.objects.get().reason


@pytest.mark.parametrize("prefix", ["A-1", "ÅNG"])
def test_a_prefix_that_is_not_letters_is_refused_at_the_start(tmp_path, prefix):
    with Desk(tmp_path, KITEBASE_TICKET_PREFIX=prefix) as desk:
        assert "must be 2 to 10 letters" in desk.run("check", check=False).stderr
