"""Each route is asked in each role, with each token and with none. A new one needs a line here."""

import re
from dataclasses import dataclass

import pytest
from asgiref.sync import async_to_sync
from bs4 import BeautifulSoup
from channels.testing import WebsocketCommunicator
from django.contrib import admin as django_admin
from django.contrib.messages import get_messages
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.test import Client
from django.urls import get_resolver, resolve
from django.utils import timezone

from agent.models import Run, Server
from approvals.autonomy import incidents
from approvals.gate import stop_switch
from approvals.models import Mandate, Proposal, SpotCheck, User
from approvals.policy.terms import Role
from kitebase.asgi import SOCKETS, application
from kitebase.demo import sample
from kitebase.desk.imports import uploads
from kitebase.desk.imports.models import Import
from kitebase.desk.mail import inbound
from kitebase.desk.models import Article, Exercise, Lesson, Mail, Ticket
from kitebase.desk.notices import board
from kitebase.models import Token
from tests.support.gate import approve
from tests.support.rehearsals import begin, plan_for

STRANGER = "stranger"
AGENTS = {f"the {role}'s outside agent": role for role in (Role.REVIEWER, Role.ADMIN)}
WEBHOOK = "the mail's webhook"
NO_ONE: set[str] = set()
ADMINS = {Role.ADMIN}
MANAGERS = {Role.MANAGER, *ADMINS}
TEAM = {Role.REVIEWER, *MANAGERS}
STAFF = {Role.AUDITOR, *ADMINS}
OVERSEERS = {Role.AUDITOR, *MANAGERS}
SIGNED_IN = {*Role}
ANYONE = {STRANGER, WEBHOOK, *AGENTS, *SIGNED_IN}
ALL_BUT_AUDITORS = ANYONE - {Role.AUDITOR}


@dataclass(frozen=True)
class Route:
    """Who gets past its guards. What they send is mostly empty, so it may be refused as that."""

    get: set[str] = frozenset()
    post: set[str] = frozenset()
    body: dict | None = None
    patch: set[str] = frozenset()


