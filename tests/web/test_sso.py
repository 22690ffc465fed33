"""Single sign-on, against a real issuer."""

import re
from datetime import timedelta
from io import StringIO
from urllib.parse import parse_qsl, urlsplit

import httpx2
import pytest
from authlib.integrations.httpx_client import OAuth2Client
from bs4 import BeautifulSoup
from django.core.management import call_command
from django.db import OperationalError
from django.test import Client
from django.utils import timezone

from approvals.models import AuditEvent, User
from kitebase import oauth
from kitebase.accounts import passwords, sso
from kitebase.models import Identity
from tests.support.issuer import CLIENT, OTHER_CLIENT, PROGRAM, SECRET, Issuer
from tests.support.ports import free_port

PAGE, CALLBACK = "/setup/sign-in/", "http://testserver/accounts/sso/callback/"
PASSWORD = "a long walk 4 miles"


@pytest.fixture(scope="module")
def issuer(program):
    with Issuer(program(*PROGRAM)) as issuer:
        for client in (CLIENT, OTHER_CLIENT):
            issuer.register(client, CALLBACK)
        for name in ("ann", "bo", "cy"):
            issuer.add_person(name, f"{name}@corp.example")
        yield issuer


class Browser(Client):
    def __init__(self, issuer, user=None):
        super().__init__()
        self.issuer = issuer
        if user:
            self.force_login(user)

    def set_out(self, page="/accounts/login/"):
        found = BeautifulSoup(self.get(page, follow=True).text, "lxml")
        return self.get(found.select_one("a[href^='/accounts/sso/']")["href"]).url

    def go_as(self, person, page="/accounts/login/"):
        """There and back, from the link on that page. Gives what they are then told."""
        return self.come_back(self.issuer.consent(self.set_out(page), person))

    def come_back(self, address):
        page = self.get(address).url
        return "" if page == "/review/" else told(self.get(page))

    def do(self, what):
        return told(self.post(f"{PAGE}change/", {"do": what}, follow=True))

    def save(self, **details):
        usual = {"name": "Corp", "issuer": self.issuer.url, "client_id": CLIENT}
        return told(self.post(PAGE, usual | {"client_secret": SECRET} | details, follow=True))

    @property
    def who(self):
        return User.objects.filter(pk=self.session.get("_auth_user_id")).first()


def told(answer):
    assert SECRET not in answer.text
    page = BeautifulSoup(answer.text, "lxml")
    return " ".join(each.text.strip() for each in page.select(".banner.error, .banner.success"))


@pytest.fixture
def ada(queue):
    return User.objects.create_superuser("ada", "ada@kitebase.example", PASSWORD)


@pytest.fixture
def ann(queue):
    return User.objects.create_user("ann", "ann@corp.example", PASSWORD)


@pytest.fixture
def admins(issuer, ada):
    """An admin's browser, who has set single sign-on up."""
    sso.set_up(by=ada, name="Corp", issuer=issuer.url, client_id=CLIENT, client_secret=SECRET)
    return Browser(issuer, ada)


@pytest.fixture
def visitor(issuer, admins):
    return Browser(issuer)


@pytest.fixture(scope="module")
def subject_of_ann(issuer):
    asked = {"code_challenge_method": "S256", "scope": "openid", "redirect_uri": CALLBACK}
    with OAuth2Client(CLIENT, SECRET, **asked) as client:
        proof = {"code_verifier": "v" * 48}
        there, _ = client.create_authorization_url(f"{issuer.url}/auth", nonce="n", **proof)
        back = issuer.consent(there, "ann")
        client.fetch_token(f"{issuer.url}/token", authorization_response=back, **proof)
        return client.get(f"{issuer.url}/userinfo").json()["sub"]


@pytest.fixture
def linked(issuer, admins, ann, subject_of_ann):
    Identity.objects.create(user=ann, issuer=issuer.url, subject=subject_of_ann, label=ann.email)


@pytest.fixture
def passwords_off(admins):
    admins.go_as("cy", PAGE)
    assert admins.do("passwords_off") == ""


