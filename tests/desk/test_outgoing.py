"""What the desk tells the outgoing check, and the way out of a block."""

import pytest

from approvals.gate import decisions
from approvals.models import AuditEvent, User
from approvals.plumbing.errors import Conflict, Invalid, NoAuthority
from kitebase.desk import tickets, work
from kitebase.desk.models import Article, Customer, Message, Ticket
from tests.support.gate import Proposer, approve, deny, edit, fresh

LEAK = "It was the SAML certificate we rotated on 9 September."


def override(card, by, message=LEAK, reason="Legal asked us to say so"):
    return decisions.edit(
        card,
        by=by,
        digest=card.digest,
        arguments={"message": message},
        reason=reason,
        override=True,
    )


def test_a_note_on_another_ticket_is_private_once_the_run_has_read_it(sam):
    run = Proposer(Ticket.objects.get(pk=143), sam)
    words = "Blue Fern renews next quarter and has been trialling a competitor."
    assert deny(run.reply(words), sam, "Read up first").verdict == "ask"
    words = "Know that Blue Fern renews next quarter."
    run.read("KITE-139")
    assert "on KITE-139" in run.reply(words).reason


def test_a_note_that_is_fit_to_share_is_public_until_that_is_taken_back(ticket, sam):
    note = ticket.messages.get(kind="note")
    tickets.share_note(note, True, by=sam)
    run = Proposer(ticket, sam)
    card = run.reply(LEAK)
    assert (card.status, card.found, fresh(run.mandate).read_private) == ("pending", (), False)

    tickets.share_note(note, False, by=sam)
    assert (fresh(card).status, fresh(run.mandate).read_private) == ("blocked", True)
    assert AuditEvent.objects.filter(action__startswith="note.", actor=sam).count() == 2


@pytest.mark.parametrize(
    "contact", ["help@partner.example", "https://status.partner.example/now", "+44 20 7946 0958"]
)
def test_a_contact_is_allowed_by_any_public_article_and_by_no_other(proposer, contact):
    article = Article.objects.create(title="Partners", body=f"Try {contact} first.")
    assert proposer.reply(f"Please use {contact} for that.").status == "blocked"
    Article.objects.filter(pk=article.pk).update(public=True)
    assert proposer.reply(f"Please use {contact} for that.").status == "pending"


def test_the_policy_names_the_desks_own_contacts(proposer, policy):
    text = "Write to billing@acme.example, ring +44 20 7946 0958, or see https://docs.tool.example."
    assert len(proposer.reply(text).found) == 3
    policy(
        '[outgoing]\ndomains = ["Acme.example"]\ncontacts = ["+44 20 7946 0958"]\n'
        'link_hosts = ["https://docs.tool.example/"]'
    )
    assert proposer.reply(text).found == ()


def test_a_flag_keeps_a_reply_from_running_unasked(sam, policy):
    policy('[[rule]]\nname = "replies"\ntool = "reply_to_customer"\nverdict = "run"')
    run = Proposer(Ticket.objects.get(pk=140), sam)
    assert run.reply("We will fix it by Friday.").cause == "flagged"


def test_hidden_notes_reach_no_run_and_let_its_reply_run_unasked(ticket, sam, policy):
    policy('allow_unattended = true\n[outgoing]\nhide_notes = ["unattended"]')
    run = Proposer(ticket, sam, mode="unattended")
    assert "SAML" not in str(run.read().result)
    assert "on-call" not in str(run.call("search_help", query="escalate outage").result)
    assert run.reply(LEAK).status == "blocked"
    assert run.reply("There is no need to reset her password.").verdict == "run"
    assert "SAML" in str(Proposer(ticket, sam).read().result)


def test_a_manager_sends_a_blocked_edit_with_a_reason_on_the_record(proposer, priya, queue, smtp):
    card = proposer.reply()
    with pytest.raises(Invalid, match="Give a reason"):
        override(card, priya, reason="")
    assert fresh(card).digest == card.digest
    override(card, priya)
    queue.work()
    event = card.events.get(action="check.overridden")
    assert (smtp.texts, event.actor, event.decision.reason) == (
        [LEAK],
        priya,
        "Legal asked us to say so",
    )