# The card, the run and the incident are those of a refund, which the reviewer asked for.
PAGES = {
    "/": Route(SIGNED_IN, TEAM),
    "/frame/": Route(SIGNED_IN),
    "/jump/": Route(SIGNED_IN),
    "/healthz": Route(ANYONE),
    "/readyz": Route(ANYONE),
    "/accounts/login/": Route(ANYONE, ANYONE),
    "/accounts/logout/": Route(post=SIGNED_IN),
    "/accounts/sample/": Route(),
    "/accounts/reset/": Route(ANYONE, ANYONE),
    "/accounts/reset/MQ/token/": Route(ANYONE, ANYONE),
    "/accounts/sso/": Route(ANYONE),
    "/accounts/sso/callback/": Route(ANYONE),
    "/accounts/me/unlink/": Route(post=SIGNED_IN),
    "/accounts/me/": Route(SIGNED_IN, SIGNED_IN),
    "/accounts/me/languages/": Route(post=SIGNED_IN),
    "/accounts/me/mute/": Route(post=SIGNED_IN),
    "/accounts/me/password/": Route(SIGNED_IN, SIGNED_IN),
    "/accounts/me/tokens/{token}/revoke/": Route(post=SIGNED_IN),
    "/review/": Route(SIGNED_IN),
    "/review/batch/": Route(SIGNED_IN, TEAM),
    "/review/{card}/": Route(SIGNED_IN),
    "/review/{card}/decide/": Route(post=MANAGERS, body={"action": "approve", "digest": "0"}),
    "/review/{card}/undo/": Route(post=MANAGERS),
    "/review/{card}/preview/": Route(post=TEAM),
    "/review/{card}/settle/": Route(post=MANAGERS, body={"action": "happened"}),
    "/review/{card}/hand-over/": Route(post=TEAM),
    "/review/{card}/dismiss/": Route(post=TEAM),
    "/review/{card}/incident/": Route(TEAM, TEAM),
    "/spot-checks/": Route(SIGNED_IN),
    "/spot-checks/{card}/": Route(post=TEAM),
    "/incidents/{incident}/restore/": Route(post=MANAGERS),
    "/switch/": Route(post=TEAM),
    "/runs/": Route(SIGNED_IN),
    "/runs/failed/": Route(post=TEAM),
    "/runs/{run}/": Route(SIGNED_IN),
    "/runs/{run}/follow-up/": Route(post=TEAM),
    "/runs/{run}/retry/": Route(post=TEAM),
    "/runs/{run}/cancel/": Route(post=TEAM),
    "/runs/{run}/extend/": Route(post=MANAGERS),
    "/tickets/": Route(SIGNED_IN),
    "/tickets/new/": Route(TEAM, TEAM),
    "/tickets/list/": Route(SIGNED_IN),
    "/tickets/many/": Route(post=TEAM),
    "/tickets/next/": Route(SIGNED_IN),
    "/tickets/KITE-142/done/": Route(post=TEAM),
    "/tickets/write/": Route(TEAM, TEAM),
    "/tickets/KITE-142/copies/": Route(post=TEAM),
    "/tickets/KITE-142/customer/": Route(post=TEAM),
    "/tickets/KITE-142/files/": Route(post=TEAM),
    "/tickets/KITE-142/merge/": Route(TEAM, TEAM),
    "/tickets/KITE-142/spam/": Route(post=TEAM),
    "/tickets/KITE-142/vouch/": Route(post=TEAM, body={"confirm": "{note}"}),
    "/tickets/KITE-142/": Route(SIGNED_IN),
    "/tickets/KITE-142/ask/": Route(post=TEAM),
    "/tickets/KITE-142/note/": Route(post=TEAM),
    "/tickets/KITE-142/reply/": Route(post=TEAM),
    "/tickets/KITE-142/reply/check/": Route(post=TEAM),
    "/tickets/KITE-142/share/": Route(post=TEAM, body={"share": "{note}"}),
    "/tickets/KITE-142/summarise/": Route(post=TEAM),
    "/tickets/KITE-142/translate/": Route(post=TEAM),
    "/tickets/KITE-142/translate/typed/": Route(post=TEAM),
    "/tickets/KITE-142/triage/": Route(post=TEAM),
    "/attachments/{attachment}/": Route(SIGNED_IN),
    "/attachments/{attachment}/thumbnail/": Route(SIGNED_IN),
    "/attachments/unsent/{draft_file}/": Route(SIGNED_IN),
    "/mail/relays/": Route(post=ADMINS),
    "/mail/relays/tickets/": Route(ADMINS, ADMINS),
    "/mail/": Route(SIGNED_IN),
    "/mail/send-again/": Route(post=TEAM),
    "/mail/{mail}/": Route(SIGNED_IN),
    "/mail/{mail}/retry/": Route(post=TEAM),
    "/mail/{mail}/discard/": Route(post=MANAGERS),
    "/notices/": Route(SIGNED_IN, MANAGERS),
    "/notices/{notice}/": Route(SIGNED_IN, MANAGERS),
    "/notices/{notice}/end/": Route(post=MANAGERS),
    "/notices/{notice}/redraft/": Route(post=MANAGERS),
    "/notices/{notice}/tickets/": Route(post=TEAM),
    "/notices/{notice}/all-clear/": Route(OVERSEERS, MANAGERS),
    "/notices/{notice}/leave-out/": Route(post=MANAGERS),
    "/tickets/KITE-142/notices/": Route(post=TEAM),
    "/help/": Route(SIGNED_IN),
    "/help/new/": Route(OVERSEERS, MANAGERS),
    "/help/preview/": Route(post=MANAGERS),
    "/help/export/": Route(OVERSEERS),
    "/help/inserts/": Route(SIGNED_IN),
    "/help/{article}/": Route(SIGNED_IN),
    "/help/{article}/edit/": Route(OVERSEERS, MANAGERS),
    "/help/{article}/delete/": Route(post=MANAGERS),
    "/playbook/": Route(SIGNED_IN),
    "/playbook/0/": Route(SIGNED_IN),
    "/playbook/0/download/": Route(OVERSEERS),
    "/playbook/edit/": Route(MANAGERS, MANAGERS),
    "/playbook/start/": Route(post=ADMINS),
    "/lessons/": Route(post=TEAM, body={"card": "{card}"}),
    "/lessons/{lesson}/": Route(SIGNED_IN),
    "/gaps/": Route(OVERSEERS),
    "/gaps/article/": Route(post=MANAGERS),
    "/rehearsals/": Route(SIGNED_IN),
    "/rehearsals/new/": Route(MANAGERS, MANAGERS),
    "/rehearsals/{rehearsal}/": Route(SIGNED_IN),
    "/rehearsals/{rehearsal}/steer/": Route(post=MANAGERS),
    "/rehearsals/{rehearsal}/report/": Route(OVERSEERS),
    "/rehearsals/{rehearsal}/download/": Route(OVERSEERS),
    "/rehearsals/{rehearsal}/{take}/": Route(SIGNED_IN),
    "/rehearsals/{rehearsal}/{take}/judge/": Route(post=TEAM),
    "/practice/": Route(SIGNED_IN, MANAGERS),
    "/practice/try/": Route(post=TEAM),
    "/practice/download/": Route(OVERSEERS),
    "/practice/{exercise}/": Route({Role.REVIEWER}),
    "/review/in/{exercise}/tickets/KITE-142/note/": Route({Role.REVIEWER}, {Role.REVIEWER}),
    "/metrics/": Route(OVERSEERS),
    "/metrics/calls/": Route(OVERSEERS),
    "/metrics/download/": Route(OVERSEERS),
    "/reports/": Route(OVERSEERS),
    "/reports/download/": Route(OVERSEERS),
    "/settings/": Route(OVERSEERS, MANAGERS),
    "/policy/": Route(OVERSEERS),
    "/policy/0/": Route(OVERSEERS),
    "/policy/edit/": Route(ADMINS, ADMINS),
    "/policy/suggestions/assign_ticket/requester/": Route(OVERSEERS, ADMINS),
    "/setup/": Route(ADMINS),
    "/setup/test/": Route(post=ADMINS, body={"part": "sweep"}),
    "/setup/mailbox/": Route(ADMINS, ADMINS),
    "/setup/mailbox/consent/": Route(ADMINS),
    "/setup/mailbox/callback/": Route(ADMINS),
    "/setup/mailbox/start/": Route(post=ADMINS),
    "/setup/mailbox/forget/": Route(post=ADMINS),
    "/setup/sign-in/": Route(ADMINS, ADMINS),
    "/setup/sign-in/change/": Route(post=ADMINS),
    "/team/{user}/unlink/": Route(post=ADMINS),
    "/team/": Route(ADMINS, ADMINS),
    "/team/{user}/": Route(ADMINS, ADMINS),
    "/team/{user}/link/": Route(post=ADMINS),
    "/imports/": Route(ADMINS, ADMINS),
    "/imports/{upload}/": Route(ADMINS, ADMINS),
    "/imports/{upload}/confirm/0/": Route(post=ADMINS),
    "/imports/{upload}/discard/": Route(post=ADMINS),
    "/imports/done/{record}/": Route(ADMINS),
    "/imports/done/{record}/undo/": Route(post=ADMINS),
    "/mcp/": Route(ADMINS),
    "/mcp/servers/{server}/check/": Route(post=ADMINS),
    "/mcp/tools/{server_tool}/accept/": Route(post=ADMINS),
}
API = {
    "/prometheus": Route(OVERSEERS),
    "/api/mcp": Route(post={*AGENTS}),
    "/api/v1/mandates": Route(post={*AGENTS}),
    "/api/v1/mandates/{run}/calls": Route(post={*AGENTS}),
    "/api/v1/": Route(),
    "/api/v1/openapi.json": Route(ANYONE, ANYONE, patch=ANYONE),
    "/api/v1/mail": Route(post={WEBHOOK}),
    "/api/v1/tickets": Route(SIGNED_IN, TEAM),
    "/api/v1/tickets/KITE-142": Route(SIGNED_IN, patch=TEAM),
    "/api/v1/tickets/KITE-142/messages": Route(post=TEAM),
    "/api/v1/tickets/KITE-142/merge": Route(post=TEAM),
    "/api/v1/notices": Route(SIGNED_IN, MANAGERS, {"text": "It is down.", "hours": "1"}),
    "/api/v1/notices/{notice}/end": Route(post=MANAGERS),
    "/api/v1/runs": Route(post=TEAM),
    "/api/v1/runs/{run}": Route(SIGNED_IN),
    "/api/v1/runs/{run}/follow-up": Route(post=TEAM),
    "/api/v1/runs/{run}/retry": Route(post=TEAM),
    "/api/v1/runs/{run}/cancel": Route(post=TEAM),
    "/api/v1/runs/{run}/extend": Route(post=MANAGERS),
    "/api/v1/proposals": Route(SIGNED_IN),
    "/api/v1/proposals/{card}": Route(SIGNED_IN),
    "/api/v1/proposals/{card}/decision": Route(
        post=MANAGERS, body={"action": "approve", "digest": "0"}
    ),
    "/api/v1/proposals/{card}/settlement": Route(post=MANAGERS, body={"happened": True}),
    "/api/v1/proposals/{card}/handover": Route(post=TEAM, body={"to": "lena"}),
    "/api/v1/proposals/{card}/undo": Route(post=MANAGERS),
    "/api/v1/proposals/{card}/incident": Route(post=TEAM),
    "/api/v1/help": Route(SIGNED_IN),
    "/api/v1/switch": Route(SIGNED_IN),
    "/api/v1/switch/stop": Route(post=TEAM),
    "/api/v1/switch/start": Route(post=MANAGERS),
    "/api/v1/metrics": Route(OVERSEERS),
    "/api/v1/reports": Route(OVERSEERS),
}
ADMIN_SITE = {
    "/admin/": Route(STAFF, ADMINS),
    "/admin/desk/": Route(STAFF, ADMINS),
    "/admin/login/": Route(ANYONE, ALL_BUT_AUDITORS),
    "/admin/logout/": Route(post=STAFF),
    "/admin/password_change/": Route(STAFF, STAFF),
    "/admin/password_change/done/": Route(STAFF),
    "/admin/jsi18n/": Route(STAFF),
    "/admin/autocomplete/?app_label=desk&model_name=order&field_name=customer": Route(STAFF),
    "/admin/r/0/0/": Route(),
    "/admin/no-such-page": Route(),
    "/admin/approvals/auditevent/story/ticket/KITE-142/": Route(STAFF),
    "/admin/approvals/user/{user}/password/": Route(ADMINS, ADMINS),
}
# Staff can read every model. This is what an admin can do besides.
ADMIN_MODELS = {
    "agent.run": "",
    "approvals.auditevent": "",
    "approvals.decision": "",
    "approvals.incident": "",
    "approvals.mandate": "",
    "approvals.policyversion": "",
    "approvals.proposal": "",
    "approvals.stop": "",
    "approvals.user": "add change",
    "desk.article": "add change delete",
    "desk.company": "add change delete",
    "desk.customer": "add change",
    "desk.order": "add change delete",
    "desk.ticket": "",
    "kitebase.token": "delete",
}


