"""Known decisions on a frozen clock. Each expected figure was worked out by hand from `played`."""

import csv
import html
import io
import re
from dataclasses import asdict
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from agent import budgets
from agent.responses import Usage
from approvals.autonomy import incidents
from approvals.gate import decisions
from approvals.gate.locks import locked
from approvals.gate.sweep import sweep
from approvals.metrics.figures import Backlog, Runs, Spread, measure
from approvals.metrics.selection import Selection
from approvals.plumbing.spreadsheets import csv_line
from kitebase.desk import tickets, work
from kitebase.desk.models import Message
from kitebase.models import Token
from tests.support.gate import Proposer, approve, deny, edit

BERLIN = ZoneInfo("Europe/Berlin")
SATURDAY, SUNDAY, MONDAY = (date(2026, 10, day) for day in (24, 25, 26))
"""Berlin's clocks go back on that Sunday, which has 25 hours."""

POLICY = """
expires_after = "4h"
budget.cards = 50
prices.test = {input = 2, output = 10}
[[rule]]
name = "=notes"
tool = "add_note"
verdict = "run"
"""


@pytest.fixture
def played(settings, time_machine, ticket, sam, priya, policy, queue, smtp):
    settings.TIME_ZONE = "Europe/Berlin"

    def at(day, hour, minute=0, second=0):
        moment = datetime(2026, 10, day, hour, minute, second, tzinfo=BERLIN)
        time_machine.move_to(moment.timestamp(), tick=False)

    def run(tokens_in, tokens_out):
        agent = Proposer(ticket, sam)
        usage = Usage(input_tokens=tokens_in, output_tokens=tokens_out)
        with locked(agent.mandate.pk) as mandate:
            budgets.charge(mandate, "test", usage)
        return agent

    def answer(service, card, by, *, after, **more):
        time_machine.shift(after)
        service(card, by=by, digest=card.digest, **more)

    at(22, 9)
    policy(POLICY)
    Message.objects.filter(ticket=ticket, kind="customer").delete()

    at(23, 23, 59)
    answer(decisions.deny, run(100, 0).assign(), sam, after=59, reason="No.", read_ms=7_000)

    at(24, 0)
    first = run(1_000, 100)
    answer(decisions.approve, first.assign(), sam, after=10, read_ms=1_999)
    answer(decisions.approve, first.assign("lena"), sam, after=20, read_ms=2_000)
    answer(decisions.approve_in_batch, first.assign("priya"), priya, after=30)
    first.assign("nobody")
    first.read("KITE-140")
    first.call("no_such_tool")
    notes = [first.call("add_note", ticket_id="KITE-142", note=f"Note {n}") for n in range(4)]
    incidents.report(notes[0], by=sam, description="It was wrong.")
    at(25, 0, 30)
    first.call("set_status", ticket_id="KITE-142", status="solved")

    at(25, 1)
    tickets.add_message(ticket, Message.Kind.CUSTOMER, "Any news?")
    at(25, 1, 30)
    tickets.add_message(ticket, Message.Kind.CUSTOMER, "Hello?")
    second = run(3_000, 300)
    draft = second.reply("We are on it.")
    at(25, 3, 30)
    words = {"message": "We are looking."}
    answer(decisions.edit, draft, priya, after=0, arguments=words, read_ms=30_000)
    queue.work()

    at(25, 23, 59, 19)
    reason = "Not what was asked. She wanted Lena."
    answer(decisions.deny, second.assign(), sam, after=40, reason=reason, read_ms=5_000)
    second.reply("Something else.")
    at(26, 4)
    sweep()

    at(26, 8)
    third = run(0, 0)
    deny(third.assign("lena"), priya, "Dana asked for Priya.")
    work.reply_by_hand(ticket, "By hand.", by=sam)
    queue.work()
    third.assign("sam")
    at(26, 9)


def test_every_figure_is_the_one_worked_out_by_hand(played):
    metrics = measure(Selection(days=3))
    assert (metrics.since, metrics.until) == (SATURDAY, MONDAY)
    assert metrics.decisions == {
        "approved": 3,
        "edited": 1,
        "revised": 0,
        "denied": 2,
        "expired": 1,
        "stale": 1,
    }
    assert (metrics.cards, metrics.blocked, metrics.unasked, metrics.calls) == (8, 3, 4, 15)
    assert metrics.rates == {
        "approved": 3 / 8,
        "edited": 1 / 8,
        "denied": 2 / 8,
        "expired": 1 / 8,
        "stale": 1 / 8,
        "blocked": 3 / 15,
        "unasked": 4 / 15,
        "hasty": 1 / 2,
        "revised": 0,
    }
    # Waits are 0, 10, 20, 30 and 40 seconds, and from 01:30 to 03:30: three hours, that night.
    assert metrics.wait_seconds == Spread(20, 3 * 3_600)
    assert metrics.reading_seconds == Spread(2, 30)
    assert metrics.reply_seconds == Spread(3.5 * 3_600, 3.5 * 3_600)
    assert (metrics.hasty, metrics.timed_approvals, metrics.batched) == (1, 2, 1)
    assert (metrics.incidents, metrics.incidents_per_thousand) == (1, 250)
    assert metrics.runs == Runs(3, 8 / 3, 4_400 / 3, 0.012 / 3)
    assert metrics.backlog == Backlog(1, datetime(2026, 10, 26, 8, tzinfo=BERLIN))
    assert metrics.reasons == {
        "denied": {"In the reviewer's own words": 1, "Not what was asked": 1},
        "blocked": {"Outside the run's scope": 2, "No such tool": 1},
    }

    before = metrics.previous
    assert (before.since, before.until) == (date(2026, 10, 21), date(2026, 10, 23))
    assert (before.cards, before.rates["denied"], before.wait_seconds.median) == (1, 1, 59)
    assert before.runs == Runs(1, 1, 100, 0.0002)

    def cards(groups):
        return {key: figures.cards for key, figures in groups.items()}

    assert cards(metrics.daily) == {SATURDAY: 3, SUNDAY: 3, MONDAY: 2}
    assert cards(metrics.reviewers) == {"priya": 3, "sam": 3}
    assert cards(metrics.tools) == {
        "assign_ticket": 5,
        "reply_to_customer": 2,
        "set_status": 1,
        "add_note": 0,
        "get_ticket": 0,
    }
    assert {rule: figures.unasked for rule, figures in metrics.rules.items()} == {"=notes": 4}
    assert metrics.reviewers["sam"].wait_seconds == Spread(20, 40)

    sunday = measure(Selection(days=1, until=SUNDAY))
    assert (sunday.cards, sunday.previous.cards, sunday.runs.count) == (3, 3, 1)
    narrowed = measure(Selection(days=3, tool="assign_ticket", reviewer="priya"))
    assert (narrowed.decisions["approved"], narrowed.cards, narrowed.runs.count) == (1, 2, 2)
    assert measure(Selection(days=3, rule="=notes")).calls == 4