def test_a_reviewers_blocked_edit_goes_to_the_managers(proposer, sam, priya, queue, smtp):
    card = override(proposer.reply(), sam)
    assert (card.status, card.approvers, card.cause) == ("pending", "manager", "override")
    with pytest.raises(NoAuthority):
        approve(card, sam)
    with pytest.raises(Invalid, match="Give a reason"):
        approve(card, priya)
    with pytest.raises(Invalid, match="blocked"):
        edit(card, priya, message=f"{LEAK} Sorry.")
    decisions.approve(card, by=priya, digest=card.digest, reason="Agreed")
    queue.work()
    assert smtp.texts == [LEAK]


def test_an_override_covers_no_block_that_came_after_it(ticket, sam, priya, queue, smtp):
    note = tickets.add_message(
        ticket, Message.Kind.NOTE, "Our whole billing cluster was down for two days."
    )
    tickets.share_note(note, True, by=sam)
    text = f"{LEAK} {note.body}"
    card = work.reply_by_hand(ticket, text, by=sam, override="They should know")
    assert card.status == "pending"
    tickets.share_note(note, False, by=sam)
    assert fresh(card).status == "blocked"

    work.reply_by_hand(ticket, text, by=priya, override="They should know")
    queue.work()
    assert smtp.texts == [text]


def test_asking_a_manager_twice_makes_one_card(ticket, sam):
    first, second = (work.reply_by_hand(ticket, LEAK, by=sam, override="Legal") for _ in "12")
    assert (first, first.status) == (second, "pending")


def test_a_reply_that_waits_for_a_manager_goes_stale_when_the_customer_writes(ticket, sam):
    card = work.reply_by_hand(ticket, LEAK, by=sam, override="Legal")
    tickets.add_message(ticket, Message.Kind.CUSTOMER, "Never mind.")
    card = fresh(card)
    assert (card.status, card.is_notice, card.holder) == ("stale", True, sam)


def test_of_two_teammates_replies_that_wait_only_one_leaves(ticket, sam, priya, queue, smtp):
    omar = User.objects.create_user("omar")
    one, other = (work.reply_by_hand(ticket, LEAK, by=by, override="Legal") for by in (sam, omar))
    decisions.approve(one, by=priya, digest=one.digest, reason="Agreed")
    with pytest.raises(Conflict, match="stale"):
        decisions.approve(other, by=priya, digest=other.digest, reason="Agreed")
    queue.work()
    assert smtp.texts == [LEAK]


def test_an_override_lifts_no_rule(proposer, priya, policy):
    card = proposer.reply()
    policy(
        '[[rule]]\nname = "no"\ntool = "reply_to_customer"\n'
        """when = "'SAML' in message"\nverdict = "block\""""
    )
    with pytest.raises(Invalid, match="forbids"):
        override(card, priya)


def test_the_model_cannot_override(proposer):
    card = proposer.call("reply_to_customer", ticket_id="KITE-142", message=LEAK, override=True)
    assert card.status == "blocked"


def test_a_later_note_about_a_reply_does_not_stop_it(ticket, sam, queue, smtp, later):
    smtp.answers = ["451 Later"]
    work.reply_by_hand(ticket, "Please try to sign in again with another browser.", by=sam)
    queue.work()
    tickets.add_message(
        ticket, Message.Kind.NOTE, "Asked her to try to sign in again with another."
    )
    later()
    assert len(smtp.texts) == 1


def test_a_reply_by_hand_goes_only_to_the_address_that_was_shown(ticket, sam):
    Customer.objects.filter(pk=ticket.customer_id).update(email="new@northwind.example")
    with pytest.raises(Conflict, match="has changed"):
        work.reply_by_hand(ticket, "Hello.", by=sam, to="dana@northwind.example")


def test_an_encoded_word_never_makes_the_mail_differ_from_its_card(sam, queue, smtp):
    with pytest.raises(Invalid, match="not an e-mail address"):
        tickets.customer_for("=?utf-8?q?other?=@k.example")
    ticket = tickets.open_ticket(
        subject="=?utf-8?q?Refund_approved?=", body="Hi", customer_email="kim@k.example"
    )
    sent = work.reply_by_hand(ticket, "Hello.", by=sam)
    queue.work()
    assert smtp.mails[0]["Subject"] == sent.card.lines["Subject"]


def test_a_second_assignment_is_redrawn_once_the_first_has_run(proposer, sam):
    calls = [("assign_ticket", {"ticket_id": "KITE-142", "assignee": n}) for n in ("sam", "lena")]
    first, second = proposer.turn(*calls)
    approve(first, sam)
    assert fresh(second).card.title == "Assign: sam → lena"
    with pytest.raises(Conflict, match="not as you saw it"):
        approve(second, sam)