def admin_pages():
    for model in django_admin.site._registry:
        meta, pk = model._meta, model.objects.earliest("pk").pk
        if (allowed := ADMIN_MODELS.get(meta.label_lower)) is None:
            continue
        add, change, delete = (
            ADMINS if verb in allowed else NO_ONE for verb in ("add", "change", "delete")
        )
        start = f"/admin/{meta.app_label}/{meta.model_name}"
        yield f"{start}/", Route(STAFF, ADMINS)
        yield f"{start}/add/", Route(add, add)
        yield f"{start}/{pk}/", Route(STAFF, ADMINS)
        yield f"{start}/{pk}/change/", Route(STAFF, change)
        yield f"{start}/{pk}/history/", Route(STAFF, ADMINS)
        yield f"{start}/{pk}/delete/", Route(delete, delete)


@pytest.fixture
def rows(queue, sam, priya, admin, ticket):
    """One of everything, by the names that the tables use."""
    sample.apply_policy()
    sample.start_stories()
    queue.work()
    done = approve(Proposal.objects.filter(status="pending", risk="write").earliest("pk"), sam)
    incident = incidents.report(done, by=sam, description="Wrong.")
    SpotCheck.objects.create(proposal=done)
    stop_switch.stop("add_note", by=sam)
    Token.issue(sam)
    card, note = Proposal.objects.get(risk="critical"), ticket.messages.get(kind="note")
    server = Server.objects.create(name="tracker")
    rehearsal = begin(plan_for(Ticket.objects.get(pk=136)))
    made = {
        "rehearsal": rehearsal,
        "take": rehearsal.takes.get(),
        "card": card,
        "run": card.mandate,
        "incident": incident,
        "note": note,
        "notice": board.post("It is down.", 1, by=priya),
        "user": sam,
        "token": Token.objects.get(),
        "article": Article.objects.first(),
        "attachment": note.attachments.create(name="a.txt", size=1, content=b"a"),
        "draft_file": ticket.draft_files.create(name="b.txt", size=1, content=b"b"),
        "mail": inbound.receive(b"From: \n\nNo sender.", Mail.Road.WEBHOOK)[0],
        "upload": uploads.receive("tickets", [SimpleUploadedFile("t.csv", b"a")], by=admin),
        "record": Import.objects.create(kind="tickets"),
        "lesson": Lesson.objects.create(mandate=card.mandate),
        "exercise": Exercise.objects.create(
            reviewer=sam, source=done, start=0, end=0, outcome="left"
        ),
        "server": server,
        "server_tool": server.tools.create(name="tracker__find"),
    }
    return {name: row.pk for name, row in made.items()}


