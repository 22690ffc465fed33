import io
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.utils import timezone

from approvals.autonomy import incidents, suggestions
from approvals.autonomy.evidence import gather
from approvals.autonomy.replay import replay
from approvals.gate import decisions, policy_changes, spot_checks
from approvals.models import AuditEvent, Proposal, active_policy
from approvals.models.active_policy import current_policy
from approvals.plumbing.errors import Conflict, Invalid, NoAuthority
from kitebase.desk.erasure.removal import erase
from kitebase.desk.models import Ticket
from kitebase.models import Token
from tests.support.gate import Proposer, approve, deny, edit, fresh, repeat

KIND = "assign_ticket", "to-requester"
TAKE_OVER = """
[[rule]]
name = "take-over"
tool = "assign_ticket"
when = "assignee == requester"
verdict = "run"
"""
SMALL_REFUNDS = """
[[rule]]
name = "small"
tool = "issue_refund"
when = "amount <= 5"
verdict = "run"
"""


@pytest.fixture
def ask(ticket, sam):
    """A new run's call to assign the ticket."""
    return lambda assignee="sam", **options: Proposer(ticket, sam, **options).assign(assignee)


def evidence(tool="assign_ticket", kind="to-requester"):
    kinds = (each for each in gather(current_policy()) if not each.topic)
    [found] = [each for each in kinds if (each.tool, each.kind.name) == (tool, kind)]
    return found


def refund(proposer, amount):
    proposer.call("get_orders")
    return proposer.call("issue_refund", order_id="o_12", amount=amount, reason="Damaged.")


@pytest.fixture
def marta(sam):
    return lambda: Proposer(Ticket.objects.get(pk=138), sam)


def test_298_clean_approvals_bring_no_suggestion_and_299_do(ask, sam):
    repeat(approve(ask(), sam, 2_000), 298)
    assert (evidence().advice, evidence().missing) == ("short", 1)
    with pytest.raises(Conflict):
        suggestions.suggestion(*KIND)
    approve(ask(), sam, 2_000)
    assert (evidence().advice, evidence().bound) == ("earned", 0.99003)
    assert ask().status == "pending"


def test_hasty_batched_and_untimed_approvals_are_no_evidence(ask, sam):
    batched = ask()
    repeat(decisions.approve_in_batch(batched, by=sam, digest=batched.digest), 1_000)
    for read_ms in (1_000, 1_999, None):
        repeat(approve(ask(), sam, read_ms), 1_000)
    found = evidence()
    assert (found.advice, found.good, found.unread, found.missing) == ("short", 0, 4_000, 299)


def test_an_objection_counts_however_quickly_it_was_made(ask, sam):
    repeat(approve(ask(), sam, 3_000), 299)
    deny(ask(), sam)
    assert (evidence().advice, evidence().missing) == ("short", 173)
    edit(ask(), sam, assignee="lena")
    for _ in range(2):
        incidents.report(approve(ask(), sam, 3_000), by=sam, description="Wrong.")
    assert (evidence().advice, evidence().good, evidence().bad) == ("catching", 299, 4)


def test_evidence_on_one_kind_says_nothing_of_another(marta, priya):
    repeat(approve(refund(marta(), 1), priya, 3_000), 299)
    approve(refund(marta(), 20), priya, 3_000)
    assert evidence("issue_refund", "to-20").advice == "earned"
    assert evidence("issue_refund", "to-50").missing == 298


def test_cards_that_no_rule_could_free_are_no_evidence(proposer, sam):
    repeat(approve(proposer.reply(), sam, 3_000), 299)
    found = evidence("reply_to_customer", "all")
    assert (found.advice, found.good, found.held) == ("uneven", 0, 299)


def test_the_bar_and_the_window_are_the_policys(ask, sam, policy, time_machine):
    policy("[autonomy]\napproved_unchanged = 0.9\nconfidence = 0.9\ndays = 7")
    repeat(approve(ask(), sam, 3_000), 22)
    assert evidence().advice == "earned"
    time_machine.move_to(timezone.now() + timedelta(days=7))
    assert gather(current_policy()) == []


