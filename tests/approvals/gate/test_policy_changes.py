"""Reading a policy, putting it in force, and the pages and command that do so."""

from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from approvals.gate import policy_changes, sweep
from approvals.models import AuditEvent, PolicyVersion
from approvals.models.active_policy import (
    DEFAULT,
    FIRST_DEFAULT,
    current_policy,
    current_version,
    policy_of,
)
from approvals.plumbing.errors import Conflict, Invalid, NoAuthority
from approvals.policy.document import Policy
from kitebase.demo import sample
from tests.support.docs import examples
from tests.support.gate import Proposer, approve, deny, fresh

RULE = '[[rule]]\nname = "r"\ntool = "issue_refund"\nverdict = "ask"\n'
ASSIGNING = '[[rule]]\nname = "r"\ntool = "assign_ticket"\nverdict = "{}"\n'


def test_the_shipped_file_is_the_defaults_with_lasting_drafts(queue):
    assert policy_changes.check(FIRST_DEFAULT) == Policy()
    assert policy_changes.with_lasting_drafts(FIRST_DEFAULT) == DEFAULT.source


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (
            'expire_after = "1h"',
            "Line 2, expire_after: There is no such key. Did you mean 'expires_after'",
        ),
        ("expires_after = 24", 'Line 2, expires_after: Write a length of time such as "90m"'),
        ('escalate_after = "2d"', "Line 2, escalate_after: It must be shorter"),
        ('currency = "dollars"', "Line 2, currency: Write a three-letter"),
        ('[budget]\nsteps = "12"', "Line 3, budget.steps: Write a whole number"),
        ("[budget]\nusd = nan", "Line 3, budget.usd: Input should be a finite number"),
        ("[budget]\nusd = -1", "Line 3, budget.usd: Input should be greater"),
        ("[budget]\nStpes = 1", "Line 3, budget.Stpes: There is no such key. Did you mean 'steps'"),
        (
            "[budget]\nallow_unattended = true",
            "Line 3, budget.allow_unattended: This key belongs at the top",
        ),
        ("[tools.reply]\nmax_per_run = 1", "Line 2, tools.reply: There is no such tool."),
        (
            RULE.replace("[[rule]]", "[[rules]]"),
            "Line 2, rules: There is no such key. Did you mean 'rule'",
        ),
        (RULE.replace("[[rule]]", "[rule]"), "Line 2, rule: Start each rule with [[rule]]"),
        (RULE.replace("issue_refund", "issue_refunds"), "Line 4, rule.tool: There is no tool"),
        (
            RULE.replace("ask", "blokc"),
            "Line 5, rule.verdict: It can't be 'blokc'. Did you mean 'block'",
        ),
        (RULE.replace('name = "r"\n', ""), "Line 2, rule.name: This key is needed"),
        (RULE + RULE, "Line 7, rule.name: Another rule is named"),
        (RULE + 'approvers = "managers"', "Did you mean 'manager'"),
        (RULE + "approvals = 0", "Line 6, rule.approvals"),
        (RULE.replace("ask", "run") + "approvals = 2", 'only has a meaning with verdict = "ask"'),
        (
            RULE + 'when = "amout > 5"',
            "Line 6, rule.when: There is nothing named 'amout'. Did you mean 'amount'",
        ),
        (RULE + 'when = "amount = 5"', "Line 6, rule.when: It can't be read"),
        (RULE + 'when = "amount"', "must be true or false"),
        (RULE + "when = \"amount > '5'\"", "data type mismatch"),
        (RULE + "when = \"order_total > 1 and amount == '5'\"", "amount is number"),
        (RULE + "when = \"requester_role in ['manger']\"", "Did you mean 'manager'"),
        (RULE + 'when = "$random() < 0.5"', "$random is not allowed"),
        (RULE + "reason = “Too much”", "Line 6: This is not valid TOML"),
        ("x = " + "[" * 5_000, "not valid TOML"),
        ("a." * 20_000 + "a=1", "Line 2: A name is over the limit of 30 dots"),
        ("[" + '\'a\' . "\\"".' * 2_000 + "a]", "Line 2: A name is over the limit of 30 dots"),
        ("#" * 100_000, "over the limit"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_fault_is_refused_with_its_place_and_the_old_policy_stays(policy, text, fault):
    with pytest.raises(Invalid) as refusal:
        policy(text)
    assert fault in str(refusal.value)
    assert current_version().number == 0


def test_an_empty_file_does_not_wipe_the_rules(queue):
    with pytest.raises(Invalid, match="format = 1"):
        policy_changes.apply("", by=None, reason="Oops.")


def test_each_version_is_numbered_signed_and_on_the_record(admin, policy):
    first = policy_changes.apply("format = 1\n" + RULE, by=admin, reason="Why.")
    assert (first.number, first.author, policy(RULE).number, policy("").number) == (1, admin, 1, 2)
    events = AuditEvent.objects.filter(action="policy.applied").order_by("pk")
    assert list(events.values_list("policy_version", "actor")) == [(1, admin.pk), (2, None)]


def test_a_manager_cannot_change_it_nor_an_admin_overwrite_a_colleague(priya, admin, policy):
    policy(RULE)
    with pytest.raises(NoAuthority):
        policy_changes.apply("format = 1", by=priya, reason="Why.")
    with pytest.raises(Conflict):
        policy_changes.apply("format = 1", by=admin, reason="Why.", after=0)


def test_a_proposal_records_its_version_and_rule(proposer, policy):
    policy(ASSIGNING.format("run"))
    proposal = proposer.assign()
    assert (proposal.status, proposal.policy_version, proposal.rule) == ("done", 1, "r")
    assert proposal.facts["ticket_assignee"] == "priya"


def test_a_stricter_policy_reaches_the_cards_that_are_waiting(proposer, policy, sam):
    card = proposer.assign()
    policy(ASSIGNING.format("ask") + 'approvers = "manager"')
    assert fresh(card).approvers == "manager"
    with pytest.raises(NoAuthority):
        approve(card, sam)
    policy(ASSIGNING.format("block"))
    assert fresh(card).status == "blocked"


def test_many_waiting_cards_are_left_to_the_sweep_and_none_passes_meanwhile(
    ticket, policy, sam, queue, smtp, monkeypatch, django_assert_max_num_queries
):
    policy('[outgoing]\nlink_hosts = ["status.example"]')
    cards = [Proposer(ticket, sam).reply("See https://status.example/now") for _ in range(8)]
    assert {card.status for card in cards} == {"pending"}
    with django_assert_max_num_queries(20):
        policy("")
    with pytest.raises(Conflict, match=r"status\.example"):
        approve(cards[0], sam)
    monkeypatch.setattr(sweep, "IN_EACH_SWEEP", 4)
    for waiting in (3, 0):
        sweep.sweep()
        assert [fresh(card).status for card in cards].count("pending") == waiting
    queue.work()
    assert ({fresh(card).status for card in cards}, smtp.mails) == ({"blocked"}, [])


def test_a_card_that_still_stands_is_swept_once(ticket, policy, sam, queue):
    cards = [Proposer(ticket, sam).assign() for _ in range(6)]
    policy(ASSIGNING.format("ask") + 'approvers = "manager"')
    sweep.sweep()
    assert {(card.approvers, card.due_at) for card in map(fresh, cards)} == {("manager", None)}
    assert queue.take() == []


@pytest.mark.parametrize(("verdict", "status"), [("run", "pending"), ("block", "blocked")])
def test_a_pattern_that_runs_out_of_time_fails_its_rule(proposer, policy, verdict, status):
    rule = ASSIGNING.replace("assign_ticket", "reply_to_customer").format(verdict)
    policy(f"{rule}when = \"message =~ '(a|aa)+$'\"")
    reply = proposer.reply("a" * 99 + "!")
    assert (reply.status, reply.cause) == (status, "rule_failed")


def test_a_rule_fits_an_address_in_any_case(proposer, policy):
    policy(ASSIGNING.format("block") + "when = \"customer_email == 'Dana@Northwind.example'\"")
    assert proposer.assign().rule == "r"


def test_a_looser_policy_runs_no_waiting_card_and_lifts_no_denial(proposer, policy, sam, ticket):
    deny(proposer.assign("sam"), sam)
    policy(ASSIGNING.format("run"))
    assert proposer.assign("sam").status == "blocked"
    assert fresh(ticket).assignee.username == "priya"


def test_an_approval_under_a_looser_policy_does_not_carry_over(proposer, policy, sam, queue, smtp):
    card = approve(proposer.reply(), sam)
    policy(RULE.replace("issue_refund", "reply_to_customer") + "approvals = 2")
    queue.work()
    assert (fresh(card).status, smtp.mails) == ("stale", [])


def test_a_stored_policy_opens_after_its_tool_is_gone(proposer):
    source = "format = 1\n" + RULE.replace("issue_refund", "gone") + 'when = "x > 1"'
    PolicyVersion.objects.create(number=1, source=source, reason="Earlier.")
    assert proposer.assign().status == "pending"


def command(*arguments):
    out = StringIO()
    call_command("policy", *map(str, arguments), stdout=out)
    return out.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_policy_saved_on_windows_is_checked_applied_and_shown(queue, tmp_path, encoding):
    text, file = f'format = 1\n{RULE}reason = "Trop élevé"\n', tmp_path / "policy.toml"
    file.write_text(text, encoding, newline="\r\n")
    assert "valid" in command("check", file)
    assert command("show") == DEFAULT.source
    assert command("apply", file) == "Version 1 is in force.\n"
    assert command("show") == text


def test_the_command_fails_on_a_bad_or_missing_file(queue, tmp_path):
    file = tmp_path / "policy.toml"
    with pytest.raises(CommandError, match="can't be read"):
        command("check", file)
    file.write_text("format = 2")
    with pytest.raises(CommandError, match="Line 1, format"):
        command("apply", file)


def test_a_manager_reads_it_in_plain_words_and_a_reviewer_does_not(client, priya, sam):
    sample.apply_policy()
    client.force_login(priya)
    page = client.get("/policy/").text
    assert "Asks two managers when amount + refunded last 30 days is over 500." in page
    assert client.post("/policy/edit/", {"source": "format = 1", "apply": 1}).status_code == 403
    client.force_login(sam)
    assert client.get("/policy/").status_code == 403


def test_an_admin_applies_only_the_text_whose_changes_they_saw(client, admin):
    client.force_login(admin)
    source = f"format = 1\r\n{RULE}"
    assert "<ins>+[[rule]]" in client.post("/policy/edit/", {"source": source}).text
    form = {"source": source, "reviewed": "format = 1", "apply": 0, "reason": "Why."}
    assert "changed after it was checked" in client.post("/policy/edit/", form).text
    assert (
        client.post("/policy/edit/", form | {"reviewed": source, "reason": ""}).status_code == 422
    )
    assert current_version().number == 0
    assert client.post("/policy/edit/", form | {"reviewed": source}).url == "/policy/"
    assert current_policy() == policy_of(source)


def test_a_refused_edit_is_kept(client, admin):
    client.force_login(admin)
    response = client.post("/policy/edit/", {"source": "format = 1\nbudgt = 1"})
    assert response.status_code == 422
    assert "budgt = 1\n</textarea>" in response.text


def test_the_manuals_recipes_are_a_valid_policy(queue):
    policy = policy_changes.check("format = 1\n" + examples("policy.md", "toml"))
    assert "no-closing" in [rule.name for rule in policy.rules]