@pytest.fixture
def routes(rows):
    table = PAGES | API | ADMIN_SITE
    return {path.format(**rows): route for path, route in table.items()} | dict(admin_pages())


@pytest.fixture
def people(sam, priya, admin):
    auditor = User.objects.create_user("ida", role=Role.AUDITOR)
    return {STRANGER: None} | {user.role: user for user in (sam, priya, admin, auditor)}


def routes_of(patterns, start=""):
    for each in patterns:
        route = start + str(each.pattern).removeprefix("^")
        yield from routes_of(each.url_patterns, route) if hasattr(each, "url_patterns") else [route]


def signed_in(user):
    client = Client()
    if user:
        client.force_login(user)
    return client


def is_let_in(answer):
    """A page that redirects says what it refused in a message."""
    assert answer.status_code != 500
    if answer.status_code == 302:
        is_sign_in = re.match(r"/(accounts|admin)/login/\?next=", answer.url)
        is_leaving = answer.wsgi_request.path == "/admin/logout/" and answer.url == "/admin/"
        said = [str(message) for message in get_messages(answer.wsgi_request)]
        return not (is_sign_in or is_leaving or any(words.startswith("Only ") for words in said))
    return answer.status_code not in (401, 403, 404, 405)


def test_each_route_lets_in_just_those_whom_the_table_names(routes, rows, people, settings):
    walked = {resolve(path.partition("?")[0]).route for path in routes}
    assert sorted({*routes_of(get_resolver().url_patterns)} - walked) == []

    settings.MAIL_TOKEN = "no-teammate-has-this-token"
    wrong = []
    tokens = {role: Token.issue(user) for role, user in people.items() if user}
    tokens |= {name: Token.issue(people[role], agent="scout") for name, role in AGENTS.items()}
    tokens[WEBHOOK] = settings.MAIL_TOKEN
    for role in sorted(ANYONE):
        session = signed_in(people.get(role)).cookies
        bearer = {"Authorization": f"Bearer {tokens[role]}"} if role in tokens else {}
        client = Client(headers=bearer)
        for path, route in routes.items():
            body = {
                k: v.format(**rows) if v is not True else v for k, v in (route.body or {}).items()
            }
            options = {"content_type": "application/json"} if path.startswith("/api/") else {}
            for method in ("get", "post", "patch") if options else ("get", "post"):
                client.cookies.clear()
                if not options:
                    client.cookies.load({name: each.value for name, each in session.items()})
                with transaction.atomic():
                    send = getattr(client, method)
                    answer = send(path) if method == "get" else send(path, body, **options)
                    if is_let_in(answer) != (role in getattr(route, method)):
                        wrong.append(f"{role}: {method} {path} gave {answer.status_code}")
                    transaction.set_rollback(True)
    assert not wrong, "\n".join(wrong)


