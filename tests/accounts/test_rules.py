"""What the team's page refuses, admin and the commands refuse. What is ended stays ended."""

import pytest
from django.core.management import CommandError, call_command
from django.test import Client

from approvals.models import User
from kitebase.accounts import passwords
from kitebase.models import Token
from tests.accounts.test_accounts import choose_password, link_in
from tests.support.gate import approve, fresh

TWO_MANAGERS = """
[[rule]]
name = "two"
tool = "assign_ticket"
verdict = "ask"
approvers = "manager"
approvals = 2
"""

pytestmark = pytest.mark.usefixtures("public_url")


@pytest.fixture
def change(admins_client):
    """In Django admin. Gives its complaints."""

    def change(user, **changes):
        address = f"/admin/approvals/user/{user.pk}/change/"
        form = admins_client.get(address).context["adminform"].form
        fields = {field.html_name: field.value() or "" for field in form}
        answer = admins_client.post(address, fields | changes)
        return "" if answer.status_code == 302 else str(answer.context["errors"])

    return change


def test_admin_holds_to_the_teams_rules(change, admin, sam, priya):
    assert "Ask another admin" in change(admin, role="manager")
    assert change(priya, role="admin") == ""
    assert "Ask another admin" in change(admin, is_active="")
    assert "priya already has that address" in change(sam, email=priya.email.upper())
    assert "already an account named" in change(sam, username="PRIYA")
    assert (fresh(admin).is_admin, fresh(sam).email) == (True, sam.email)


@pytest.mark.parametrize(
    ("fields", "refusal"),
    [({"username": "Sam"}, "already an account"), ({"email": "taken"}, "already has that address")],
)
def test_a_command_holds_to_them(sam, fields, refusal):
    fields = {"username": "ada", "email": "ada@desk.example"} | fields
    fields["email"] = fields["email"].replace("taken", sam.email)
    with pytest.raises(CommandError, match=refusal):
        call_command("createsuperuser", interactive=False, **fields)


def test_accounts_that_already_share_an_address_can_still_be_changed(change, sam, priya):
    User.objects.filter(pk=sam.pk).update(email=priya.email)
    assert change(sam, role="manager") == ""


@pytest.mark.parametrize("under_an_old_release", [False, True])
def test_sessions_tokens_and_links_stay_ended(change, sam, under_an_old_release):
    browser, token = Client(), Token.issue(sam)
    browser.force_login(sam)
    link = link_in(passwords.link_for(fresh(sam)))
    if under_an_old_release:
        User.objects.filter(pk=sam.pk).update(is_active=False)
    else:
        assert change(sam, is_active="") == ""
    assert change(sam, is_active="on") == ""
    assert browser.get("/review/").status_code == 302
    assert (Token.find(token), choose_password(link)) == (None, "")


def test_only_the_newest_link_works(admins_client, sam, smtp):
    for _ in range(2):
        admins_client.post(f"/team/{sam.pk}/link/")
    assert [choose_password(link_in(text)) for text in smtp.texts] == ["", "sam"]


def test_a_reset_that_cannot_be_mailed_ends_no_link(client, sam, queue):
    link = link_in(passwords.link_for(sam))
    client.post("/accounts/reset/", {"email": sam.email})
    [message] = queue.take()
    queue.deliver([message])
    assert choose_password(link) == "sam"


def test_a_demoted_managers_approval_no_longer_counts(change, policy, proposer, priya, lena, admin):
    policy(TWO_MANAGERS)
    card = approve(proposer.assign(), priya)
    change(priya, role="reviewer")
    assert approve(card, lena).status == "pending"
    assert approve(card, admin).status == "done"


def test_an_approval_does_not_come_back_with_its_account(change, policy, proposer, priya):
    policy(TWO_MANAGERS)
    card = approve(proposer.assign(), priya)
    change(priya, is_active="")
    assert fresh(card).status == "pending"
    change(priya, is_active="on")
    assert (fresh(card).status, fresh(card).reason) == (
        "stale",
        "priya's approval ended with their account.",
    )
