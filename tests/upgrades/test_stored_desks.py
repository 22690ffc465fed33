"""If one of these fails, a change has broken real desks: write a migration, and keep the files."""

import json
from base64 import b64decode

import pytest

from tests.support.billing import BillingServer
from tests.support.desk import Desk, issue_tokens
from tests.support.smtp import MailServer
from tests.upgrades import dumps, releases

each_release = pytest.mark.parametrize("release", releases.RELEASES, ids=lambda path: path.name)


@pytest.fixture
def smtp():
    with MailServer() as server:
        yield server


@pytest.fixture
def billing():
    with BillingServer() as server:
        yield server


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.postgresql)])
def desk(request, tmp_path, smtp, billing):
    """An empty one on each database, whose prefix is not the one that the stored keys have."""
    env = {"KITEBASE_TICKET_PREFIX": "ACME"}
    if request.param == "postgresql":
        env["DATABASE_URL"] = request.getfixturevalue("empty_database_url")
    with releases.connected_desk(tmp_path, smtp, billing, **env) as desk:
        yield desk


@each_release
def test_a_stored_desk_opens_whole_and_finishes_all_that_waits(release, desk, smtp, billing):
    stored = release / dumps.vendor(desk)
    dumps.restore(desk, stored / "desk.sql")

    events = records(read(stored / "audit.jsonl"))
    exported = records(desk.run("export_audit").stdout)
    assert without_new_keys(exported[: len(events)], events) == events
    tickets = assert_exports(desk, by_key(read(stored / "tickets.jsonl")))
    [attachment] = tickets[releases.ATTACHED]["messages"][0]["attachments"]
    assert b64decode(attachment["content"]) == releases.ATTACHMENT
    assert desk.run("policy", "show", 1).stdout == read(stored / "policy-1.toml")
    assert desk.run("policy", "show").stdout == read(stored / "policy-2.toml")

    issue_tokens(desk)
    desk.start("serve")
    sam, priya, lena = map(desk.api, ["sam", "priya", "lena"])
    found = sam.get(f"tickets?q={attachment['name'][:-1]}")["items"]
    assert [ticket["key"] for ticket in found] == [releases.ATTACHED]
    assert "invalid response" in sam.get("help?q=sso+invalid+response")["items"][0]["passage"]
    calls = {(call["ticket"], call["tool"]): call for call in sam.get("proposals")["items"]}
    queued = calls[releases.QUEUED, "reply_to_customer"]
    paused = calls[releases.PAUSED, "reply_to_customer"]
    refund = calls[releases.REFUNDED, "issue_refund"]
    erased = calls[releases.ERASED, "reply_to_customer"]
    assert [card["id"] for card in sam.cards()] == [paused["id"], refund["id"]]
    assert refund["policy_version"] == 2

    assert sam.finished(queued["run"])["status"] == "done"
    assert smtp.texts == [queued["arguments"]["message"]]

    sam.decide(paused)
    assert sam.finished(paused["run"])["status"] == "done"

    again = {"action": "approve", "digest": refund["digest"]}
    priya.request("POST", f"proposals/{refund['id']}/decision", again)
    assert sam.get(f"proposals/{refund['id']}")["status"] == "pending"
    lena.decide(refund)
    assert sam.finished(refund["run"])["status"] == "done"

    for call in (queued, paused, refund):
        assert sam.get(f"proposals/{call['id']}")["status"] == "done"
    assert sam.request("GET", f"tickets/{releases.ERASED}").status == 404
    assert sam.get(f"runs/{erased['run']}")["status"] == "done"

    assert desk.stop() == 0
    assert smtp.texts == [queued["arguments"]["message"], paused["arguments"]["message"]]
    assert smtp.recipients == [["aiko@paperlantern.example"], ["dana@northwind.example"]]
    assert (billing.amounts, len(billing.keys)) == (["600.00"], 1)
    assert "verifies" in desk.run("verify_audit").stdout


@each_release
def test_a_new_desk_takes_a_stored_policy_and_ticket_export(release, tmp_path):
    stored = release / "sqlite"
    tickets = by_key(read(stored / "tickets.jsonl"))
    # The other desk may have sent it since.
    tickets[releases.QUEUED]["messages"][-1]["delivery"] = "unknown"

    with Desk(tmp_path) as desk:
        desk.run("policy", "apply", stored / "policy-2.toml")
        desk.run("import_tickets", stored / "tickets.jsonl")

        assert desk.run("policy", "show").stdout == read(stored / "policy-2.toml")
        assert_exports(desk, tickets)


def test_the_first_stored_desk_opens_and_its_paused_run_finishes(tmp_path, smtp):
    with Desk(tmp_path, KITEBASE_SECRET_KEY=releases.SECRET_KEY, EMAIL_URL=smtp.url) as desk:
        dumps.restore(desk, releases.FOLDER / "0.1.0.sql")
        sam = desk.start("serve").api("sam")
        [card] = sam.cards()

        sam.decide(card)

        assert sam.finished(card["run"])["status"] == "done"
        assert smtp.texts == [card["arguments"]["message"]]
        assert desk.stop() == 0
        assert "verifies" in desk.run("verify_audit").stdout


def read(path):
    return path.read_text("utf-8")


def records(export):
    return [json.loads(line) for line in export.splitlines()]


def by_key(export):
    return {ticket["key"]: ticket for ticket in records(export)}


def assert_exports(desk, tickets):
    """The desk's export has those tickets and no others, though it may say more of each."""
    exported = by_key(desk.run("export_tickets").stdout)
    assert exported.keys() == tickets.keys()
    assert without_new_keys(exported, tickets) == tickets
    return exported


def without_new_keys(new, old):
    if isinstance(new, dict) and isinstance(old, dict):
        return {key: without_new_keys(new[key], old[key]) for key in new if key in old}
    if isinstance(new, list) and isinstance(old, list) and len(new) == len(old):
        return list(map(without_new_keys, new, old))
    return new
