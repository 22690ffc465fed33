"""Naming relays, and giving their tickets to those who wrote them."""

from importlib import import_module

import pytest
from django.apps import apps

from approvals.tools import OutOfScope
from kitebase.desk import tickets
from kitebase.desk.models import Mail, Message, Ticket
from kitebase.desk.scopes import customer_email, readable_tickets, scope_for
from tests.desk.mail.steps import card_on, runs_on, said_on
from tests.support.gate import Proposer, fresh
from tests.support.letters import ANN, compose

BEN, FORM, GROUP = "ben@oak.example", "mail@formhost.example", "help@kitebase.example"


def as_it_was_filed(person, text, ticket=None):
    """Before relays were known, a group's mail was the group's."""
    raw = bytes(compose(text, sender=GROUP, X_Original_From=f"Someone <{person}>"))
    if ticket:
        message = tickets.add_message(ticket, Message.Kind.CUSTOMER, text)
    else:
        message = tickets.open_ticket(subject="Hi", body=text, customer_email=GROUP).messages.get()
    columns = {"road": "mailbox", "state": "filed", "sender": GROUP, "from_customer": True}
    Mail.objects.create(raw=raw, size=len(raw), digest=text, message=message, **columns)
    return message.ticket


def test_an_upgraded_desk_is_offered_to_give_a_groups_tickets_to_their_writers(
    admins_client, queue
):
    anns, bens = as_it_was_filed(ANN, "Ann's code."), as_it_was_filed(BEN, "Ben's code.")
    as_it_was_filed(BEN, "Ben again.", anns)
    tickets.add_message(anns, Message.Kind.REPLY, "Hello, Ben.")
    import_module("kitebase.desk.migrations.0004_upgrade").find_those_behind_relays(apps, None)
    assert [*readable_tickets(scope_for(fresh(bens), []))] == [bens]

    assert "See whose they would be" in admins_client.get("/mail/").text
    preview = admins_client.get("/mail/relays/tickets/").context["handovers"]
    assert [[person.address for person in each.people] for each in preview] == [[BEN], [ANN, BEN]]
    assert fresh(anns).customer_email == GROUP

    for _ in range(2):
        admins_client.post("/mail/relays/tickets/", {"ticket": [anns.pk, bens.pk]})
    queue.work()

    assert [said_on(each) for each in Ticket.objects.filter(pk__gte=anns.pk).order_by("pk")] == [
        [("customer", ANN, "Ann's code.")],
        [("customer", BEN, "Ben's code.")],
        [("customer", BEN, "Ben again."), ("reply", "", "Hello, Ben.")],
    ]
    assert (fresh(anns).customer_email, [*runs_on(anns)]) == (ANN, [])
    assert "See whose they would be" not in admins_client.get("/mail/").text


def test_a_sender_who_names_several_people_is_suggested_and_can_be_named(
    arrive, admins_client, queue
):
    arrive(compose(sender="zoe@work.example", Reply_To="zoe@home.example"))
    anns, _ = (arrive(compose(sender=FORM, Reply_To=each)).message.ticket for each in (ANN, BEN))
    assert [each.email for each in admins_client.get("/mail/").context["likely_relays"]] == [FORM]

    admins_client.post("/mail/relays/", {"relay": FORM.upper()})
    admins_client.post("/mail/relays/tickets/", {"ticket": anns.pk})
    queue.work()
    assert card_on(anns).card.lines["To"] == ANN

    admins_client.post("/mail/relays/", {"drop": FORM})
    assert arrive(compose(sender=FORM, Reply_To=BEN)).message.ticket.customer_email == FORM


def test_a_run_from_before_a_relay_was_known_reads_no_more_and_its_card_says_what_it_read(sam):
    anns, bens = as_it_was_filed(ANN, "Ann's code."), as_it_was_filed(BEN, "Ben's code.")
    nameless = tickets.open_ticket(subject="Hi", body="Cy's code.", customer_email=GROUP)
    proposer = Proposer(anns, sam)
    proposer.read(bens.key)

    import_module("kitebase.desk.migrations.0004_upgrade").find_those_behind_relays(apps, None)

    assert proposer.read(nameless.key).status == "blocked"
    with pytest.raises(OutOfScope):
        customer_email(proposer.mandate.scope)
    assert f"has read {bens}, which" in proposer.reply().found[-1].message
