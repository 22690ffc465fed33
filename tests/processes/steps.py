"""What the people in these tests do, through the command line and over HTTP."""

import re
from http.cookies import SimpleCookie
from urllib.parse import urlencode

from websockets.sync.client import connect

from kitebase.demo.sample import STORIES
from tests.support.desk import PATIENCE, issue_tokens

PASSWORD = "a kite needs wind"
LOAD_SAMPLE = f"""
from approvals.models import User
from kitebase.demo import sample

sample.load()
sam = User.objects.get(username="sam")
sam.set_password({PASSWORD!r})
sam.save()
"""


def load_sample(desk):
    """The sample desk for `serve`: no run is started, and sam has a password."""
    desk.prepare(_the_sample)


def _the_sample(desk):
    issue_tokens(desk, first=LOAD_SAMPLE)


def make_admin(desk, username):
    desk.env["DJANGO_SUPERUSER_PASSWORD"] = PASSWORD
    desk.run(
        "createsuperuser",
        "--noinput",
        "--username",
        username,
        "--email",
        f"{username}@desk.example",
    )


def start_story_1(api):
    return api.post("runs", ticket="KITE-142", request=STORIES[142])["id"]


def reach_the_reply(api):
    """Approve story 1's assignment, and give the card of the draft that follows."""
    api.decide(api.card("KITE-142", "assign_ticket"))
    return api.card("KITE-142", "reply_to_customer")


def submit(desk, action, headers=None, **fields):
    """Fetch the sign-in page, and post a form from it."""
    page = desk.request("GET", "/accounts/login/", headers=headers)
    fields["csrfmiddlewaretoken"] = re.search(r'csrfmiddlewaretoken" value="(\w+)"', page.text)[1]
    form = {"Content-Type": "application/x-www-form-urlencoded", "Cookie": cookies(page)}
    return desk.request("POST", action, urlencode(fields), form | (headers or {}))


def sign_in(desk, username, headers=None):
    answer = submit(desk, "/accounts/login/", headers, username=username, password=PASSWORD)
    assert answer.status == 302, answer.text
    return answer


def cookies(answer):
    jar = SimpleCookie("; ".join(answer.headers.get_all("Set-Cookie")))
    return "; ".join(f"{name}={cookie.value}" for name, cookie in jar.items())


def open_socket(desk, username):
    return connect(
        f"ws://127.0.0.1:{desk.port}/live/",
        origin=desk.url,
        additional_headers={"Cookie": cookies(sign_in(desk, username))},
        open_timeout=PATIENCE,
        proxy=None,
    )
