from datetime import UTC, datetime
from html import unescape

import pytest
from django.contrib import admin as django_admin
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from agent.models import Run
from approvals.audit import writer
from approvals.gate import decisions, review_queue
from approvals.models import AuditEvent, Decision, Mandate, Proposal, User
from approvals.plumbing.errors import NoAuthority
from kitebase.demo import sample
from kitebase.desk import tickets
from kitebase.desk.models import Ticket
from kitebase.models import Token
from tests.support.gate import Proposer, approve


def url(model, page, *args):
    return reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_{page}", args=args)


@pytest.fixture
def client(client, admin, queue):
    sample.start_stories()
    queue.work()
    approve(Proposal.objects.filter(status="pending").earliest("pk"), admin)
    client.force_login(admin)
    return client


def test_every_list_opens_and_can_be_searched(client):
    for model in django_admin.site._registry:
        assert client.get(url(model, "changelist"), {"q": "KITE-142"}).status_code == 200


@pytest.mark.parametrize("model", [Run, Mandate, Proposal, Decision, AuditEvent, Ticket])
def test_the_record_can_be_read_but_not_touched(client, model):
    row = model.objects.order_by("pk")[2 if model is Proposal else 0]
    assert client.get(url(model, "change", row.pk)).status_code == 200
    for address in [url(model, "add"), url(model, "change", row.pk), url(model, "delete", row.pk)]:
        assert client.post(address, {"post": "yes"}).status_code == 403


def test_only_admins_come_in(client, priya):
    client.force_login(priya)
    assert client.get(url(Proposal, "changelist")).status_code == 302


def test_an_admin_adds_a_teammate_with_a_role(client):
    password = "a long enough phrase"
    fields = {"username": "kim", "role": "manager", "password1": password, "password2": password}
    client.post(url(User, "add"), fields)
    kim = User.objects.get(username="kim")
    assert (kim.is_manager, kim.is_staff, kim.check_password(password)) == (True, False, True)


@pytest.mark.parametrize("model", [AuditEvent, Proposal, Decision, Mandate, Run, Ticket])
def test_no_list_counts_or_scans_its_table(client, model):
    with CaptureQueriesContext(connection) as queries:
        assert client.get(url(model, "changelist")).status_code == 200
    ours = [q["sql"] for q in queries if f'FROM "{model._meta.db_table}"' in q["sql"]]
    assert not [
        sql
        for sql in ours
        if "DISTINCT" in sql or ("COUNT(*)" in sql and "WHERE" not in sql and "LIMIT" not in sql)
    ]


def test_events_are_found_by_ticket_person_action_topic_and_date(client):
    for day in [(2024, 1, 31), (2024, 3, 1), (2025, 12, 31)]:
        writer.draft("switch.stopped", None, at=datetime(*day, 23, tzinfo=UTC)).save()

    def found(**query):
        page = client.get(url(AuditEvent, "changelist"), query)
        return [event.action for event in page.context["cl"].result_list], page.text

    assert found(q="kite-142 ADMIN decision")[0] == ["decision.approve"]
    assert found(q="KITE-143 admin")[0] == found(q="nonsense")[0] == []
    assert found(topic="Stop switch")[0] == ["switch.stopped"] * 3
    assert all(f"at__year={year}" in found()[1] for year in (2024, 2025))
    actions, page = found(at__year=2024)
    assert (len(actions), "March 2024" in page, "February 2024" in page) == (2, True, False)


def test_each_kind_of_story_opens(client, admin):
    card = Decision.objects.get().proposal
    keys = {"ticket": "KITE-142", "run": card.mandate_id, "proposal": card.pk, "person": admin.pk}
    for kind, key in keys.items():
        page = client.get(reverse("admin:story", args=[kind, key])).text
        assert "as admin," in page
        assert "Assign: priya → sam" in page
    assert client.get(reverse("admin:story", args=["run", "x"])).status_code == 404


def test_an_auditor_reads_everything_and_changes_nothing(client):
    auditor = User.objects.create_user("ida", role="auditor")
    card = Proposal.objects.filter(status="pending").earliest("pk")
    client.force_login(auditor)
    lists = [url(model, "changelist") for model in django_admin.site._registry]
    for path in [*lists, "/admin/", "/metrics/", "/policy/", card.get_absolute_url(), "/runs/"]:
        assert client.get(path).status_code == 200, path

    bearer = {"Authorization": f"Bearer {Token.issue(auditor)}"}
    events = AuditEvent.objects.count()
    answer = {"action": "approve", "digest": card.digest}
    for path in [f"/review/{card.pk}/decide/", "/switch/", url(User, "change", auditor.pk)]:
        assert client.post(path, answer).status_code == 403
    assert AuditEvent.objects.count() == events
    assert client.post("/accounts/logout/").status_code == 302
    note = {"kind": "note", "body": "Hello."}
    path = "/api/v1/tickets/KITE-142"
    assert (
        client.post(f"{path}/messages", note, "application/json", headers=bearer).status_code == 403
    )
    assert client.get(path, headers=bearer).status_code == 200
    assert auditor not in User.objects.team()
    with pytest.raises(NoAuthority):
        approve(card, auditor)


def test_a_note_that_is_marked_is_in_its_tickets_story_and_found_by_its_key(client, ticket, sam):
    tickets.share_note(ticket.messages.get(kind="note"), True, by=sam)
    for key, times in ("KITE-142", 1), ("KITE-14", 0):
        story = client.get(reverse("admin:story", args=["ticket", key]))
        found = client.get(url(AuditEvent, "changelist"), {"q": key.lower()})
        said = [page.text.count("marked a note as fit to share") for page in (story, found)]
        assert said == [times, times]


def test_a_story_has_names_the_right_verb_and_every_reason(client, policy, ticket, sam, priya):
    card = Proposer(ticket, sam).reply()
    first_reason = card.verdict_reason
    policy('[[rule]]\nname = "two"\ntool = "reply_to_customer"\nverdict = "ask"\napprovals = 2')
    review_queue.hand_over(card, by=sam, to="priya")
    decisions.approve(card, by=priya, digest=card.digest, reason="Fine by me.")
    decisions.revise(card, by=sam, digest=card.digest, reason="Too curt.")
    story = unescape(client.get(reverse("admin:story", args=["proposal", card.pk])).text)
    for words in ("(to priya)", "closed as sent back", "Fine by me.", "Too curt.", first_reason):
        assert words in story
    assert "The rule “two”" in story
