"""The reports, against figures worked by hand and against the views."""

import csv
import io
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from approvals.metrics.figures import Spread
from approvals.metrics.selection import Selection
from approvals.models import AuditEvent, Mandate, User
from kitebase.demo import history, past_tickets, sample
from kitebase.desk import corrections, fields, folders, merges, targets, tickets
from kitebase.desk.models import WEEKDAYS, Message, Practice, Ticket
from kitebase.models import Token
from kitebase.reports.figures import measure
from tests.support.gate import Proposer, approve
from tests.support.sizes import sized

HOUR = 3_600
CUSTOMER, REPLY = Message.Kind.CUSTOMER, Message.Kind.REPLY


@pytest.fixture
def clock(desk, settings, time_machine):
    """Berlin, 9 to 17 on weekdays, with 4 hours to reply. Its clocks go forward on 29 March."""
    settings.TIME_ZONE = "Europe/Berlin"
    Ticket.objects.all().delete()
    hours = {day: [[540, 1020]] for day in WEEKDAYS[:5]}
    Practice(pk=1, hours=hours, target=timedelta(hours=4), closed_days=["2026-03-31"]).save()

    def move_to(text):
        local = datetime.fromisoformat(f"2026-{text}").replace(tzinfo=ZoneInfo("Europe/Berlin"))
        time_machine.move_to(local.astimezone(UTC), tick=False)

    move_to("03-27 10:00")
    return move_to


def ask(topic="", **more):
    email = f"customer{Ticket.objects.count()}@a.example"
    ticket = tickets.open_ticket(subject="Help", body="Please.", customer_email=email, **more)
    Ticket.objects.filter(pk=ticket.pk).update(topic=topic)
    return Ticket.objects.get(pk=ticket.pk)


def report(days=7, **more):
    return measure(Selection(days=days, **more), Practice.current())


def test_a_week_across_a_clock_change_has_the_figures_worked_by_hand(clock, sam, lena, smtp, queue):
    clock("03-25 23:30")  # Wednesday, the last day of the period before.
    early = ask("Bugs")
    clock("03-26 09:30")
    tickets.add_message(early, REPLY, "Mended.", by=lena)  # 30 minutes.
    clock("03-27 16:00")  # Friday.
    drafted, slow = ask("Billing"), ask("Billing")
    run = Proposer(drafted, sam)
    Mandate.objects.filter(pk=run.mandate.pk).update(cost_micros=120_000)
    clock("03-28 15:00")
    approve(run.reply(), sam)
    clock("03-30 00:30")  # Monday, though in UTC and by winter time it is still Sunday.
    unanswered = ask("Bugs", assignee=lena)  # Due at 13:00.
    clock("03-30 10:00")
    queue.work()  # The draft leaves only now: 1 hour on Friday, and 1 today.
    clock("03-30 11:00")
    fields.set_status(drafted, Ticket.Status.SOLVED, by=sam)  # 3 hours.
    clock("04-01 10:00")  # After Tuesday's holiday: 1 + 8 + 1 hours. It was due on Monday.
    tickets.add_message(slow, REPLY, "Sorry.", by=lena)
    fields.set_status(slow, Ticket.Status.CLOSED, by=lena)
    ask()

    week = report()
    assert (week.since, week.opened, week.solved) == (date(2026, 3, 26), 4, 2)
    assert (week.needs_reply, week.overdue) == (2, 1)
    assert week.first_reply_seconds == Spread(2 * HOUR, 10 * HOUR)
    assert week.solve_seconds == Spread(3 * HOUR, 10 * HOUR)
    assert (week.targets_met, week.targets_missed, week.target_share) == (2, 2, 0.5)
    assert (week.replies, week.from_draft, week.usd_per_ticket) == (3, 1, 0.03)
    assert (week.previous.opened, week.previous.replies, week.previous.needs_reply) == (1, 0, None)
    assert [day.opened for day in week.daily.values()] == [0, 2, 0, 0, 1, 0, 1]
    assert [day.replies for day in week.daily.values()] == [1, 0, 0, 0, 1, 0, 1]
    assert [day.targets_missed for day in week.daily.values()] == [0, 0, 0, 0, 2, 0, 0]
    by_topic = {name: (t.opened, t.target_share, t.usd) for name, t in week.topics.items()}
    assert by_topic == {"Billing": (2, 0.5, 0.12), "Bugs": (1, 0.5, 0), "": (1, None, 0)}
    by_person = {name: (p.solved, p.replies, p.targets_missed) for name, p in week.people.items()}
    assert by_person == {"lena": (1, 2, 2), "sam": (1, 1, 0), "": (0, 0, 0)}
    assert week.people["sam"].draft_share == 1

    clock("04-02 10:00")
    tickets.add_message(unanswered, REPLY, "At last.", by=lena)
    assert report(until=week.until).daily[date(2026, 3, 30)].targets_missed == 2


def test_only_a_reply_that_left_counts(clock, sam, smtp, queue):
    smtp.answers.append("550 No such person")
    approve(Proposer(ask(), sam).reply(), sam)
    queue.work()
    approve(Proposer(ask(), sam).reply(), sam)
    tickets.add_message(ask(), REPLY, "Bounced.", by=sam, bounced=True)
    tickets.add_message(ask(), REPLY, "Failed elsewhere.", imported_delivery="failed")
    tickets.add_message(ask(), Message.Kind.NOTE, "A note.", by=sam)
    own_mail = tickets.add_message(ask(), REPLY, "From my phone.", by=sam, unconfirmed=True)
    assert (report().replies, report().first_reply_seconds) == (0, Spread(None, None))
    corrections.confirm(own_mail, by=sam)
    tickets.add_message(ask(), REPLY, "Sent elsewhere.", imported_delivery="sent")
    sent = [each for each in Message.objects.all() if each.delivery == "sent"]
    assert report().replies == report().first_replies == len(sent) == 2


