"""Which tickets each view holds, in which order, and what its rows say."""

from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from agent.models import Run
from approvals.models import Batch, Mandate, Proposal
from kitebase.desk import corrections, fields, folders, work
from kitebase.desk.folders import Folder
from kitebase.desk.models import Mention, Message, Practice, Ticket
from kitebase.models import Token
from tests.support.gate import Proposer, approve, deny


def numbered(number):
    return Ticket.objects.get(pk=number)


def listed(client, view):
    return [row.ticket.pk for row in client.get(f"/tickets/?view={view}").context["rows"]]


def said_of(client, ticket, view="needs_reply"):
    [row] = [r for r in client.get(f"/tickets/?view={view}").context["rows"] if r.ticket == ticket]
    return [tag.words for tag in row.tags]


@pytest.fixture(autouse=True)
def all_alike(desk):
    Ticket.objects.update(priority="normal")


def test_each_view_holds_its_own_and_the_counts_and_the_api_agree(client, sam):
    fields.set_priority(numbered(143), "urgent", by=sam)
    corrections.set_spam(numbered(140), True, by=sam)
    expected = {
        "needs_reply": [143, 139, 138, 141, 142],
        "mine": [138, 137],
        "unassigned": [143],
        "waiting": [137],
        "spam": [140],
    }
    bearer = {"Authorization": f"Bearer {Token.issue(sam)}"}
    for view, numbers in expected.items():
        api = client.get(f"/api/v1/tickets?view={view}&limit=3", headers=bearer).json()
        assert listed(client, view) == numbers
        assert [each["key"] for each in api["items"]] == [f"KITE-{n}" for n in numbers[:3]]
        assert api["count"] == folders.counts(sam)[view] == len(numbers)
    assert sorted(listed(client, "all")) == [136, 137, 138, 139, 141, 142, 143]


def test_to_review_has_a_row_for_each_ticket_urgent_first_and_one_for_a_card_with_none(client, sam):
    for number in (143, 142, 139, 142):
        Proposer(numbered(number), sam).reply()
    fields.set_priority(numbered(143), "urgent", by=sam)
    orphan = Proposer(numbered(141), sam).assign()
    Mandate.objects.filter(pk=orphan.mandate_id).update(subject="KITE-9")

    rows = client.get("/review/").context["rows"]

    assert [row.entry.key for row in rows] == ["KITE-143", "KITE-139", "KITE-142", "KITE-9"]
    assert "Its ticket is gone" in client.get(orphan.get_absolute_url()).text


def test_a_row_says_where_its_draft_stands(client, ticket, sam, later, smtp, queue):
    assert said_of(client, ticket) == ["No draft"]
    card = Proposer(ticket, sam).reply()
    assert said_of(client, ticket) == ["Draft"]
    deny(card, sam)
    assert said_of(client, ticket) == ["Draft denied"]
    Proposer(ticket, sam).reply()
    later(timedelta(days=10))
    assert said_of(client, ticket) == ["Draft expired"]
    run = work.summarise(ticket, by=sam)
    assert said_of(client, ticket) == ["Drafting…"]
    Run.objects.filter(pk=run.pk).update(status="failed", due_at=None)
    assert said_of(client, ticket) == ["Run failed"]
    approve(Proposer(ticket, sam).reply(), sam)
    assert said_of(client, ticket) == ["Sending"]
    smtp.answers.append("550 No")
    queue.work()
    assert said_of(client, ticket) == ["Draft: failed"]


def test_rows_near_the_target_or_past_it_stand_out(client):
    Practice.objects.update_or_create(pk=1, defaults={"target": timedelta(hours=6), "hours": {}})
    due = {
        row.ticket.pk: row.due for row in client.get("/tickets/?view=needs_reply").context["rows"]
    }
    assert [(due[n].is_near, due[n].is_missed) for n in (143, 142, 141)] == [
        (False, False),
        (True, False),
        (False, True),
    ]


def test_a_colleague_who_is_named_in_a_note_has_the_ticket_in_view_until_they_open_it(
    as_, ticket, sam, lena
):
    as_(sam).post(f"/tickets/{ticket}/note/", {"note": "@Lena, see this. Not bob@priya.example"})
    hers = as_(lena)
    assert listed(hers, Folder.MENTIONS) == [ticket.pk]
    assert Mention.objects.count() == 1

    hers.get(ticket.get_absolute_url(), headers={"X-Live": "hidden"})
    assert listed(hers, Folder.MENTIONS) == [ticket.pk]
    hers.get(ticket.get_absolute_url())
    assert "Mentions" not in hers.get("/help/").text


def copies(row, count, **changes):
    """Each change is given the copy's number."""
    model = type(row)
    columns = {field.attname: getattr(row, field.attname) for field in model._meta.concrete_fields}
    made = (
        model(**columns | {"id": None} | {k: v(n) for k, v in changes.items()})
        for n in range(count)
    )
    return model.objects.bulk_create(made)


def grow(ticket, card, count):
    """Tickets for every view, of which a tenth have a card."""
    now = timezone.now()
    made = copies(
        ticket,
        count,
        spam=lambda n: n % 5 == 0,
        status=lambda n: "pending" if n % 5 == 1 else "open",
        waiting_since=lambda n: None if n % 5 == 1 else now,
        assignee_id=lambda n: card.mandate.requester_id if n % 2 else None,
    )
    Message.objects.bulk_create(Message(ticket=each, kind="customer", body="Hi") for each in made)
    mandates = copies(card.mandate, count // 10 + 1, subject=lambda n: made[n].key)
    batches = Batch.objects.bulk_create(Batch(mandate=each) for each in mandates)
    copies(
        card, len(mandates), mandate_id=lambda n: mandates[n].pk, batch_id=lambda n: batches[n].pk
    )


def test_each_view_and_the_conversation_take_as_many_queries_with_10000_tickets_as_with_10(
    client, ticket, sam, time_machine
):
    time_machine.move_to(timezone.now(), tick=False)
    fields.set_priority(ticket, "urgent", by=sam)
    card = Proposal.objects.get(pk=Proposer(ticket, sam).reply().pk)
    paths = [f"/tickets/?view={view}" for view in Folder.values]
    paths += ["/review/", "/review/?show=all", "/tickets/?q=SSO", "/tickets/list/?view=needs_reply"]
    paths += [card.get_absolute_url(), "/tickets/KITE-139/"]

    def queries(path):
        client.get(path)
        with CaptureQueriesContext(connection) as captured:
            assert client.get(path).status_code == 200
        return len(captured)

    grow(ticket, card, 10)
    few = {path: queries(path) for path in paths}
    grow(ticket, card, 9_990)
    assert {path: queries(path) for path in paths} == few
