from contextlib import suppress

from django.db import transaction

from approvals.audit import AuditAction, writer
from approvals.models import AuditEvent
from kitebase.models import Token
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
        return [e.action for e in events if writer.digest(salt, writer.words_of(e)) != e.digest]

    assert broken() == []
    card.decisions.update(arguments={"message": "Something else."})
    assert broken() == ["decision.edit"]


def test_what_happens_to_accounts_is_on_record(client, admin, sam):
    def since(event):
        later = AuditEvent.objects.filter(pk__gt=event.pk).order_by("pk")
        return list(later.values_list("action", "actor__username", "account__username", "detail"))

    admin.set_password("a kite needs wind")
    admin.save()
    start = AuditEvent.objects.latest("pk")
    for name, password in [("no one", "x"), ("admin", "x"), ("admin", "a kite needs wind")]:
        client.post("/accounts/login/", {"username": name, "password": password})
    changed = {"username": "sam", "email": sam.email, "role": "manager"}
    client.post(f"/admin/approvals/user/{sam.pk}/change/", changed)
    Token.issue(sam)
    token = Token.objects.get().pk
    client.post(f"/admin/kitebase/token/{token}/delete/", {"post": "yes"})
    client.get("/metrics/download/?days=1&until=2026-01-02")
    client.post("/accounts/logout/")
    assert since(start) == [
        ("account.sign_in_failed", None, "admin", ""),
        ("account.signed_in", "admin", "admin", ""),
        ("account.role_changed", "admin", "sam", "reviewer → manager"),
        ("account.deactivated", "admin", "sam", ""),
        ("token.issued", None, "sam", f"token {token}"),
        ("token.revoked", "admin", "sam", f"token {token}"),
        ("export.metrics", "admin", None, "2026-01-02 to 2026-01-02"),
        ("account.signed_out", "admin", "admin", ""),
    ]


def test_events_are_kept_or_rolled_back_with_their_own_transaction(sam):
    def record(detail):
        writer.record(AuditAction.SWITCH_STOPPED, None, by=sam, detail=detail)

    with writer.atomic():
        record("before")
        with suppress(KeyError), writer.atomic():
            record("rolled back")
            raise KeyError
        transaction.on_commit(lambda: record("on commit"))
    stops = AuditEvent.objects.filter(action=AuditAction.SWITCH_STOPPED).order_by("pk")
    assert list(stops.values_list("detail", flat=True)) == ["before", "on commit"]
