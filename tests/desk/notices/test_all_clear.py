"""One text, and an ordinary reply for each ticket that was ticked."""

from unittest import mock

import pytest
from bs4 import BeautifulSoup
from django.utils import timezone

from approvals.models import AuditEvent, Proposal, User
from approvals.plumbing.errors import Conflict, Invalid
from kitebase.desk import corrections, merges, tickets, work
from kitebase.desk.models import Customer, Message, NoticeLink
from kitebase.desk.notices import all_clear, board, links
from kitebase.desk.notices.rows import rows
from kitebase.desk.teaching import playbook
from tests.desk.notices.conftest import DOWN
from tests.support.gate import at_once, fresh

TEXT = "Hi {name}, it is back."


@pytest.fixture
def screen(notice, priya, smtp):
    """Ends the notice, and gives what a manager would tick."""

    def screen():
        board.end(notice, by=priya)
        return {row.link.pk: row.digest for row in all_clear.listed(notice)}

    return screen


@pytest.fixture
def send(notice, priya):
    return lambda ticks, text=TEXT, by=priya: all_clear.send(
        notice, text, ticks, solves=True, by=by
    )


def fates():
    return [row.fate.label for row in rows(links.linked())]


def writes(ticket):
    tickets.add_message(ticket, Message.Kind.CUSTOMER, "And my invoice?")


def test_it_goes_to_those_shown_and_ends_no_other_wait(
    notice, told, asks, screen, client, priya, sam, queue, smtp
):
    quiet, wrote, unanswered = told(), told("Ben Oak"), asks("Cy Oak")
    corrections.change_copies(quiet, add=["boss@oak.example"], by=sam)
    writes(wrote)
    links.link(notice, unanswered, by=sam)
    screen()
    client.force_login(priya)
    address = f"/notices/{notice.pk}/all-clear/"
    page = BeautifulSoup(client.get(address).text, "html.parser")
    [ticked] = page.select("[name=ticket][checked]")
    assert "ann@oak.example, with boss@oak.example in copy" in ticked.parent.text
    assert "And my invoice?" in page.select("fieldset.recipients")[-1].text

    text = f"{TEXT} See {DOWN.split()[-1]}"
    client.post(address, {"text": text, "ticket": ticked["value"], "solves": "on"})
    queue.work()
    reply = Proposal.objects.get()
    assert (reply.status, reply.mandate.requester, len(smtp.mails)) == ("done", priya, 1)
    assert (reply.card.text[:7], reply.card.lines["Cc"]) == ("Hi Ann,", "boss@oak.example")
    assert fresh(quiet).status == "solved"
    assert (fresh(wrote).needs_reply, fresh(unanswered).needs_reply) == (True, True)
    assert fates() == ["Sent", "Set apart", "Set apart"]
    event = AuditEvent.objects.get(action="all_clear.sent")
    assert event.detail == f"notice {notice.pk}, tickets: 1"

    client.post(
        f"/notices/{notice.pk}/leave-out/", {"shown": page.find(attrs={"name": "shown"})["value"]}
    )
    assert (fates(), list(board.on_show(timezone.now()))) == (["Sent", "Left out", "Left out"], [])
    assert fresh(wrote).needs_reply


def test_a_person_may_choose_it_as_the_answer(notice, asks, screen, send, queue):
    run = work.answer_mail(ticket := asks())
    queue.work()
    send(screen())
    queue.work()
    assert (fates(), fresh(ticket).needs_reply, fresh(run).is_over) == (["Sent"], False, True)
    assert not Proposal.objects.filter(status="pending").exists()


def test_no_one_gets_it_whose_row_has_changed_since_the_screen(
    told, asks, screen, send, sam, queue, smtp
):
    older = asks("Eve Oak")
    wrote, copied, given, spam, merged, answered, late = (
        told(f"{name} Oak") for name in ("Ann", "Ben", "Cy", "Di", "Eve", "Flo", "Gus")
    )
    ticks = screen()
    writes(wrote)
    corrections.change_copies(copied, add=["boss@oak.example"], by=sam)
    corrections.change_customer(given, "other@oak.example", by=sam)
    corrections.set_spam(spam, True, by=sam)
    merges.merge(older, merged, by=sam)
    tickets.add_message(answered, Message.Kind.REPLY, "It is back.", by=sam)
    assert send(ticks) == 7
    writes(late)
    queue.work()
    assert (smtp.mails, set(fates())) == ([], {"Set apart", "Gets none"})
    assert all(fresh(each).needs_reply for each in (wrote, merged, late))


