from concurrent.futures import ThreadPoolExecutor, wait
from datetime import timedelta
from functools import partial

import pytest
from django.db import connection

from kitebase.desk import tickets
from kitebase.desk.mail import inbound
from kitebase.desk.models import Mail, Message, Ticket
from tests.support.gate import at_once
from tests.support.letters import ANN, answer, compose


@pytest.fixture(autouse=True)
def no_runs(desk, policy):
    policy("[mail]\nstart_runs = false")


def test_a_mail_opens_a_ticket_and_an_answer_reopens_it(arrive):
    first = compose(sender=f"Ann Oak <{ANN.upper()}>")
    ticket = arrive(first).message.ticket
    assert (ticket.subject, ticket.customer.email, ticket.customer.name) == (
        "Locked out",
        ANN,
        "Ann Oak",
    )
    tickets.set_status(ticket, Ticket.Status.CLOSED)

    second = arrive(answer(first, subject="Something else"))

    assert (second.message.ticket, second.message.ticket.status) == (ticket, "open")
    assert second.message.body == "It still fails."
    assert "> I can't sign in." in second.full_text


@pytest.mark.parametrize("message_id", ["<1@fern.example>", None])
def test_a_mail_that_comes_twice_is_one_message(arrive, message_id):
    raw = bytes(compose(Message_ID=message_id))
    assert arrive(raw) == arrive(raw) == arrive(raw.replace(b"\r\n", b"\n"))
    assert Message.objects.filter(ticket__customer__email=ANN).count() == 1


def test_a_copy_that_came_by_another_road_is_dropped(arrive):
    raw = bytes(compose())
    first = arrive(raw)
    assert inbound.receive(b"Received: by relay\r\n" + raw, Mail.Road.MAILBOX) == (first, False)
    assert list(Mail.objects.all()) == [first]


def test_copies_that_come_at_once_are_one_message():
    raw = bytes(compose())
    copies = [b"Received: by relay %d\r\n%b" % (number % 3, raw) for number in range(6)]
    at_once(*(partial(inbound.receive, copy, Mail.Road.WEBHOOK) for copy in copies))
    assert [mail.state for mail in Mail.objects.all()] == ["filed"]
    assert Ticket.objects.filter(customer__email=ANN).count() == 1


def test_a_copy_is_taken_while_its_twin_is_saved_and_then_dropped():
    raw = bytes(compose())
    first, _ = inbound.receive(raw, Mail.Road.WEBHOOK)
    copy, begun = b"Received: by a relay\r\n" + raw, []

    def let_the_twin(step):
        begun.append(twin.submit(at_once, step))
        # A lock may rightly keep it waiting.
        wait(begun, timeout=0.3)

    def between_lookups(execute, sql, *rest):
        if '"digest" =' not in sql:
            return execute(sql, *rest)
        if begun:
            let_the_twin(lambda: inbound.file(begun[0].result()[0][0].pk))
        found = execute(sql, *rest)
        if not begun:
            let_the_twin(partial(inbound.save, copy, Mail.Road.WEBHOOK))
        return found

    with ThreadPoolExecutor(1) as twin, connection.execute_wrapper(between_lookups):
        saved, _ = inbound.save(copy, Mail.Road.WEBHOOK)
    assert [step.exception() for step in begun] == [None]
    assert inbound.file(saved.pk) == first == Mail.objects.get()


def test_another_mail_with_the_same_id_is_not_lost(arrive):
    mails = [arrive(compose(text, Message_ID="<1@fern.example>")) for text in ("One", "Two")]
    assert [mail.message.body for mail in mails] == ["One", "Two"]


def test_nothing_that_a_stranger_names_puts_their_mail_on_a_ticket(arrive):
    first = compose()
    ticket = arrive(first).message.ticket
    for marks in ({}, {"Auto_Submitted": "auto-replied"}):
        forged = answer(first, sender="eve@fern.example", subject=f"Re: {ticket.key}", **marks)
        assert arrive(forged).message.ticket != ticket
    assert ticket.messages.count() == 1


def test_the_customer_may_name_their_ticket_by_its_key(arrive, ticket):
    mail = compose(sender=ticket.customer.email, subject="About kite-142")
    assert arrive(mail).message.ticket == ticket


def test_a_subject_joins_only_a_ticket_that_was_lately_answered(arrive, time_machine):
    ticket = arrive(compose()).message.ticket
    assert arrive(compose(subject="Re: Locked out")).message.ticket != ticket

    reply = tickets.add_message(ticket, Message.Kind.REPLY, "Try again.")
    assert arrive(compose(subject="AW: Re: locked out")).message.ticket == ticket
    assert arrive(compose(subject="Automatic reply: Re: Locked out")).message.ticket == ticket
    assert arrive(compose(subject="Locked out")).message.ticket != ticket

    time_machine.move_to(reply.created_at + timedelta(days=31))
    assert arrive(compose(subject="Re: Locked out")).message.ticket != ticket


def test_a_mail_with_nothing_in_it_or_with_bad_characters_is_still_a_ticket(arrive):
    empty = arrive(compose("", subject=None)).message
    assert (empty.ticket.subject, empty.body) == ("(no subject)", "(This mail has no text.)")
    odd = arrive(b"From: A\xff\0 <ann@fern.example>\nSubject: \0\xff" + b"s" * 400 + b"\n\na\0b")
    assert (len(odd.message.ticket.subject), odd.message.body) == (300, "a\ufffdb")


@pytest.mark.parametrize(
    ("raw", "problem"),
    [
        (b"\x00\xff not a mail", "no From header"),
        (b"From: a@b\n\nHi", "not an e-mail address"),
    ],
)
def test_what_cannot_be_read_is_set_aside_with_its_bytes(arrive, raw, problem):
    mail = arrive(raw)
    assert (mail.state, bytes(mail.raw), mail.message) == ("set_aside", raw, None)
    assert problem in mail.problem


def test_a_fault_in_filing_leaves_half_of_nothing_and_retry_then_files_it(arrive, monkeypatch):
    with monkeypatch.context() as faulty:
        faulty.setattr(tickets, "index_ticket", lambda ticket: 1 / 0)
        mail = arrive(compose())
    assert (mail.state, mail.sender, mail.subject) == ("set_aside", ANN, "Locked out")
    assert not Ticket.objects.filter(customer__email=ANN).exists()

    assert inbound.retry(mail).message.body == "I can't sign in."


def test_the_sweep_files_a_mail_whose_process_died(later):
    mail, _ = inbound.save(bytes(compose()), Mail.Road.WEBHOOK)
    later()
    assert Mail.objects.get(pk=mail.pk).message.body == "I can't sign in."


def test_a_mail_that_keeps_killing_its_reader_is_set_aside(later, monkeypatch):
    def die(raw):
        raise SystemExit

    monkeypatch.setattr(inbound, "read", die)
    inbound.save(bytes(compose()), Mail.Road.WEBHOOK)
    for _ in range(inbound.MAX_ATTEMPTS):
        with pytest.raises(SystemExit):
            later()
    later()
    assert "never ended" in Mail.objects.get(state="set_aside").problem
