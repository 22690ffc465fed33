"""Puts the demo into a state in which every form is on offer. `kitebase shell` calls this."""

import json

from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.utils import timezone

from agent.models import Run, ServerTool
from approvals.autonomy import incidents
from approvals.gate import mandates, policy_changes
from approvals.models import Proposal, SpotCheck, Tally, User
from approvals.policy.terms import Mode
from kitebase.accounts import passwords, sso
from kitebase.desk import tickets
from kitebase.desk.imports import uploads
from kitebase.desk.mail import connecting, inbound
from kitebase.desk.mail.addresses import own_address
from kitebase.desk.models import Connection, Mail, PlaybookVersion, Rehearsal, Ticket
from kitebase.desk.scopes import scope_for
from kitebase.models import Identity, Token
from tests.support.desk import eventually
from tests.support.gate import Proposer, approve, deny, repeat
from tests.support.mcp import CLASSIFIED
from tests.support.rehearsals import begin, plan_for

TICKETS = b"subject,email,body\nOld,old@kestrel.example,Hello"
FIRST_PLAYBOOK = "# Who we are\n\nKestrel.\n"


def arrange(issuer):
    """Prints the ids that the walk's addresses need."""
    admin = User.objects.get(username="admin")
    admin.takes_tickets = True
    admin.set_password("So that single sign-on can be unlinked.")
    admin.save()
    eventually(ServerTool.objects.exists)
    policy_changes.apply(f"format = 1\n{CLASSIFIED}", by=None, reason="For the walk.")
    Tally.objects.all().delete()
    SpotCheck.objects.all().delete()

    def ticket():
        return tickets.open_ticket(subject="Help", body="Help.", customer_email="k@kestrel.example")

    def reply(**columns):
        card = Proposer(ticket(), admin).reply()
        Proposal.objects.filter(pk=card.pk).update(**columns)
        return card.pk

    def run(mandate=None, **columns):
        mandate = mandate or mandates.grant(
            scope_for(ticket(), []), by=admin, request="Look.", mode=Mode.ASK
        )
        made = Run.objects.create(mandate=mandate, model="offline", tools=[], **columns)
        made.turns.create(role="user", content=[{"type": "text", "text": "Request: Look."}])
        return made.pk

    def upload():
        return uploads.receive("tickets", [SimpleUploadedFile("t.csv", TICKETS)], by=admin).pk

    done = approve(Proposer(ticket(), admin).assign("admin"), admin, 5_000)
    repeat(done, 300)
    other = approve(Proposer(ticket(), admin).assign("lena"), admin)
    SpotCheck.objects.create(proposal=done)
    suspending = incidents.report(other, by=admin, description="Wrong.")
    suspending.rule = "an-old-rule"
    suspending.save()
    Proposer(ticket(), admin).assign("lena")
    run(Proposer(ticket(), admin).reply().mandate, status="waiting")
    Token.issue(admin, "old")
    for subject in (b"One", b"Two"):
        inbound.receive(b"From: \nSubject: %s\n\nNo sender." % subject, Mail.Road.WEBHOOK)
    form = b"From: form@kestrel.example\nReply-To: %s@oak.example\n\nHello."
    named = [inbound.receive(form % who, Mail.Road.IMPORT)[0] for who in (b"ann", b"ben")]
    failed = {"status": "failed", "finished_at": timezone.now()}
    newcomer = User.objects.create_user("ida", "ida@kestrel.example")
    PlaybookVersion.objects.filter(number=1).update(text=FIRST_PLAYBOOK)
    deny(Proposer(corrected := ticket(), admin).reply(), admin)
    login = {"client_id": "desk", "client_secret": "secret"}
    sso.set_up(by=admin, name="Corp", issuer=issuer, **login)
    for user in User.objects.filter(username__in=["admin", "sam"]):
        Identity.objects.create(user=user, issuer=issuer, subject=user.username, label=user.email)
    connecting.draft(by=admin, provider="google", address=own_address(), **login)
    Connection.objects.update(mails=3)
    with transaction.atomic():
        capped = begin(plan_for(Ticket.objects.get(pk=136), model="offline"))
        Rehearsal.objects.filter(pk=capped.pk).update(ending="capped")
        capped.takes.update(outcome="skipped")
    ids = {
        "capped": capped.pk,
        "issuer": issuer,
        "corrected": corrected.pk,
        "named": named[0].message.ticket_id,
        "card": reply(),
        "handed": reply(),
        "held": approve(Proposer(ticket(), admin).reply(), admin, hold_seconds=3_600).pk,
        "unknown": reply(status="unknown"),
        "notice": reply(status="stale"),
        "unsent": reply(**failed),
        "done": other.pk,
        "finished": run(status="done"),
        "failed": run(**failed, problem="It failed."),
        "also_failed": run(**failed, problem="It failed.", failing_since=timezone.now()),
        "waiting": run(status="waiting"),
        "limited": run(status="waiting", limit=Run.Limit.values[0], limited_at=timezone.now()),
        "upload": upload(),
        "unwanted": upload(),
        "sam": User.objects.get(username="sam").pk,
        "link": passwords.link_for(newcomer).partition("/accounts/")[2],
    }
    print(json.dumps(ids))