def test_each_is_checked_on_its_own_ticket_and_a_block_can_be_mended(
    told, screen, send, sam, queue
):
    secret = "the vendor rotated the signing certificate without telling anyone on our side"
    tickets.add_message(told(), Message.Kind.NOTE, secret, by=sam)
    told("Ben Oak")
    send(screen(), f"It is back: {secret}.")
    queue.work()
    assert fates() == ["Blocked", "Sent"]
    assert "internal note" in rows(links.linked())[0].fate.why
    assert send(screen()) == 1
    queue.work()
    assert fates() == ["Sent", "Sent"]


def test_what_is_wrong_for_everyone_is_refused_at_once(notice, told, screen, send, priya):
    told()
    with pytest.raises(Conflict, match="still stands"):
        send({1: ""})
    private = "Anyone who complains about an outage may have three months at half price."
    playbook.apply(f"# Staff only\n\n{private}", by=priya, reason="To begin.")
    wrong = {"See https://evil.example/x": "blocks", "Hi {first name}": "Only", private: "playbook"}
    for text, why in wrong.items():
        with pytest.raises(Invalid, match=why):
            send(screen(), text)
    send(screen())
    with pytest.raises(Conflict, match="Post a new"):
        board.change(notice, DOWN, 1, by=priya)


def test_two_managers_and_two_workers_send_one(told, screen, send, lena, queue, smtp):
    told(), told("Ben Oak")
    ticks = screen()
    assert sorted(at_once(lambda: send(ticks), lambda: send(ticks, "Over.", lena))) == [0, 2]
    messages = queue.take()
    at_once(*[lambda: queue.deliver(messages)] * 2)
    queue.work()
    assert (send(ticks), len(smtp.mails)) == (0, 2)


def test_it_goes_on_after_a_crash_and_sends_no_one_two(told, screen, send, queue, later, smtp):
    def dies_on_the_second(*args, **more):
        made = propose(*args, **more)
        if Proposal.objects.count() == 2:
            raise SystemExit
        return made

    for number in range(all_clear.IN_ONE_TASK + 2):
        told(f"Ann{number} Oak")
    send(screen())
    propose = work.propose_reply
    with mock.patch.object(work, "propose_reply", dies_on_the_second), pytest.raises(SystemExit):
        queue.work()
    assert Proposal.objects.count() == 1
    later(), later()
    assert (fates(), len(smtp.mails)) == (["Sent"] * 12, 12)
    assert Proposal.objects.first().card.text.startswith("Hi there,")


def test_its_sender_must_still_be_a_manager(told, screen, send, priya, lena, queue):
    told(), told("Ben Oak")
    for (link, digest), by in zip(screen().items(), (priya, lena), strict=True):
        send({link: digest}, by=by)
    User.objects.filter(pk=lena.pk).update(is_active=False)
    queue.work()
    assert fates() == ["Sent", "Set apart"]


def test_after_it_only_a_new_customer_is_owed_another(notice, told, screen, send, sam, queue):
    first, second = told(), told()
    send(dict([*screen().items()][:1]))
    queue.work()
    merges.merge(first, second, by=sam)
    links.link(notice, second, by=sam)
    with pytest.raises(Conflict, match="stays linked"):
        links.unlink(notice, second, by=sam)
    assert screen() == {}
    corrections.change_customer(second, "other@oak.example", by=sam)
    assert NoticeLink.objects.get().pk in screen()


def test_the_screen_takes_one_query_however_long(notice, told, screen, django_assert_num_queries):
    told(), told("Ben Oak"), screen()
    with django_assert_num_queries(1):
        assert len({(row.tick, row.fate) for row in all_clear.listed(notice)}) == 2


def test_no_one_is_greeted_by_a_title_or_a_family_name(told):
    ticket = told()
    greetings = {"Dr Ann Oak": "Ann", "Oak, Ann": "Ann"}
    greetings |= dict.fromkeys(["Mrs Oak", "Ann Oak, PhD", "van Dijk, Ann"], "there")
    for name, greeting in greetings.items():
        Customer.objects.filter(pk=ticket.customer_id).update(name=name)
        assert rows(links.linked())[0].name == greeting


def test_the_screen_says_who_would_get_two(notice, told, screen, client, priya):
    for name in ("Ann Oak", "Ann Oak", "Ben Oak"):
        told(name)
    screen()
    client.force_login(priya)
    assert client.get(f"/notices/{notice.pk}/all-clear/").text.count("another ticket here") == 2
