"""From evidence to a rule, and back to asking."""

import re
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.steps import assignment_for, card_title, new_ticket, press
from tests.support.desk import eventually

PAST = f"""
import sys; sys.path.insert(0, {str(Path(__file__).parents[2])!r})
from approvals.gate import policy_changes
from approvals.models import SpotCheck, Tally, User
from kitebase.desk.models import Ticket
from tests.support.gate import Proposer, approve, repeat

Tally.objects.all().delete()
SpotCheck.objects.all().delete()
policy_changes.apply("format = 1\\nautonomy.spot_check = 1", by=None, reason="Check everything.")
sam, ticket = User.objects.get(username="sam"), Ticket.objects.get(pk=136)
repeat(approve(Proposer(ticket, sam).assign(), sam, 1_000), 1_000)
repeat(approve(Proposer(ticket, sam).assign(), sam, 5_000), 298)
"""


def test_autonomy_is_earned_checked_and_lost(demo, sign_in):
    demo.run("shell", "--command", PAST)
    api, admin = demo.api("sam"), sign_in("admin", "/metrics/")
    row = admin.get_by_role("row", name="Assign to whoever asked")
    expect(row).to_contain_text(re.compile(r"298\s+0\s+1,000.*1 more clean approval", re.S))
    expect(admin.get_by_role("link", name="Review the rule")).to_have_count(0)

    sam = sign_in("sam", f"/review/{assignment_for(api, new_ticket(api))['id']}/")
    sam.wait_for_timeout(2_500)
    press(sam, "Approve")
    expect(sam.get_by_text("sam approved this")).to_be_visible()
    admin.reload()
    row.get_by_role("link", name="Review the rule").click()
    expect(admin.locator("#replay")).to_contain_text("let through nothing")
    expect(admin.locator("#replay")).to_contain_text(re.compile(r"saved 1,\d{3} of"))
    press(admin, "Adopt as version 3")
    expect(admin.get_by_label("History")).to_contain_text("approved 299 of these calls")

    sam.goto("/spot-checks/")
    keys = [new_ticket(api), new_ticket(api)]
    for key in keys:
        api.post("runs", ticket=key, request="Assign it to me.")
        eventually(lambda key=key: api.get(f"tickets/{key}")["assignee"] == "sam")
    checks = sam.get_by_role("article")
    expect(checks).to_have_count(2)
    checks.first.get_by_role("button", name="It was right").click()
    expect(checks).to_have_count(1)
    checks.get_by_role("link", name="Report an incident").click()
    sam.get_by_label("What was wrong?").fill("It was Lena's customer.")
    press(sam, "Report it")
    expect(sam.get_by_text("Nothing to check")).to_be_visible()
    expect(sam.get_by_role("button", name="Restore the rule")).to_have_count(0)

    sam.goto(f"/review/{assignment_for(api, new_ticket(api))['id']}/")
    expect(card_title(sam)).to_have_text("Assign: no one → sam")
    expect(sam.locator("#card")).to_contain_text("an incident has suspended it")

    priya = sign_in("priya", "/metrics/")
    expect(priya.get_by_role("link", name="Incidents per thousand")).to_contain_text("500.0")
    priya.get_by_role("link", name="Read it").click()
    press(priya, "Restore the rule")
    expect(priya.get_by_text("is restored")).to_be_visible()
