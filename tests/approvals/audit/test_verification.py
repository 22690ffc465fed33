"""Tampering, straight in the database."""

import csv
import io
import json
import threading
from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.db import IntegrityError, connection, transaction
from django.utils import timezone

from approvals import audit
from approvals.audit import anchor, seals, triggers
from approvals.audit.verification import last_verification, verify
from approvals.autonomy import incidents
from approvals.models import AuditEvent, Decision, PolicyVersion, Seal
from tests.support.gate import Proposer, approve, at_once, edit

EVENTS, SEALS = "approvals_auditevent", "approvals_seal"


def sql(statement, *parameters):
    with connection.cursor() as cursor:
        cursor.execute(statement, parameters or None)


def copy_of(row, **changes):
    row.pk = None
    for name, value in changes.items():
        setattr(row, name, value)
    row.save(force_insert=True)
    return row


@pytest.fixture
def decided(proposer, sam, queue, smtp, policy):
    """The event of an edit, in a sealed log whose triggers have been dropped."""
    policy("currency = 'EUR'")
    card = edit(proposer.reply(), sam, message="Mine.")
    queue.work()
    incidents.report(card, by=sam, description="Too short.")
    assert verify().faults == 0
    seals.seal()
    triggers.drop()
    return AuditEvent.objects.select_related("seal").get(action="decision.edit")


@pytest.mark.parametrize("table", [EVENTS, SEALS])
def test_the_database_refuses_to_change_the_log(proposer, table):
    seals.seal()
    column = {EVENTS: "detail", SEALS: "value"}[table]
    statements = [f"UPDATE {table} SET {column} = ''", f"DELETE FROM {table}"]
    if connection.vendor == "postgresql":
        statements.append(f"TRUNCATE {table}")
    call_command("migrate", verbosity=0)
    for statement in statements:
        with pytest.raises(IntegrityError, match="append-only"):
            sql(statement)


@pytest.mark.parametrize(
    "change",
    ["actor_id = NULL", "action = 'decision.deny'", "at = '2020-01-01 00:00:00'", "digest = ''"],
)
def test_a_changed_event_is_named(decided, change):
    sql(f"UPDATE {EVENTS} SET {change} WHERE id = %s", decided.pk)
    assert verify().named[0] == f"Event {decided.pk} (seal {decided.seal.pk}) was changed."


def test_a_removed_event_is_named_with_or_without_its_seal(decided):
    number = decided.seal.pk
    sql(f"DELETE FROM {EVENTS} WHERE id = %s", decided.pk)
    assert verify().named[0] == f"Event {decided.pk} (seal {number}) was removed."
    sql(f"DELETE FROM {SEALS} WHERE number = %s", number)
    assert verify().named[0].startswith(f"Seals {number} to {number} were removed")


def test_closing_the_gap_needs_the_key(decided):
    number = decided.seal.pk
    sql(f"DELETE FROM {EVENTS} WHERE id = %s", decided.pk)
    sql(f"DELETE FROM {SEALS} WHERE number = %s", number)
    sql(f"UPDATE {SEALS} SET number = number + 999 WHERE number > %s", number)
    sql(f"UPDATE {SEALS} SET number = number - 1000 WHERE number > %s", number)
    assert any(f"(seal {number}) was moved" in fault for fault in verify().named)


def test_an_event_that_was_slipped_in_is_named_though_it_has_been_sealed(decided, priya):
    forged = copy_of(decided, actor=priya, nonce=AuditEvent().nonce)
    seals.seal()
    [fault] = verify().named
    assert fault.startswith(f"Event {forged.pk} (seal ")
    assert "slipped in" in fault


def test_an_exact_copy_is_named(decided):
    first = decided.pk
    assert f"Event {copy_of(decided).pk} and event {first} are copies" in verify().named[0]


def test_a_decision_or_a_policy_with_no_event_is_named(decided, priya):
    forged = copy_of(Decision.objects.get(), by=priya)
    PolicyVersion.objects.create(number=9, source="format = 1")
    names = [fault.partition(" has no event")[0] for fault in verify().named]
    assert names == [str(forged), "Policy version 9"]


@pytest.mark.parametrize(
    ("change", "action"),
    [
        ("approvals_decision SET reason = 'Fine'", "decision.edit"),
        ("approvals_decision SET arguments = '{}'", "decision.edit"),
        ("approvals_proposal SET proposed_arguments = '{}'", "proposal.made"),
        ("approvals_proposal SET shown = NULL", "proposal.done"),
        ("approvals_batch SET claim = 'Harmless'", "proposal.made"),
        ("approvals_mandate SET request = 'Do it'", "mandate.granted"),
        ("approvals_incident SET description = 'Fine'", "incident.reported"),
        ("approvals_policyversion SET source = 'format = 1'", "policy.applied"),
    ],
)
def test_changed_words_are_named(decided, change, action):
    sql(f"UPDATE {change}")
    assert f"{action}: the words of " in verify().named[0]


