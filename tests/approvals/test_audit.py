from approvals import audit
from approvals.models import AuditEvent
from tests.support.gate import deny, edit


def test_every_step_is_an_event(proposer, sam, queue, smtp):
    card = edit(proposer.reply(), sam, message="Mine.")
    queue.work()
    assert list(card.events.order_by("pk").values_list("action", "actor", "verdict")) == [
        ("proposal.made", None, "ask"),
        ("decision.edit", sam.pk, ""),
        ("proposal.reassessed", None, "ask"),
        ("proposal.approved", sam.pk, ""),
        ("effect.attempted", None, ""),
        ("proposal.done", None, ""),
    ]


def test_events_hold_no_words_but_vouch_for_them(proposer, sam, queue, smtp):
    proposer.call("marmalade", marmalade="marmalade")
    deny(proposer.reply("Marmalade one."), sam, "Marmalade two.")
    card = edit(proposer.reply("Marmalade three."), sam, message="Marmalade four.")
    queue.work()
    assert "marmalade" not in str(list(AuditEvent.objects.values())).lower()

    def broken():
        events = AuditEvent.objects.exclude(digest="")
        salt = proposer.mandate.salt
        return [e.action for e in events if audit.digest(salt, audit.words_of(e)) != e.digest]

    assert broken() == []
    card.decisions.update(arguments={"message": "Something else."})
    assert broken() == ["decision.edit"]