def test_each_figure_leads_to_the_proposals_that_it_counts(played, client, priya):
    client.force_login(priya)
    page = client.get("/metrics/?days=3").text
    links = re.findall(r'href="(/metrics/calls/[^"]+)">(.*?)</a>', page)
    listed = {}
    for url, label in links:
        url, label = html.unescape(url), re.sub("<[^>]+>", "", label)
        rows = client.get(url).context["page"].paginator.count
        listed[url.rpartition("=")[2], label] = rows
        # A count stands alone, before its rate, or at the end of its label.
        if count := re.fullmatch(r"(\d+)( \d+%)?|[^%\d]+ (\d+)|.* (\d+) of \d+ · .*", label):
            assert rows == int(count[1] or count[3] or count[4]), url
    assert len(listed) > 40
    assert listed["hasty", "Approved in under 2 s 50%"] == 1
    assert listed["incidents", "Incidents per thousand 250.0"] == 1


def test_the_api_and_the_download_give_the_same_figures(played, client, priya):
    bearer = {"Authorization": f"Bearer {Token.issue(priya)}"}
    given = client.get("/api/v1/metrics?days=3&reviewer=sam", headers=bearer).json()
    expected = asdict(measure(Selection(days=3, reviewer="sam")))
    assert given.keys() == expected.keys()
    assert all(given[key] == expected[key] for key in ("decisions", "rates", "runs", "tools"))
    assert given["daily"]["2026-10-25"]["cards"] == 1

    client.force_login(priya)
    text = client.get("/metrics/download/?days=3").content.decode("utf-8-sig")
    rows = {(row["group"], row["name"]): row for row in csv.DictReader(io.StringIO(text))}
    assert rows["period", "this"]["rates.approved"] == "0.375"
    assert rows["period", "previous"]["rates.hasty"] == ""
    assert rows["rule", "'=notes"]["unasked"] == "4"
    assert rows["blocked because", "No such tool"]["calls"] == "1"


@pytest.mark.parametrize("cell", ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t1", "\r1", "＝1"])
def test_no_cell_acts_as_a_formula(cell):
    assert csv_line([cell, -1.5, "a;=b"]) == f'"\'{cell}",-1.5,"a;=b"\r\n'


def test_an_empty_period_shows_no_false_zero(client, priya):
    metrics = measure(Selection())
    assert set(metrics.rates.values()) == {None}
    assert metrics.runs == Runs(0, None, None, None)
    assert metrics.wait_seconds == metrics.reading_seconds == Spread(None, None)
    assert metrics.incidents_per_thousand is None
    client.force_login(priya)
    assert not re.search(r"\b0(%| s|\.0)", client.get("/metrics/").text)


def test_a_day_with_no_decision_breaks_the_line(proposer, sam, priya, client, time_machine):
    approve(proposer.assign(), sam)
    time_machine.move_to(datetime.now(BERLIN) + timedelta(days=2))
    approve(proposer.assign("lena"), sam)
    client.force_login(priya)
    # The median, the p95 and the share unchanged, each in two strokes.
    assert client.get("/metrics/?days=7").text.count("<polyline") == 6


@pytest.mark.parametrize("path", ["/metrics/", "/metrics/download/", "/metrics/calls/?figure=all"])
def test_the_pages_are_for_managers(client, sam, path):
    client.force_login(sam)
    assert client.get(path).status_code == 403


@pytest.mark.parametrize("query", ["days=0", "days=367", "until=0001-01-01", "tool=%00"])
def test_a_period_that_makes_no_sense_is_refused(client, priya, query):
    client.force_login(priya)
    assert client.get(f"/metrics/?{query}").status_code == 400


def test_an_edit_is_credited_to_its_writer_and_not_to_the_last_approver(
    policy, proposer, sam, priya
):
    policy('[[rule]]\nname = "two"\ntool = "assign_ticket"\nverdict = "ask"\napprovals = 2')
    approve(edit(proposer.assign(), sam, assignee="lena"), priya)
    reviewers = measure(Selection()).reviewers
    assert {name: row.decisions["edited"] for name, row in reviewers.items()} == {"sam": 1}


def test_a_download_says_that_it_is_filtered(client, priya):
    client.force_login(priya)
    answer = client.get("/metrics/download/?tool=add_note")
    assert "-filtered.csv" in answer["Content-Disposition"]
    assert answer.text.splitlines()[1].startswith('"filtered by tool","add_note",')