def invitation(user):
    return urlsplit(passwords.link_for(user)).path


def actions():
    return list(AuditEvent.objects.order_by("pk").values_list("action", flat=True))


def test_a_linked_person_signs_in_for_twelve_hours_with_the_role_they_had(linked, visitor, ann):
    back = visitor.issuer.consent(visitor.set_out("/accounts/login/?next=/help/"), "ann")
    assert (visitor.get(back).url, visitor.who, visitor.who.role) == ("/help/", ann, "reviewer")
    assert visitor.session.get_expiry_date() <= timezone.now() + timedelta(hours=12)
    assert actions()[-1] == "account.signed_in"
    assert "has been used" in visitor.come_back(back)


def test_it_leads_on_only_to_our_own_pages(linked, visitor):
    there = visitor.get("/accounts/sso/?next=//elsewhere.example/").url
    assert visitor.get(visitor.issuer.consent(there, "ann")).url == "/review/"


def test_an_address_alone_opens_no_account(visitor, ann):
    assert "ann@corp.example, but that is linked to no account" in visitor.go_as("ann")
    assert (visitor.who, Identity.objects.count(), User.objects.count()) == (None, 0, 2)


def test_an_address_that_changes_hands_takes_no_account_with_it(issuer, visitor, ann):
    issuer.add_person("dee", ann.email)
    said = Browser(issuer, ann).go_as("dee", "/accounts/me/")
    assert said == "You can sign in with Corp, as ann@corp.example."
    assert {"issuer.set", "identity.linked"} < {*actions()}
    issuer.add_person("dee", "married@corp.example")
    issuer.add_person("heir", ann.email)
    assert "linked to no account" in visitor.go_as("heir")
    visitor.go_as("dee")
    assert (visitor.who, visitor.who.email) == (ann, "ann@corp.example")
    assert Identity.objects.get().label == "married@corp.example"


def test_a_deactivated_account_is_refused(linked, visitor, ann):
    ann.is_active = False
    ann.save()
    assert visitor.go_as("ann") == "Your account here has been deactivated. Ask an admin."
    assert (visitor.who, actions()[-1]) == (None, "account.sign_in_failed")


def test_an_answer_meant_for_another_browser_is_refused(linked, issuer, visitor):
    visitor.set_out()
    theirs = issuer.consent(Browser(issuer).set_out(), "ann")
    assert visitor.come_back(theirs).startswith("That sign-in was not begun in this browser")
    assert visitor.who is None


def test_a_token_with_another_nonce_is_refused(linked, issuer, visitor):
    altered = re.sub("nonce=[^&]+", "nonce=another", visitor.set_out())
    said = visitor.come_back(issuer.consent(altered, "ann"))
    assert ("can't be trusted" in said, "nonce" in said, visitor.who) == (True, True, None)


@pytest.mark.parametrize("wrong", ["", "iss", "aud", "signature", "id_token"])
def test_a_real_token_that_is_not_for_us_is_refused(linked, issuer, visitor, monkeypatch, wrong):
    """Each is issued for this very trip, so the one thing is all that is wrong with it."""
    there = visitor.set_out()
    realm = issuer.add_realm("other") if wrong == "iss" else issuer.url
    client = OTHER_CLIENT if wrong == "aud" else CLIENT
    elsewhere = there.replace(issuer.url, realm).replace(f"_id={CLIENT}", f"_id={client}")
    back = issuer.consent(elsewhere, "ann")

    def fetch_there(_, **asked):
        asked |= {"grant_type": "authorization_code", "client_id": client}
        answer = httpx2.post(f"{realm}/token", data=asked, auth=(client, SECRET)).json()
        if wrong == "signature":
            answer["id_token"] = answer["id_token"].rpartition(".")[0] + "." + "A" * 342
        if wrong == "id_token":
            del answer["id_token"]
            answer["userinfo"] = {"sub": Identity.objects.get().subject}
        return answer

    monkeypatch.setattr(oauth.Client, "fetch_access_token", fetch_there)
    said = visitor.come_back(back)
    refusal = {"": "^$", "signature": "can't be trusted", "id_token": "did not say who you are"}
    assert re.search(refusal.get(wrong, f"can't be trusted.*'{wrong}'"), said)
    assert (visitor.who is None) == bool(wrong)


