"""Invitations, roles, passwords and tokens."""

import re
from datetime import timedelta
from functools import partial

import pytest
from django.test import Client
from django.utils import timezone

from approvals.models import AuditEvent, User
from approvals.plumbing.errors import NoAuthority
from kitebase.accounts import passwords, team
from kitebase.desk.mail import inbound
from kitebase.desk.models import Mail
from kitebase.models import Token
from tests.support.gate import at_once, fresh

MIA = {"username": "mia", "email": "mia@desk.example", "role": "manager"}
PASSWORD = "a long enough phrase"

pytestmark = pytest.mark.usefixtures("public_url")


def link_in(text):
    return re.search(r"https://desk\.example(/accounts/reset/[\w/-]+)", text)[1]


def choose_password(link, password=PASSWORD):
    """The name of whoever is then signed in."""
    browser = Client()
    form = browser.get(link, follow=True).request["PATH_INFO"]
    answer = browser.post(form, {"new_password1": password, "new_password2": password}, follow=True)
    return answer.wsgi_request.user.username


def test_an_invitation_sets_a_password_once(admins_client, smtp):
    admins_client.post("/team/", MIA)
    assert smtp.recipients == [[MIA["email"]]]
    link = link_in(smtp.texts[0])
    assert choose_password(link, "password") == ""
    assert choose_password(link) == "mia"
    assert choose_password(link, "another long phrase") == ""
    mia = User.objects.get(username="mia")
    assert (mia.role, mia.check_password(PASSWORD)) == ("manager", True)


def test_a_link_that_cannot_be_mailed_is_shown_to_the_admin(admins_client, smtp):
    smtp.answers.append("550 Not here")
    page = admins_client.post("/team/", MIA).text
    assert "550" in page
    assert choose_password(link_in(page)) == "mia"


def test_a_link_that_comes_back_to_the_desk_is_dead(admins_client, smtp):
    admins_client.post("/team/", MIA)
    answer = f"From: {MIA['email']}\nIn-Reply-To: {smtp.mails[0]['Message-ID']}\n\nThanks!"
    inbound.receive(answer.encode(), Mail.Road.WEBHOOK)
    assert "no longer works" in Client().get(link_in(smtp.texts[0])).text


def test_a_link_dies_with_time_or_with_the_account(sam, priya, time_machine):
    sams, priyas = (link_in(passwords.link_for(user)) for user in (sam, priya))
    User.objects.filter(pk=sam.pk).update(is_active=False)
    assert "no longer works" in Client().get(sams).text
    time_machine.move_to(timezone.now() + timedelta(days=4))
    assert "no longer works" in Client().get(priyas).text


@pytest.mark.parametrize(
    "fault",
    [
        {"username": "SAM"},
        {"username": "a b"},
        {"email": "Sam@kitebase.example"},
        {"role": "owner"},
    ],
)
def test_a_bad_invitation_adds_no_one(admins_client, fault):
    assert admins_client.post("/team/", MIA | fault).status_code == 422
    assert User.objects.count() == 4


def test_an_admin_sets_a_role_but_cannot_give_up_their_own(admins_client, admin, sam):
    admins_client.post(
        f"/team/{sam.pk}/", {"email": sam.email, "role": "manager", "is_active": "on"}
    )
    assert (fresh(sam).role, fresh(sam).takes_tickets) == ("manager", False)
    assert AuditEvent.objects.get(action="account.role_changed").actor == admin
    for change in [{"role": "manager", "is_active": "on"}, {"role": "admin"}]:
        assert "Ask another admin" in admins_client.post(f"/team/{admin.pk}/", change).text
    assert fresh(admin).is_admin


def test_two_admins_cannot_demote_each_other(admin):
    other = User.objects.create_superuser("other")
    demote = partial(team.change, email="", role="reviewer", takes_tickets=True, is_active=True)
    outcomes = at_once(partial(demote, admin, by=other), partial(demote, other, by=admin))
    assert {type(outcome) for outcome in outcomes} == {type(None), NoAuthority}
    assert User.objects.filter(role="admin").count() == 1


def test_the_team_pages_are_for_admins(client, priya):
    client.force_login(priya)
    pages = ["/team/", f"/team/{priya.pk}/", f"/team/{priya.pk}/link/", "/setup/", "/setup/test/"]
    assert {ask(page).status_code for page in pages for ask in (client.get, client.post)} == {403}


def test_a_reset_is_mailed_sparingly_and_shows_no_one_who_has_an_account(
    client, sam, smtp, queue, later
):
    def ask(email):
        return client.post("/accounts/reset/", {"email": email}, HTTP_HOST="localhost:666").text

    assert ask(sam.email.upper()) == ask(sam.email) == ask("no-one@kitebase.example")
    queue.work()
    assert smtp.recipients == [[sam.email]]
    later(timedelta(minutes=6))
    ask(sam.email)
    queue.work()
    client.force_login(sam)
    passwords.mail_reset(sam.pk)
    assert len(smtp.mails) == 3
    assert choose_password(link_in(smtp.texts[-1])) == "sam"
    assert client.get("/review/").status_code == 302


def test_no_link_goes_to_the_desks_own_mailbox(admins_client, smtp):
    page = admins_client.post("/team/", MIA | {"email": "support@kitebase.example"}).text
    assert ("the whole team would read it" in page, smtp.mails) == (True, [])


def test_a_password_is_changed_with_the_old_one(client, sam):
    sam.set_password("the old one")
    sam.save()
    client.force_login(sam)
    new = {"new_password1": PASSWORD, "new_password2": PASSWORD}
    for old, changed in [("a guess", False), ("the old one", True)]:
        client.post("/accounts/me/password/", {"old_password": old, **new})
        assert fresh(sam).check_password(PASSWORD) is changed


def test_a_person_sees_and_revokes_their_own_tokens_only(client, sam, priya):
    priyas = Token.issue(priya, "Her script")
    client.force_login(sam)
    sams = re.search(r"kb_[\w-]+", client.post("/accounts/me/", {"name": "His script"}).text)[0]
    page = client.get("/accounts/me/").text
    assert ["His script" in page, "Her script" in page, sams in page] == [True, False, False]
    assert Token.find(sams).user == sam
    for token in Token.objects.all():
        address = f"/accounts/me/tokens/{token.pk}/revoke/"
        assert client.get(address).status_code == 405
        assert [client.post(address).status_code for _ in range(2)] == [302, 302]
    assert (Token.find(sams), Token.find(priyas).user) == (None, priya)
    assert AuditEvent.objects.get(action="token.revoked").actor == sam