def test_missing_words_verify_only_where_an_erasure_names_them(decided):
    sql("UPDATE approvals_mandate SET request = '(erased)', salt = '', erased_at = created_at")
    assert "mandate.granted: the words of" in verify().named[0]
    forged = copy_of(decided, action="words.erased", decision=None, nonce=AuditEvent().nonce)
    faults = verify().named
    assert "mandate.granted: the words of" in faults[0]
    assert f"Event {forged.pk} " in faults[-1]


def test_a_cut_tail_shows_however_much_is_sealed_afterwards(decided):
    kept = anchor.read()
    sql(f"DELETE FROM {SEALS} WHERE event_id > %s", decided.pk)
    sql(f"DELETE FROM {EVENTS} WHERE id > %s", decided.pk)
    for _ in range(2):
        assert f"Seal {kept.number} was kept outside" in verify().named[0]
        for _ in range(20):
            audit.record("switch.stopped", None)
        seals.seal()


def test_with_no_seal_kept_outside_it_does_not_claim_to_verify(decided, settings):
    kept = anchor.read()
    settings.AUDIT_ANCHOR.unlink()
    assert "cut tail can't be ruled out" in verify().named[0]
    assert verify(kept=kept).faults == 0


def test_the_key_is_needed_and_can_be_replaced(decided, settings):
    [old] = settings.AUDIT_KEYS
    settings.AUDIT_KEYS = ["new", old]
    audit.record("switch.stopped", None)
    assert verify().faults == 0
    settings.AUDIT_KEYS = ["new"]
    assert verify().faults > 10


def test_the_command_fails_and_admin_shows_it(decided, admin, client):
    client.force_login(admin)
    call_command("verify_audit", stdout=(printed := io.StringIO()))
    assert f"The newest seal is {anchor.read()}" in printed.getvalue()
    assert "was last verified" in client.get("/admin/").text
    sql(f"UPDATE {EVENTS} SET detail = 'x' WHERE id = %s", decided.pk)
    with pytest.raises(CommandError, match="faults: 1"):
        call_command("verify_audit", stdout=printed)
    assert f"Event {decided.pk} (seal" in printed.getvalue()
    assert "failed its last verification" in client.get("/admin/").text
    assert (
        "match its signature"
        in client.get(f"/admin/approvals/auditevent/story/run/{decided.mandate_id}/").text
    )
    sql(f"UPDATE {EVENTS} SET action = 'audit.verified' WHERE id = %s", last_verification().pk)
    assert "was last verified" not in client.get("/admin/").text


def test_the_sweep_seals_everything(proposer, later):
    later(timedelta(seconds=2))
    assert Seal.objects.count() == AuditEvent.objects.count() == anchor.read().number


@pytest.mark.only_on("postgresql")
def test_an_event_that_commits_late_is_sealed(proposer):
    written, sealed = threading.Event(), threading.Event()

    def slow():
        with transaction.atomic():
            audit.record("switch.stopped", None)
            written.set()
            assert sealed.wait(30)

    def overtake():
        assert written.wait(30)
        audit.record("switch.started", None)
        seals.seal()
        sealed.set()

    at_once(slow, overtake)
    seals.seal()
    newest = Seal.objects.order_by("-number").values_list("event__action", flat=True)[:2]
    assert (list(newest), verify().faults) == (["switch.stopped", "switch.started"], 0)


def test_writers_sealers_and_verifiers_at_once_raise_no_false_alarm(ticket, sam):
    def write():
        for _ in range(4):
            card = Proposer(ticket, sam).call("add_note", ticket_id=ticket.key, note="Seen.")
            approve(card, sam)

    def seal():
        for _ in range(15):
            seals.seal()

    def check():
        return [fault for _ in range(5) for fault in verify().named]

    assert at_once(*[write] * 4, seal, seal, check, check)[-2:] == [[], []]
    assert verify().events == Seal.objects.count() > 100


def test_the_export_has_every_event_in_either_form(decided, sam, time_machine):
    sam.username = "=sam"
    sam.save()

    def exported(*options):
        call_command(
            "export_audit", *options, stdout=(printed := io.StringIO()), stderr=io.StringIO()
        )
        return printed.getvalue()

    lines = [json.loads(line) for line in exported().splitlines()]
    assert [line["id"] for line in lines] == list(
        AuditEvent.objects.order_by("pk").values_list("pk", flat=True)
    )
    [line] = [line for line in lines if line["action"] == "decision.edit"]
    assert (line["actor_name"], line["subject"]) == ("=sam", "KITE-142")
    assert (line["seal_value"], lines[-1]["action"]) == (decided.seal.value, "export.audit")

    rows = list(csv.DictReader(io.StringIO(exported("--format", "CSV"))))
    assert list(rows[0]) == list(lines[0])
    assert {row["actor_name"] for row in rows} == {"", "'=sam"}

    time_machine.move_to(tomorrow := timezone.now() + timedelta(days=1))
    assert len(exported("--since", f"{tomorrow:%Y-%m-%d}").splitlines()) == 1