def test_a_reply_that_waited_out_two_periods_counts_on_the_day_it_left(clock, sam, smtp, queue):
    approve(Proposer(ask(), sam).reply(), sam)
    clock("03-30 10:00")
    queue.work()
    assert report(days=1).first_reply_seconds.median == 8 * HOUR


def test_spam_machines_and_merges_distort_nothing(clock, sam):
    kept, twin, spam, _ = ask(), ask(), ask(), ask(automatic=True)
    for ticket in (kept, twin, spam):
        Mandate.objects.filter(pk=Proposer(ticket, sam).mandate.pk).update(cost_micros=10_000)
    corrections.set_spam(spam, True, by=sam)
    merges.merge(twin, kept, by=sam)
    clock("03-27 15:00")
    now = report()
    assert (now.opened, now.needs_reply, now.targets_missed, now.usd_per_ticket) == (1, 1, 1, 0.02)


def test_thanks_that_needed_no_reply_are_no_miss(clock, sam):
    tickets.add_message(ticket := ask(), REPLY, "Done.", by=sam)
    tickets.add_message(ticket, CUSTOMER, "Thanks!")
    fields.set_needs_reply(ticket, False, by=sam)
    clock("04-01 10:00")
    tickets.add_message(ticket, CUSTOMER, "One more thing.")
    tickets.add_message(ticket, REPLY, "Done too.", by=sam)
    assert (report().first_replies, report().targets_met, report().targets_missed) == (1, 2, 0)


def test_an_imported_ticket_with_no_date_of_solving_is_only_opened(clock):
    ask(status=Ticket.Status.SOLVED)
    assert (report().opened, report().solved, report().needs_reply) == (1, 0, 0)


@pytest.mark.parametrize("hours_on", sized([0, 58, 113], short=[58]))
def test_the_demos_report_agrees_with_its_views_and_its_parts(
    queue, client, time_machine, hours_on
):
    time_machine.move_to(datetime(2026, 6, 2, 4, tzinfo=UTC) + timedelta(hours=hours_on))
    sample.load()
    priya = User.objects.get(username="priya")
    past_tickets.load(history.load())
    corrections.set_spam(ask(), True, by=priya)
    ask(at=timezone.now() - timedelta(days=400))
    now, practice = report(days=28), Practice.current()
    waiting = folders.tickets_in(folders.Folder.NEEDS_REPLY, priya)
    dues = [targets.due(practice, ticket.waiting_since) for ticket in waiting]
    assert now.needs_reply == len(waiting) == folders.counts(priya)["needs_reply"] == 7
    assert now.overdue == sum(due.is_missed for due in dues) > 1
    assert any(due.is_near for due in dues)
    everything = folders.tickets_in(folders.Folder.ALL, priya)
    assert now.opened == everything.filter(created_at__date__gte=now.since).count() > 40
    assert now.solved == everything.filter(solved_at__date__gte=now.since).count()
    for figure in ("opened", "solved", "replies", "from_draft", "targets_met", "targets_missed"):
        for part in (now.daily, now.topics, now.people):
            assert sum(getattr(row, figure) for row in part.values()) == getattr(now, figure) > 0
    client.force_login(priya)
    longest = [ticket for ticket, _ in client.get("/reports/").context["longest"]]
    assert longest == sorted(waiting, key=lambda ticket: ticket.waiting_since)[:5]


def test_the_queries_do_not_grow_and_load_no_ones_words(desk):
    with CaptureQueriesContext(connection) as few:
        report()
    past_tickets.load(history.load())
    with CaptureQueriesContext(connection) as many:
        report(days=366)
    assert len(many) == len(few) == 7
    assert not any('"body"' in query["sql"] for query in many)


def test_the_api_the_page_and_the_sheet_give_the_same_figures(clock, priya, client):
    ticket = ask("=1+1<b>")
    clock("03-27 11:30")
    tickets.add_message(ticket, REPLY, "Done.", by=priya)
    headers = {"Authorization": f"Bearer {Token.issue(priya)}"}
    answer = client.get("/api/v1/reports?days=3", headers=headers).json()
    assert (answer["opened"], answer["solved"], answer["needs_reply"]) == (1, 0, 0)
    assert answer["first_reply_seconds"] == {"median": 5_400, "p95": 5_400}
    assert client.get("/api/v1/reports?days=0", headers=headers).status_code == 422
    client.force_login(priya)
    page = client.get("/reports/?days=3").text
    assert "first reply within <b>1 h 30 min</b>" in page
    assert "=1+1&lt;b&gt;" in page
    assert client.get("/reports/?days=367").status_code == 400
    text = client.get("/reports/download/?days=3").content.decode("utf-8-sig")
    rows = {(row["group"], row["name"]): row for row in csv.DictReader(io.StringIO(text))}
    for name in [
        ("period", "this"),
        ("day", "2026-03-27"),
        ("topic", "'=1+1<b>"),
        ("person", "priya"),
    ]:
        assert rows[name]["first_reply_seconds.median"] == "5400.0"
    event = AuditEvent.objects.get(action="export.reports")
    assert (event.actor, event.detail) == (priya, "2026-03-25 to 2026-03-27")


def test_a_topic_may_be_named_items(clock, priya, client):
    ask("items")
    client.force_login(priya)
    assert "By topic" in client.get("/reports/?days=3").text
