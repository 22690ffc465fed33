"""`/prometheus` and the alert rules, with the real Prometheus and promtool."""

import math
import re
import shutil
import subprocess
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

import httpx2
import pytest
import yaml
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from agent.models import DailySpend, Run
from agent.responses import CLAUDE
from approvals.gate import stop_switch
from approvals.gate.outages import report_failing
from approvals.models import Mandate, Proposal
from kitebase.desk import work
from kitebase.desk.models import Practice, Ticket
from kitebase.models import Token
from kitebase.setup import probes
from tests.support import rehearsals
from tests.support.desk import eventually
from tests.support.docs import DOCS, examples
from tests.support.gate import Proposer, approve
from tests.support.outside_agent import OutsideAgent
from tests.support.ports import free_port
from tests.support.site import serving
from tests.support.smtp import HANG_UP

RULES = DOCS.parent / "deploy" / "alerts.yml"


@pytest.fixture
def exposition(client, priya):
    headers = {"Authorization": f"Bearer {Token.issue(priya)}"}
    return lambda: client.get("/prometheus", headers=headers).text


def figures(text):
    """Those that are not zero, each under its name and its label's value."""
    return {
        " ".join([sample.name.removeprefix("kitebase_"), *sample.labels.values()]): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
        if sample.value
    }


def test_each_figure_follows_the_desk(exposition, ticket, sam, queue, smtp, settings, time_machine):
    time_machine.move_to(timezone.now(), tick=False)
    Ticket.objects.update(waiting_since=None)
    assert figures(exposition()) == {"daily_budget_usd": 50, "sweep_age_seconds": math.inf}

    smtp.answers = [HANG_UP]
    approve(Proposer(ticket, sam).reply(), sam)
    queue.work()
    approve(Proposer(Ticket.objects.get(pk=140), sam).reply(), sam)
    other = Proposer(Ticket.objects.get(pk=141), sam)
    other.call("triage_ticket", ticket_id=other.key, priority="high")
    other.reply()
    other = Proposer(ticket, sam)
    other.call("no such tool as dana@northwind.example")
    work.summarise(ticket, by=sam)
    DailySpend.objects.create(day=timezone.now().date() + timedelta(days=-3), micros=1_500_000)
    DailySpend.objects.create(day=(timezone.now() + timedelta(minutes=1)).date(), micros=250_000)
    for pk, hours, spam in (140, 1, False), (141, 3, False), (142, 9, True):
        since = timezone.now() - timedelta(hours=hours)
        Ticket.objects.filter(pk=pk).update(waiting_since=since, spam=spam)
    practice = Practice.current()
    practice.hours, practice.target = {}, timedelta(hours=2)
    practice.save()
    settings.AGENT_MODEL = "claude"
    report_failing(CLAUDE, "It is overloaded.")
    stop_switch.stop("add_note", by=sam)
    probes.sweep()
    time_machine.shift(60)

    assert figures(exposition()) == {
        "cards_waiting": 1,
        "oldest_card_age_seconds": 60,
        "customers_waiting": 2,
        "oldest_customer_wait_seconds": 3 * 3_600 + 60,
        "customers_overdue": 1,
        "runs running": 1,
        **{f"effects {status}": 1 for status in ("pending", "approved", "unknown")},
        "oldest_effect_age_seconds": 60,
        "unknown_outcomes": 1,
        "spend_usd_total": 1.75,
        "spend_today_usd": 0.25,
        "daily_budget_usd": 50,
        "sweep_age_seconds": 60,
        **{f"outage {service}": 1 for service in ("model", "sending")},
        **{f"outage_age_seconds {service}": 60 for service in ("model", "sending")},
        "tools_stopped": 1,
    }
    assert "northwind" not in exposition().lower()


def test_a_rehearsal_counts_only_in_its_own_spend(exposition, queue, time_machine):
    time_machine.move_to(timezone.now(), tick=False)
    plan = rehearsals.plan_for(Ticket.objects.get(pk=136))
    before = figures(exposition())
    rehearsals.work(rehearsals.begin(plan), queue)
    assert Proposal.objects.filter(status="rehearsed").update(status="blocked")
    Mandate.objects.update(cost_micros=20_000)
    assert figures(exposition()) == before | {"rehearsal_spend_usd_total": 0.02}


def test_promtool_passes_the_rules_and_the_figures_that_they_name(program, exposition):
    def promtool(*arguments, given=""):
        command = [program("promtool"), *arguments]
        done = subprocess.run(command, input=given, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr

    tests = Path(__file__).with_name("alerts.yml")
    promtool("test", "rules", tests)
    promtool("check", "metrics", given=(text := exposition()))
    for name in re.findall(r"alert: (\w+)", RULES.read_text()):
        assert f'alertname="{name}"' in tests.read_text()
    names = set(re.findall(r"^kitebase_(\w+)", text, re.M))
    assert set(re.findall(r"kitebase_(\w+)", RULES.read_text())) <= names
    assert names <= set(re.findall(r"`(\w+)", (DOCS / "monitoring.md").read_text()))


@pytest.mark.only_on("sqlite")
def test_prometheus_scrapes_it_as_the_manual_says_and_raises_an_alert(program, priya, tmp_path):
    shutil.copy(RULES, tmp_path)
    (tmp_path / "kitebase.token").write_text(f"{Token.issue(priya)}\n")
    address = f"127.0.0.1:{free_port()}"
    command = [program("prometheus"), "--config.file=prometheus.yml", "--storage.tsdb.path=data"]
    command += [f"--web.listen-address={address}"]

    def alerts():
        with suppress(httpx2.HTTPError):
            found = httpx2.get(f"http://{address}/api/v1/alerts", trust_env=False)
            pending = found.raise_for_status().json()["data"]["alerts"]
            return [each["labels"]["alertname"] for each in pending]
        return []

    with serving() as host:
        config = yaml.safe_load(examples("monitoring.md", "yaml").replace("127.0.0.1:8000", host))
        config["global"] = {"scrape_interval": "2s", "evaluation_interval": "200ms"}
        (tmp_path / "prometheus.yml").write_text(yaml.safe_dump(config))
        with subprocess.Popen(command, cwd=tmp_path) as prometheus:
            try:
                # No worker is running.
                eventually(lambda: "KitebaseNotSweeping" in alerts())
            finally:
                prometheus.kill()


def test_an_outside_agent_that_only_reads_hides_no_failed_run(exposition, ticket, sam):
    work.summarise(ticket, by=sam)
    Run.objects.update(status="failed", failing_since=timezone.now(), due_at=None)
    agent = OutsideAgent(sam)
    agent.begin()
    assert figures(exposition()).get("failed_runs") == 1
    agent.reply()
    assert "failed_runs" not in figures(exposition())