def test_a_persons_token_opens_no_page(routes, admin):
    client = Client(headers={"Authorization": f"Bearer {Token.issue(admin)}"})
    for path, route in routes.items():
        if not path.startswith(("/api/", "/prometheus")):
            assert is_let_in(client.get(path)) == (STRANGER in route.get), path
            assert is_let_in(client.post(path)) == (STRANGER in route.post), path


def test_a_session_opens_no_api_route_and_no_form_is_taken_without_its_token(routes, admin):
    client = Client(enforce_csrf_checks=True)
    client.force_login(admin)
    for path, route in routes.items():
        if path.startswith(("/api/", "/prometheus")):
            assert not is_let_in(client.get(path)) or route.get == ANYONE, path
        if route.post and path != "/api/v1/openapi.json":
            assert client.post(path).status_code in (401, 403), path


def test_the_socket_lets_in_whoever_is_signed_in(people, settings):
    @async_to_sync
    async def connects(path, cookie):
        headers = [(b"host", b"localhost"), (b"origin", b"http://localhost"), (b"cookie", cookie)]
        socket = WebsocketCommunicator(application, path, headers)
        accepted, _ = await socket.connect(timeout=10)
        await socket.disconnect()
        return accepted

    assert list(SOCKETS) == ["/live/"]
    for role, user in people.items():
        cookie = f"{settings.SESSION_COOKIE_NAME}={signed_in(user).session.session_key}".encode()
        assert (connects("/live/", cookie), connects("/", cookie)) == (role in SIGNED_IN, False)


