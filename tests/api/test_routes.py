import json

import pytest

from approvals.models import User
from kitebase.desk.models import MAX_MESSAGE, Ticket
from kitebase.models import Token
from tests.support.gate import fresh


@pytest.fixture
def api_as(client):
    def api_as(user):
        headers = {"Authorization": f"Bearer {Token.issue(user)}"}

        def request(route, body=None, method="POST"):
            if body is None:
                return client.get(f"/api/v1/{route}", headers=headers)
            data = body if isinstance(body, bytes) else json.dumps(body)
            return client.generic(
                method, f"/api/v1/{route}", data, "application/json", headers=headers
            )

        return request

    return api_as


@pytest.fixture
def api(api_as, sam):
    return api_as(sam)


def test_a_ticket_is_worked_from_start_to_end(api, api_as, priya, queue, smtp):
    new = {"subject": "Lost phone", "body": "No authenticator.", "customer_email": "A@b.example"}
    key = api("tickets", new).json()["key"]
    assert api(f"tickets/{key}/messages", {"kind": "note", "body": "Known."}).status_code == 201
    run = api("runs", {"ticket": key, "request": "Reply."})
    assert (run.status_code, run.json()["status"]) == (201, "running")
    queue.work()

    pending = api("proposals?status=pending").json()
    [card] = pending["items"]
    assert (pending["count"], card["run"], card["verdict"]) == (1, run.json()["id"], "ask")
    decision = {"action": "edit", "digest": card["digest"], "arguments": {"message": "Mine."}}
    assert api(f"proposals/{card['id']}/decision", decision).json()["status"] == "approved"
    queue.work()

    assert api(f"runs/{card['run']}").json()["status"] == "done"
    ticket = api(f"tickets/{key}").json()
    assert [message["kind"] for message in ticket["messages"]] == ["customer", "note", "reply"]
    assert (ticket["customer_email"], smtp.texts) == ("a@b.example", ["Mine."])
    assert api_as(priya)("metrics").json()["decisions"]["edited"] == 1


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ({"action": "approve", "digest": "other"}, 409),
        ({"action": "deny"}, 422),
        ({"action": "edit"}, 422),
        ({"action": "edit", "arguments": {"message": "Ask x@other.example"}}, 422),
        ({"action": "edit", "arguments": {"message": "\ud800"}}, 422),
        ({"action": "approve", "arguments": {"message": "Mine."}}, 422),
        ({"action": "shrug"}, 422),
    ],
)
def test_a_refused_decision_says_why_and_changes_nothing(api, proposer, body, status):
    card = proposer.reply()
    response = api(f"proposals/{card.pk}/decision", {"digest": card.digest} | body)
    assert response.status_code == status
    assert len(response.json()["detail"]) > 20
    assert fresh(card).status == "pending"


def test_a_request_can_narrow_the_tools(api):
    body = {"ticket": "KITE-142", "request": "Look."}
    assert api("runs", body | {"tools": ["get_ticket"], "mode": "read_only"}).status_code == 201
    assert "Choose from" in api("runs", body | {"tools": ["get_tickets"]}).json()["detail"]
    assert api("runs", body | {"ticket": "KITE-9"}).status_code == 404


def test_a_token_has_its_users_rights_and_no_more(api, client, sam):
    assert api("metrics").status_code == 403
    client.force_login(sam)
    assert client.get("/api/v1/proposals").status_code == 401
    sam.is_active = False
    sam.save()
    assert api("proposals").status_code == 401


def test_only_a_hash_of_a_token_is_kept(sam):
    assert Token.issue(sam) not in str(list(Token.objects.values()))


def test_nuls_and_lone_surrogates_are_replaced(api):
    new = {"subject": "a\0\nb", "body": "c\ud800d", "customer_email": "a@b.example"}
    ticket = api("tickets", new).json()
    assert (ticket["subject"], ticket["messages"][0]["body"]) == ("a\ufffd b", "c\ufffdd")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"body": "x" * (MAX_MESSAGE + 1)}, "the limit is 100,000"),
        ({"subject": " "}, "subject is empty"),
        ({"customer_email": "a@b.example\nBcc: c@d.example"}, "not an e-mail address"),
        ({"body": 5}, "body"),
        ({"\ud800": 1}, ""),
    ],
)
def test_a_bad_ticket_is_refused_with_its_cause(api, change, words):
    response = api(
        "tickets", {"subject": "s", "body": "b", "customer_email": "a@b.example"} | change
    )
    assert response.status_code == 422
    assert words in response.json()["detail"]
    assert Ticket.objects.count() == 8


@pytest.mark.parametrize("body", [b"{", b"\xff", b"[" * 100_000, b"[]"], ids=range(4))
def test_a_body_that_is_no_json_object_is_refused(api, body):
    assert api("tickets", body).status_code in (400, 422)


@pytest.mark.parametrize("route", ["tickets/%00", f"runs/{10**30}", "proposals/0"])
def test_what_does_not_exist_is_not_found(api, route):
    assert api(route).status_code == 404


def test_health_needs_no_token(client, queue):
    assert client.get("/healthz").json() == {"status": "ok"}


def test_the_switch_a_hand_over_and_cancelling(api, api_as, priya, queue):
    run = api("runs", {"ticket": "KITE-140", "request": "Reply."}).json()["id"]
    queue.work()
    [card] = api("proposals?status=pending").json()["items"]
    assert api(f"proposals/{card['id']}/handover", {"to": "nobody"}).status_code == 422
    assert api(f"proposals/{card['id']}/handover", {"to": "lena"}).status_code == 200
    assert api("switch/stop", {"tool": "add_note"}).json()["tools_stopped"] == ["add_note"]
    assert api("switch/stop", {}).json()["agent_stopped"]
    assert api("switch/start", {}).status_code == api(f"runs/{run}/extend", {}).status_code == 403
    assert not api_as(priya)("switch/start", {}).json()["agent_stopped"]
    assert api(f"runs/{run}/cancel", {}).json()["proposals"][-1]["status"] == "cancelled"


def test_a_tickets_fields_are_changed_together_or_not_at_all(api, api_as, proposer):
    def change(by=api, **fields):
        return by("tickets/KITE-142", fields, "PATCH")

    card, before = proposer.reply(), api("tickets/KITE-142").json()
    for bad in ({"cc": ["no address"]}, {"assignee": "nobody"}, {"status": None}, {"colour": 1}):
        assert change(customer_email="new@oak.example", **bad).status_code == 422
    assert (
        change(api_as(User.objects.create_user("ida", role="auditor")), spam=True).status_code
        == 403
    )
    assert (api("tickets/KITE-142").json(), fresh(card).status) == (before, "pending")

    fields = {"status": "pending", "assignee": None, "spam": True, "cc": ["ben@oak.example"]}
    fields["customer_email"] = "new@oak.example"
    assert change(**fields).json().items() >= fields.items()
    assert fresh(card).status == "stale"
    assert change(cc=[]).json().items() >= (fields | {"cc": []}).items()


def test_a_merged_tickets_key_leads_to_the_one_that_remains(api):
    for _ in range(2):
        assert api("tickets/KITE-143/merge", {"into": "kite-139"}).json()["key"] == "KITE-139"
    assert len(api("tickets/KITE-143").json()["messages"]) == 4
    assert api("tickets/KITE-139/merge", {"into": "KITE-139"}).status_code == 422
    assert api("tickets/KITE-139/merge", {"into": "KITE-9"}).status_code == 404