def test_the_same_subject_at_another_issuer_is_someone_else(linked, admins, visitor, issuer, ann):
    back = issuer.consent(visitor.set_out(), "ann")
    admins.save(issuer=issuer.add_realm("second"))
    assert "has just changed" in visitor.come_back(back)
    Identity.objects.all().delete()
    Browser(issuer, ann).go_as("ann", "/accounts/me/")
    Identity.objects.update(issuer=issuer.url)
    assert "linked to no account" in visitor.go_as("ann")


def test_the_issuers_new_key_is_used_at_once(linked, issuer, visitor, ann):
    issuer.change_key()
    visitor.go_as("ann")
    assert visitor.who == ann


def test_a_no_a_wrong_secret_and_a_lost_key_are_each_a_sentence(linked, admins, visitor, settings):
    state = dict(parse_qsl(urlsplit(visitor.set_out()).query))["state"]
    said = visitor.come_back(f"{CALLBACK}?state={state}&error=access_denied")
    assert said == "Corp answered: access_denied."
    admins.save(client_secret="wrong")
    assert visitor.go_as("ann").startswith("Corp answered")
    settings.ENCRYPTION_KEYS = ["another"]
    assert "KITEBASE_ENCRYPTION_KEYS" in visitor.come_back("/accounts/sso/")


def test_only_an_issuer_that_answers_to_its_address_is_saved(issuer, ada):
    browser = Browser(issuer, ada)
    for address, refusal in {
        "ftp://127.0.0.1/": "must start with https://",
        f"http://127.0.0.1:{free_port()}": "Corp could not be reached",
        f"{issuer.root}/api/nothing": "Corp answered 404 Not Found. Check the issuer's address.",
        issuer.url.replace("127.0.0.1", "localhost"): "calls itself by another address",
    }.items():
        assert refusal in browser.save(issuer=address)
    assert sso.current() is None
    for pasted in (f"{issuer.url}/", f"{issuer.url}{sso.DISCOVERY}"):
        assert (browser.save(issuer=pasted)[:5], sso.current().url) == ("Saved", issuer.url)
    assert SECRET not in str(vars(sso.current()))


def test_the_page_of_an_outage_does_not_give_the_secret_back(admins, monkeypatch):
    def fail(**_):
        raise OperationalError("database is locked")

    monkeypatch.setattr(sso, "set_up", fail)
    admins.raise_request_exception = False
    details = {"name": "Corp", "issuer": "x", "client_id": CLIENT, "client_secret": SECRET}
    answer = admins.post(PAGE, details)
    assert (answer.status_code, SECRET in answer.text) == (503, False)


@pytest.mark.each_database
def test_an_invitation_links_whoever_follows_it_once(issuer, visitor, ann):
    link, second = invitation(ann), Browser(issuer)
    late = issuer.consent(second.set_out(link), "cy")
    visitor.go_as("bo", link)
    assert (visitor.who, Identity.objects.get().label) == (ann, "bo@corp.example")
    assert second.come_back(late).startswith("That link has been used")

    second.go_as("cy", invitation(User.objects.get(pk=ann.pk)))
    assert (second.who, visitor.who, Identity.objects.get().label) == (ann, None, "cy@corp.example")


@pytest.mark.parametrize("person", ["ann", "bo"])
def test_an_invitation_is_used_up_by_someone_signed_in_too(linked, issuer, visitor, ann, person):
    hers = Browser(issuer, ann)
    link = invitation(ann)
    assert hers.go_as(person, link) == ""
    assert (hers.who, Identity.objects.get().label) == (ann, f"{person}@corp.example")
    assert "no longer works" in visitor.get(link, follow=True).text