def test_only_an_admin_adopts_and_the_version_cites_its_evidence(ask, sam, priya, admin):
    repeat(approve(ask(), sam, 3_000), 299)
    with pytest.raises(NoAuthority):
        suggestions.adopt(*KIND, by=priya, after=0)
    with pytest.raises(Conflict):
        suggestions.adopt(*KIND, by=admin, after=5)
    version = suggestions.adopt(*KIND, by=admin, after=0)
    assert "approved 299 of these calls" in version.evidence
    assert (ask().status, ask("lena").status, evidence().advice) == ("done", "pending", "running")


def test_a_suggestion_that_has_lapsed_is_not_adopted(ask, sam, admin, client):
    repeat(approve(ask(), sam, 3_000), 299)
    client.force_login(admin)
    path = "/policy/suggestions/assign_ticket/to-requester/"
    assert "Adopt as version 1" in client.get(path).text
    deny(ask(), sam)
    assert "suggests no rule" in client.post(path, {"after": 0}, follow=True).text
    assert active_policy.current_version().number == 0


def test_replay_names_what_would_have_got_through_and_changes_nothing(
    ask, marta, proposer, sam, priya, tmp_path
):
    approve(ask(), sam)
    denied, edited = deny(ask(), sam), edit(ask(), sam, assignee="lena")
    edit(ask("priya"), sam, assignee="sam")
    cut = edit(refund(marta(), "4.50"), priya, amount=4)
    edit(refund(marta(), "5.01"), priya, amount=1)
    deny(proposer.reply(), sam)
    replies = '[[rule]]\nname = "replies"\ntool = "reply_to_customer"\nverdict = "run"\n'
    draft = tmp_path / "draft.toml"
    draft.write_text(f"format = 1\n{TAKE_OVER}{SMALL_REFUNDS}{replies}")
    before = list(Proposal.objects.order_by("pk").values()), AuditEvent.objects.count()

    call_command("policy", "replay", draft, stdout=(printed := io.StringIO()))

    assert "Cards saved: 4 of 7\n" in printed.getvalue()
    assert printed.getvalue().splitlines()[-4:] == [
        "Let through, though denied, edited, blocked or reported: 3",
        f"  proposal {cut.pk}: issue_refund on KITE-138, edited",
        f"  proposal {edited.pk}: assign_ticket on KITE-142, edited",
        f"  proposal {denied.pk}: assign_ticket on KITE-142, denied",
    ]
    assert before == (list(Proposal.objects.order_by("pk").values()), AuditEvent.objects.count())


def test_replay_shows_what_a_stricter_or_looser_draft_would_change(ask, policy):
    policy(
        TAKE_OVER
        + TAKE_OVER.replace("==", "!=").replace('"run"', '"block"').replace("take", "hand")
    )
    ask(), ask(), ask("lena")
    same = replay(current_policy())
    assert (same.calls, same.cards_saved, same.new_cards, same.new_blocks) == (3, 0, 0, 0)
    assert replay(policy_changes.check("format = 1")).new_cards == 3
    loose = replay(policy_changes.check("format = 1" + TAKE_OVER.replace("==", "!=")))
    assert [slip.objection for slip in loose.let_through] == ["blocked"]
    capped = replay(policy_changes.check("format = 1\ntools.get_ticket.max_per_run = 0"), most=5)
    assert (capped.calls, capped.new_blocks, capped.cut_short) == (5, 2, True)


def test_the_edit_page_replays_a_draft(ask, sam, admin, client):
    denied = deny(ask(), sam)
    client.force_login(admin)
    page = client.post("/policy/edit/", {"source": f"format = 1{TAKE_OVER}"}).text
    assert "saved <b>1 of 1</b>" in " ".join(page.split())
    assert f'href="/review/{denied.pk}/"' in page


@pytest.mark.parametrize(("share", "drawn"), [("0", 0), ("1", 1)])
def test_a_rules_share_of_what_ran_is_drawn(ask, policy, share, drawn):
    policy(f"{TAKE_OVER}spot_check = {share}")
    ask(), ask("lena")
    assert spot_checks.due().count() == drawn


