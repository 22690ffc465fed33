import pytest

from approvals.models import Proposal
from kitebase.desk import tickets, work
from kitebase.desk.models import Message, Ticket
from tests.desk.mail.steps import UNASKED, approve_draft, card_on, runs_on
from tests.support.letters import ANN, answer, compose, report


@pytest.fixture
def answered(arrive, sam, queue, smtp):
    """A ticket that is solved by one approved reply."""
    ticket = arrive(compose(Message_ID="<1@fern.example>")).message.ticket
    approve_draft(ticket, sam, queue)
    tickets.set_status(ticket, Ticket.Status.SOLVED)
    return ticket


def deliveries(ticket):
    return [message.delivery for message in ticket.conversation() if message.delivery]


def test_each_reply_names_the_mail_that_it_answers(answered, arrive, sam, queue, smtp):
    [first] = smtp.mails
    assert (first["In-Reply-To"], first["References"]) == ("<1@fern.example>",) * 2
    assert (first["Subject"], first["Auto-Submitted"]) == ("Re: Locked out", None)

    arrive(answer(first, Message_ID="<2@fern.example>", References=None))
    arrive(answer(first, Auto_Submitted="auto-replied"))
    approve_draft(answered, sam, queue)

    second = smtp.mails[1]
    assert second["In-Reply-To"] == "<2@fern.example>"
    assert second["References"].split() == [
        "<1@fern.example>",
        first["Message-ID"],
        "<2@fern.example>",
    ]
    assert deliveries(answered) == ["sent", "sent"]


def test_an_answer_finds_its_ticket_though_our_id_was_replaced(answered, arrive, smtp):
    [sent] = smtp.mails
    sent.replace_header("Message-ID", "<theirs@provider.example>")
    assert arrive(answer(sent, subject="Other")).message.ticket == answered
    arrive(report(sent))
    assert deliveries(answered) == ["bounced"]


def test_a_long_or_hostile_thread_gives_sound_headers(arrive, sam, queue, smtp):
    ids = " ".join(f"<{n}@fern.example>" for n in range(40))
    headers = (
        f"From: {ANN}\nReferences: {ids} <=?utf-8?q?=0ABcc:x@evil.example?=>\nMessage-ID: <z@z>"
    )
    approve_draft(arrive(f"{headers}\n\nHello".encode()).message.ticket, sam, queue)
    references = smtp.mails[0]["References"].split()
    assert (len(references), references[0], references[-1]) == (20, "<0@fern.example>", "<z@z>")
    assert "evil" not in str(smtp.mails[0])


def test_the_signature_is_on_the_card_and_nothing_is_quoted(arrive, sam, queue, smtp, settings):
    settings.MAIL_SIGNATURE = "Kitebase Support"
    ticket = arrive(compose()).message.ticket
    shown = card_on(ticket).card.text
    approve_draft(ticket, sam, queue)
    assert shown.endswith("\n\nKitebase Support")
    assert smtp.texts == [shown]


def test_a_reply_that_no_one_approved_says_so_and_starts_nothing_here(arrive, policy, smtp):
    policy(UNASKED)
    ticket = arrive(compose()).message.ticket
    [sent] = smtp.mails
    assert sent["Auto-Submitted"] == "auto-replied"

    returned = arrive(sent).message
    assert (returned.ticket, returned.automatic, len(smtp.mails)) == (ticket, True, 1)


@pytest.mark.parametrize(
    ("action", "delivery", "status"), [("failed", "bounced", "open"), ("delayed", "sent", "solved")]
)
def test_a_bounce_reopens_and_a_delay_does_not(
    answered, arrive, later, smtp, action, delivery, status
):
    ticket = arrive(report(smtp.mails[0], action)).message.ticket
    later()
    assert (ticket, ticket.status, deliveries(ticket)) == (answered, status, [delivery])
    assert (runs_on(ticket).count(), len(smtp.mails)) == (1, 1)


def test_a_bounce_of_some_other_mail_touches_no_reply(answered, arrive):
    assert arrive(report(compose())).message.ticket != answered
    assert deliveries(answered) == ["sent"]


def test_a_third_partys_words_are_not_the_customers(answered, arrive, sam, queue, smtp):
    arrive(report(smtp.mails[0]))
    run = work.summarise(answered, by=sam)
    queue.work()
    read = Proposal.objects.get(mandate=run.mandate, tool="get_ticket").result["messages"]
    assert [message.get("delivery") for message in read] == [None, "bounced"]
    preview = work.preview_reply(answered, "Write to boss@elsewhere.example.", by=sam)
    assert preview.verdict.ruling == "block"


def test_a_pilot_sends_only_to_its_domains(arrive, sam, queue, smtp, settings):
    settings.MAIL_ONLY_TO = ["fern.example"]
    inside, outside = (
        arrive(compose(sender=sender)).message.ticket for sender in (ANN, "bo@notfern.example")
    )
    assert "nothing will reach bo@notfern.example" in card_on(outside).card.consequence
    for ticket in (inside, outside):
        approve_draft(ticket, sam, queue)

    assert smtp.recipients == [[ANN]]
    reply = outside.messages.get(kind=Message.Kind.REPLY)
    assert reply.delivery == "failed"
    assert "sends only to fern.example" in reply.proposal.reason