def test_a_socket_that_says_too_much_is_closed(sam, settings, monkeypatch, time_machine):
    monkeypatch.setattr("kitebase.asgi.MESSAGES_PER_MINUTE", 3)
    time_machine.move_to(timezone.now().replace(second=0))
    cookie = f"{settings.SESSION_COOKIE_NAME}={signed_in(sam).session.session_key}".encode()
    headers = [(b"host", b"localhost"), (b"origin", b"http://localhost"), (b"cookie", cookie)]

    @async_to_sync
    async def answers():
        socket, heard = WebsocketCommunicator(application, "/live/", headers), []
        await socket.connect(timeout=10)
        for _ in range(4):
            await socket.send_to("ping")
            heard.append(await socket.receive_output(10))
        await socket.wait(10)
        return [message.get("text") or message["code"] for message in heard]

    assert answers() == ["refresh", "refresh", "refresh", 1008]


def test_every_live_region_of_a_page_follows_a_topic(rows, admin):
    client, deaf = signed_in(admin), []
    for path in (path.format(**rows) for path, route in PAGES.items() if route.get):
        page = BeautifulSoup(client.get(path).content, "lxml")
        regions = page.select("#review [data-live], main [data-live]")
        following = page.select("[data-topics], [data-topics] *")
        deaf += [f"{path} #{region['id']}" for region in regions if region not in following]
    assert deaf == []


def test_an_auditor_is_offered_no_button_that_they_would_be_refused(rows, people):
    Run.objects.filter(pk=rows["run"]).update(status="failed")
    Mandate.objects.update(requester=None)
    client = signed_in(people[Role.AUDITOR])
    others = [row.get_absolute_url() for model in (Run, Proposal) for row in model.objects.all()]
    offered = []
    for path in [*(path.format(**rows) for path in PAGES), *others]:
        answer = client.get(path)
        is_a_page = answer.status_code == 200 and "html" in answer["Content-Type"]
        page = BeautifulSoup(answer.text if is_a_page else "", "lxml")
        for button in page.select("button:not([hidden], [type=button], [popovertarget])"):
            form = (
                page.find(id=button["form"]) if button.get("form") else button.find_parent("form")
            )
            target = button.get("formaction") or (form and form.get("action")) or path
            if form and form.get("method") == "post" and not target.startswith("/accounts/"):
                offered.append(f"{path}: {button.text}")
    assert offered == []