def test_the_draw_is_even(ask, policy):
    policy(f"{TAKE_OVER}spot_check = 0.25")
    call = ask()
    for digest, drawn in [("3f" * 32, True), ("40" * 32, False)]:
        spot_checks.due().delete()
        call.digest = digest
        spot_checks.draw(call, current_policy())
        assert spot_checks.due().exists() == drawn


def test_a_spot_check_is_answered_once(ask, policy, sam, priya):
    policy(f"{TAKE_OVER}spot_check = 1")
    call = ask()
    spot_checks.approve(call, by=priya)
    with pytest.raises(Conflict):
        spot_checks.approve(call, by=sam)
    assert AuditEvent.objects.get(action="spot_check.passed").actor == priya


def test_an_incident_suspends_its_rule_until_a_manager_restores_it(ask, policy, sam, priya):
    policy(TAKE_OVER)
    first, second = (incidents.report(c, by=sam, description="Wrong.") for c in [ask(), ask()])
    # Neither a new version, another rule that fits, nor the run's mode gets round it.
    policy(TAKE_OVER + TAKE_OVER.replace("take-over", "again"))
    card = ask(mode="accept_writes")
    assert (card.status, card.cause, card.rule) == ("pending", "suspended", "take-over")
    with pytest.raises(NoAuthority):
        incidents.restore(first, by=sam)
    incidents.restore(first, by=priya)
    assert ask().status == "pending"
    incidents.restore(second, by=priya)
    assert (ask().status, fresh(card).status) == ("done", "pending")
    with pytest.raises(Conflict):
        incidents.restore(second, by=priya)


def test_an_incident_stops_what_the_rule_had_cleared_but_not_yet_sent(
    marta, policy, sam, billing, queue
):
    policy(SMALL_REFUNDS)
    paid = refund(marta(), 1)
    queue.work()
    cleared = refund(marta(), 2)
    incidents.report(paid, by=sam, description="Not owed.")
    queue.work()
    assert (fresh(paid).status, fresh(cleared).status) == ("done", "stale")


def test_only_what_ran_can_be_reported_and_with_words(ask, sam, client):
    card = ask()
    with pytest.raises(Conflict):
        incidents.report(card, by=sam, description="Wrong.")
    approve(card, sam)
    with pytest.raises(Invalid):
        incidents.report(card, by=sam, description=" ")
    answer = client.post(
        f"/api/v1/proposals/{card.pk}/incident",
        {"description": "<b>Wrong.</b>"},
        content_type="application/json",
        headers={"Authorization": f"Bearer {Token.issue(sam)}"},
    )
    assert (answer.status_code, answer.json()["suspended"]) == (201, None)
    client.force_login(sam)
    for path in ("/spot-checks/", card.get_absolute_url()):
        assert "&lt;b&gt;Wrong." in client.get(path).text


def test_replay_compares_with_the_policy_in_force_and_not_with_history(ask, sam, policy):
    deny(ask(), sam)
    policy(TAKE_OVER)
    found = replay(policy_changes.check(f"format = 1\n{TAKE_OVER}\n[budget]\nsteps = 9"))
    assert (found.calls, found.cards_saved, found.new_cards, found.let_through) == (1, 0, 0, [])


def test_the_dashboard_and_the_cards_follow_a_rules_suspension(ask, policy, sam, priya, client):
    policy(TAKE_OVER.replace("assignee == requester", "assignee != 'no one'"))
    client.force_login(priya)
    incident = incidents.report(ask(), by=sam, description="Wrong person.")
    card = ask("priya")
    assert "suspended" in card.reason
    assert "so asking again: take-over" in client.get("/metrics/").text

    incidents.restore(incident, by=priya)
    assert (fresh(card).status, "suspended" in fresh(card).reason) == ("pending", False)
    assert "so asking again" not in client.get("/metrics/").text


def test_an_erased_action_leaves_the_spot_checks(ask, policy, ticket):
    policy(f"{TAKE_OVER}spot_check = 1")
    ask()
    assert spot_checks.due().count() == 1
    erase(ticket.customer.email, by=None)
    assert spot_checks.due().count() == 0
