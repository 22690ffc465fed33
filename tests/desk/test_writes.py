from kitebase.desk import tickets
from kitebase.desk.models import Message
from tests.support.gate import approve, edit, fresh, reply


def status(value):
    return "set_status", {"ticket_id": "KITE-142", "status": value}


def note(text):
    return "add_note", {"ticket_id": "KITE-142", "note": text}


def test_a_note_a_reply_and_a_status_go_through_in_one_turn(proposer, sam, ticket, queue, smtp):
    words = "She should try again in the morning."
    for card in proposer.turn(note(f"Told Dana: {words}"), reply(words), status("Pending")):
        approve(card, sam)
    queue.work()
    assert [(m.kind, m.by_agent) for m in ticket.conversation()[2:]] == [
        ("note", True),
        ("reply", True),
    ]
    assert (smtp.texts, fresh(ticket).status) == ([words], "pending")


def test_a_reviewers_words_in_the_agents_note_are_private(proposer, sam):
    secret = "Their contract ends in March anyway."
    edit(proposer.turn(note("Seen."))[0], sam, note=secret)
    assert proposer.reply(secret).cause == "check"


def test_a_ticket_is_not_solved_over_a_message_that_the_run_never_read(proposer, ticket):
    [card] = proposer.turn(status("solved"))
    tickets.add_message(ticket, Message.Kind.CUSTOMER, "It is worse now.")
    assert fresh(card).status == "stale"