def test_no_other_site_can_start_a_link(issuer, admins, ann, ada):
    hers = Browser(issuer, ann)
    page = BeautifulSoup(Browser(issuer, ann).get("/accounts/me/").text, "lxml")
    own = BeautifulSoup(hers.get("/accounts/me/").text, "lxml").select_one("a[href*=proof]")["href"]
    for address in (
        page.select_one("a[href*=proof]")["href"],
        f"/accounts/sso/?link={ann.pk}",
        own.replace(f"link={ann.pk}", f"link={ada.pk}"),
    ):
        assert hers.come_back(address) == "That page is out of date. Open it again."


@pytest.mark.each_database
def test_an_identity_has_one_account_and_an_account_one_identity(linked, admins):
    assert "already linked to another account" in admins.go_as("ann", PAGE)
    admins.go_as("bo", PAGE)
    assert "Unlink it first" in admins.go_as("cy", PAGE)


def test_unlinking_someone_signs_them_out(linked, admins, visitor, ann):
    visitor.go_as("ann")
    admins.post(f"/team/{ann.pk}/unlink/")
    assert (visitor.who, actions()[-1]) == (None, "identity.unlinked")
    assert "linked to no account" in visitor.go_as("ann")


def test_an_admin_cannot_lock_themselves_out(admins, issuer):
    assert admins.do("passwords_off").startswith("Try single sign-on yourself first")
    admins.go_as("cy", PAGE)
    admins.save(client_secret="mistyped")
    assert admins.do("passwords_off").startswith("Try single sign-on yourself first")
    admins.save()
    admins.go_as("cy", PAGE)
    admins.do("passwords_off")
    assert admins.do("remove").startswith("Turn passwords on first")
    assert admins.save(client_id=OTHER_CLIENT).startswith("Turn passwords on first")
    assert "only way to sign in" in told(admins.post("/accounts/me/unlink/", follow=True))
    assert (admins.save()[:5], sso.passwords_are_off()) == ("Saved", True)
    admins.do("passwords_on")
    admins.post("/accounts/me/unlink/")
    admins.do("remove")
    assert actions()[-3:] == ["passwords.on", "identity.unlinked", "issuer.removed"]


def test_with_passwords_off_no_form_takes_one(passwords_off, visitor, admins, ada, ann):
    login = {"username": "ada", "password": PASSWORD}
    assert told(visitor.post("/accounts/login/", login)) == "This desk takes no passwords."
    assert visitor.post("/admin/login/", login).url.startswith("/accounts/login/")
    link = visitor.get(invitation(ann)).url
    assert 'type="password"' not in visitor.get(link).text + visitor.get("/accounts/login/").text
    chosen = {"new_password1": PASSWORD[::-1], "new_password2": PASSWORD[::-1]}
    assert visitor.post(link, chosen).status_code == 403
    for form in ("/accounts/me/password/", "/admin/password_change/"):
        changed = admins.post(form, chosen | {"old_password": PASSWORD}, follow=True)
        assert changed.status_code == 403
    assert visitor.who is None
    visitor.go_as("ann", link)
    assert visitor.who == ann


def test_with_passwords_off_no_reset_lets_the_holder_of_an_address_in(
    admins, visitor, ann, ada, smtp, queue
):
    visitor.post("/accounts/reset/", {"email": ann.email})
    queue.work()
    visitor.post("/accounts/reset/", {"email": ada.email})
    admins.go_as("cy", PAGE)
    admins.do("passwords_off")
    assert "takes no passwords" in visitor.post("/accounts/reset/", {"email": ann.email}).text
    queue.work()
    [text] = smtp.texts
    assert "no longer works" in visitor.get(re.search(r"/accounts/\S+", text)[0], follow=True).text


def test_a_command_gives_a_way_back_in(passwords_off, visitor, ada):
    call_command("allow_passwords", "ada", stdout=(said := StringIO()))
    link = visitor.get(re.search(r"/accounts/\S+", said.getvalue())[0]).url
    visitor.post(link, {"new_password1": PASSWORD[::-1], "new_password2": PASSWORD[::-1]})
    assert (visitor.who, "passwords.on" in actions()) == (ada, True)


def test_trips_count_as_sign_ins(visitor, settings):
    settings.SIGN_INS_PER_MINUTE = 0
    assert visitor.get("/accounts/sso/").status_code == 429
